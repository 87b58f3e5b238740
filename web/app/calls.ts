import { signal } from "@preact/signals";
import {
  Code,
  type Interceptor,
  type JsonValue,
  RollwrightError,
  toJson,
} from "@rollwright/client";

const KEPT_CALLS = 100;

export interface LoggedCall {
  id: number;
  method: string;
  url: string;
  request: JsonValue;
  /** `OK` or the name of the error's code. Unset until the reply is complete. */
  status?: string;
  response?: JsonValue;
  milliseconds?: number;
}

/** The latest calls, newest first. Headers, and so the API key, are left out. */
export const calls = signal<readonly LoggedCall[]>([]);

let nextId = 0;

export const logCalls: Interceptor = (next) => async (request) => {
  const { method, url } = request;
  const id = nextId++;
  const started = performance.now();
  const update = (change: Partial<LoggedCall>) => {
    calls.value = calls.value.map((call) => (call.id === id ? { ...call, ...change } : call));
  };
  const finish = (status: string, response: JsonValue) =>
    update({ status, response, milliseconds: performance.now() - started });
  const fail = (cause: unknown): never => {
    const { code, message } = new RollwrightError(cause);
    finish(Code[code], { message });
    throw cause;
  };
  async function* watch<T>(messages: AsyncIterable<T>, see: (message: T) => void) {
    for await (const message of messages) {
      see(message);
      yield message;
    }
  }

  const logged = { id, method: method.name, url, request: null };
  calls.value = [logged, ...calls.value.slice(0, KEPT_CALLS - 1)];
  const show = (message: Parameters<typeof toJson>[1]) =>
    update({ request: toJson(method.input, message) });
  if (!request.stream) show(request.message);
  const sent = request.stream ? { ...request, message: watch(request.message, show) } : request;

  const response = await next(sent).catch(fail);
  if (!response.stream) {
    finish("OK", toJson(method.output, response.message));
    return response;
  }
  const received: JsonValue[] = [];
  const messages = watch(response.message, (item) => received.push(toJson(method.output, item)));
  async function* toTheEnd() {
    try {
      yield* messages;
      finish("OK", received);
    } catch (cause) {
      fail(cause);
    }
  }
  return { ...response, message: toTheEnd() };
};

/** The call for a POSIX shell. The key is left to a variable, so that it is safe to share. */
export function asCurl({ url, request }: LoggedCall, withKey: boolean): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  return [
    `curl ${quoted(url)}`,
    "-H 'content-type: application/json'",
    ...(withKey ? ['-H "authorization: Bearer $ROLLWRIGHT_API_KEY"'] : []),
    // On standard input, since a whole record is too long for an argument.
    `--data-binary @- <<'JSON'\n${JSON.stringify(request)}\nJSON`,
  ].join(" \\\n  ");
}
