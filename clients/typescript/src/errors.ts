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
  /** Set when the server invites another try after this long. */
  readonly retryAfterMs: number | undefined;

  constructor(cause: unknown) {
    const error = ConnectError.from(cause);
    super(error.rawMessage, { cause });
    this.code = error.code;

    const name = new TextDecoder().decode(firstField(error, "google.rpc.ErrorInfo"));
    const reason = ErrorReasonSchema.values.find((value) => value.name === name);
    this.reason = reason?.number ?? ErrorReason.UNSPECIFIED;

    const delay = firstField(error, "google.rpc.RetryInfo");
    this.retryAfterMs = delay && durationMs(fromBinary(DurationSchema, delay));
  }
}

/** Field 1 of a detail: `ErrorInfo.reason` or `RetryInfo.retry_delay`. It saves their stubs. */
function firstField(error: ConnectError, type: string): Uint8Array | undefined {
  for (const detail of error.details) {
    if (!("type" in detail) || detail.type !== type) continue;
    const reader = new BinaryReader(detail.value);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (field === 1) return reader.bytes();
      reader.skip(wireType);
    }
    return new Uint8Array();
  }
  return undefined;
}
