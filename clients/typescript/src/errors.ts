import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import { type Code, ConnectError } from "@connectrpc/connect";
import { ErrorReason, ErrorReasonSchema } from "./generated/rollwright/v1/errors_pb.js";

/** A failed call. Its `message` is a sentence that a frontend can show. */
export class RollwrightError extends Error {
  override readonly name = "RollwrightError";
  /** The status, such as `Code.InvalidArgument`. */
  readonly code: Code;
  /**
   * Why, such as `ErrorReason.BLOCKED`. It is `UNSPECIFIED` when the server did not answer, or
   * gave a reason that is newer than this client.
   */
  readonly reason: ErrorReason;
  /** What the message names, such as `from` and `to`, for wording it in another language. */
  readonly facts: Readonly<Record<string, string>>;
  /** Set when the server invites another try after this long. */
  readonly retryAfterMs: number | undefined;

  constructor(cause: unknown) {
    const error = ConnectError.from(cause);
    super(error.rawMessage, { cause });
    this.code = error.code;

    const info = detail(error, "google.rpc.ErrorInfo");
    const name = text(info, 1);
    const reason = ErrorReasonSchema.values.find((value) => value.name === name);
    this.reason = reason?.number ?? ErrorReason.UNSPECIFIED;
    this.facts = Object.fromEntries(fields(info, 3).map((pair) => [text(pair, 1), text(pair, 2)]));

    const retry = detail(error, "google.rpc.RetryInfo");
    const [delay = new Uint8Array()] = fields(retry, 1);
    this.retryAfterMs = retry && durationMs(fromBinary(DurationSchema, delay));
  }
}

function detail(error: ConnectError, type: string): Uint8Array | undefined {
  for (const found of error.details) {
    if ("type" in found && found.type === type) return found.value;
  }
  return undefined;
}

/** The values of one field. Reading the details by field number saves bundling their stubs. */
function fields(message: Uint8Array | undefined, number: number): Uint8Array[] {
  const reader = new BinaryReader(message ?? new Uint8Array());
  const values = [];
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    if (field === number) values.push(reader.bytes());
    else reader.skip(wireType);
  }
  return values;
}

function text(message: Uint8Array | undefined, number: number): string {
  return new TextDecoder().decode(fields(message, number)[0]);
}
