import type { DescMethod } from "@bufbuild/protobuf";
import { type Client, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { fetchOrUnavailable } from "./fetch.js";
import { AiService } from "./generated/rollwright/v1/ai_pb.js";
import { EngineService } from "./generated/rollwright/v1/engine_pb.js";
import { RecordService } from "./generated/rollwright/v1/record_pb.js";
import { withRetries } from "./retries.js";

const LONG_CALLS: DescMethod[] = [
  AiService.method.chooseMoves,
  AiService.method.rollout,
  AiService.method.reviewRecord,
  EngineService.method.applyMoves,
  RecordService.method.replayRecord,
];

export interface ConnectOptions {
  /** Sent with every call as `authorization: Bearer KEY`. */
  apiKey?: string;
  /** The deadline of a call, retries included. 10 seconds by default; 0 is none. */
  timeoutMs?: number;
  /** The deadline of a batch, a replay, a review or a rollout. 10 minutes by default; 0 is none. */
  longTimeoutMs?: number;
  /** How many times a call is tried at most. 4 by default; 1 turns retries off. */
  maxAttempts?: number;
  /** Send JSON, which is easier to read in a network panel and costs more than binary. */
  json?: boolean;
  /** Connect interceptors. They see each attempt. */
  interceptors?: Interceptor[];
}

/** The three services. Every failed call throws a `RollwrightError`. */
export interface Rollwright {
  readonly engine: Client<typeof EngineService>;
  readonly ai: Client<typeof AiService>;
  readonly records: Client<typeof RecordService>;
}

/**
 * Makes a client for the server whose HTTP port is at `url`. Nothing is sent until the first call,
 * and there is nothing to close.
 */
export function connect(url = "http://127.0.0.1:8080", options: ConnectOptions = {}): Rollwright {
  if (!/^https?:\/\/[^/]/i.test(url)) {
    throw new TypeError(`"${url}" is not an HTTP address, such as http://127.0.0.1:8080`);
  }
  const { apiKey, timeoutMs = 10_000, longTimeoutMs = 600_000, maxAttempts = 4 } = options;
  const transport = withRetries(
    createConnectTransport({
      baseUrl: url,
      useBinaryFormat: !options.json,
      interceptors: [...(options.interceptors ?? []), ...(apiKey ? [authorize(apiKey)] : [])],
      fetch: fetchOrUnavailable,
    }),
    {
      timeoutMs: (method) => (LONG_CALLS.includes(method) ? longTimeoutMs : timeoutMs),
      maxAttempts,
    },
  );
  return {
    engine: createClient(EngineService, transport),
    ai: createClient(AiService, transport),
    records: createClient(RecordService, transport),
  };
}

function authorize(apiKey: string): Interceptor {
  // `Headers` would refuse such a key later, in a message that repeats it.
  if (!/^[!-~]+$/.test(apiKey)) {
    throw new TypeError("An API key has only ASCII letters, digits and punctuation");
  }
  return (next) => (request) => {
    request.header.set("authorization", `Bearer ${apiKey}`);
    return next(request);
  };
}
