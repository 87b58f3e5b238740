import { Code, ErrorReason, RollwrightError } from "@rollwright/client";
import type { Facts, Refusal } from "../elements";
import { type Key, type Phrase, wordRefusal } from "../words/say";

/** Something that went wrong: what to tell the player, and the reason and facts for the host. */
export interface Problem extends Omit<Refusal, "message"> {
  phrase: Phrase;
}

/** A fault in what the host's page gave an element. */
export class PageFault extends Error {
  constructor(
    readonly key: Key,
    readonly facts: Facts,
  ) {
    super(key);
  }
}

/** Reads JSON that the host's page gave as `name`. */
export function fromHost<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new PageFault("badJson", { name, cause: (error as Error).message });
  }
}

/** The player closed the message of a stalled call. */
export class GivenUp extends Error {}

const REFUSALS = [Code.InvalidArgument, Code.FailedPrecondition, Code.PermissionDenied];

/** The server understood the request and said no, so sending it again would not help. */
export function isRefusal(error: unknown): error is RollwrightError {
  return error instanceof RollwrightError && REFUSALS.includes(error.code);
}

export function refusalOf({ reason, facts, message }: RollwrightError): Refusal {
  return { reason: `ERROR_REASON_${ErrorReason[reason]}`, facts, message };
}

const BY_CODE: Partial<Record<Code, Key>> = {
  [Code.Unauthenticated]: "needsKey",
  [Code.Unavailable]: "unreachable",
  [Code.ResourceExhausted]: "busy",
  [Code.DeadlineExceeded]: "tooSlow",
};

/** The server's sentences about rules suit players. Those about its own failures do not. */
export function problemOf(error: RollwrightError | PageFault): Problem {
  if (error instanceof PageFault) return { phrase: (say) => say(error.key, error.facts) };
  const { reason, facts } = refusalOf(error);
  const failure: Phrase = (say) =>
    say.first([`refusal.${ErrorReason[error.reason]}`], facts) ??
    say(BY_CODE[error.code] ?? "failed");
  return { reason, facts, phrase: isRefusal(error) ? wordRefusal(refusalOf(error)) : failure };
}
