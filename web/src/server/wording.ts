// The server's messages about rules suit players. Those about tokens and servers do not.
import { Code, ErrorReason, type RollwrightError } from "@rollwright/client";
import { sentence } from "../text";

const NO_AI = "The AI is not running at the moment.";

const BY_REASON: Partial<Record<ErrorReason, string>> = {
  [ErrorReason.INVALID_TOKEN]:
    "This link does not hold a game. It may have been cut short when it was copied.",
  [ErrorReason.UNKNOWN_TOKEN_KEY]: "This link is for a game on another server.",
  [ErrorReason.LEVEL_NOT_ALLOWED]:
    "Your API key does not allow this level of the AI. Choose a lower one.",
  [ErrorReason.SHARE_USED]: "Your API key has used its share of the AI. Wait a moment.",
  [ErrorReason.NO_WORKERS]: NO_AI,
  [ErrorReason.BROKER_UNAVAILABLE]: NO_AI,
  [ErrorReason.RATE_LIMITED]: "The server has had too many requests from here. Wait a moment.",
};

const BY_CODE: Partial<Record<Code, string>> = {
  [Code.Unavailable]: "The server cannot be reached.",
  [Code.ResourceExhausted]: "The AI is busy.",
  [Code.DeadlineExceeded]: "The server took too long to answer.",
};

export function describeRefusal(error: RollwrightError): string {
  return BY_REASON[error.reason] ?? sentence(error.message);
}

export function describeRefusals(errors: readonly RollwrightError[]): string {
  return [...new Set(errors.map(describeRefusal))].join(" ") || "Another piece must move first.";
}

export function describeFailure(error: RollwrightError): string {
  return BY_REASON[error.reason] ?? BY_CODE[error.code] ?? "Something went wrong on the server.";
}
