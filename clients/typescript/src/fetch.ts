import { Code, ConnectError } from "@connectrpc/connect";

/**
 * `fetch`, with a connection that fails or breaks reported as `Unavailable`, as gRPC does.
 * Connect would call it `Unknown`, which is never retried.
 */
export const fetchOrUnavailable: typeof fetch = async (input, init) => {
  const fail = (cause: unknown): never => {
    if (init?.signal?.aborted) throw init.signal.reason;
    const message = `The server at ${new URL(String(input)).origin} cannot be reached`;
    throw new ConnectError(message, Code.Unavailable, undefined, undefined, cause);
  };
  const response = await fetch(input, init).catch(fail);
  if (!response.body) return response;
  if (!response.headers.get("content-type")?.startsWith("application/connect+")) {
    // Read whole, since browsers hide the cause when a body that is read whole breaks.
    return new Response(await response.arrayBuffer().catch(fail), response);
  }
  const reader = response.body.getReader();
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await reader.read().catch(fail);
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
};
