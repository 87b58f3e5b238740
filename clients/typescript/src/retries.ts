import type { DescMethod } from "@bufbuild/protobuf";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import { RollwrightError } from "./errors.js";

const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 2000;

interface Policy {
  timeoutMs(method: DescMethod): number;
  maxAttempts: number;
}

/** Gives every call a deadline, retries what is safe to retry, and throws `RollwrightError`. */
export function withRetries(transport: Transport, policy: Policy): Transport {
  return {
    unary: (method, signal, timeoutMs, header, input, context) =>
      retry(policy.maxAttempts, timeoutMs ?? policy.timeoutMs(method), signal, (leftMs) =>
        transport.unary(method, signal, leftMs, header, input, context),
      ),

    async stream(method, signal, timeoutMs, header, input, context) {
      const requests = await replayable(input);
      const deadlineMs = timeoutMs ?? policy.timeoutMs(method);
      // Only up to the first message: after it, a retry would deliver messages twice.
      return retry(policy.maxAttempts, deadlineMs, signal, async (leftMs) => {
        const response = await transport.stream(method, signal, leftMs, header, requests, context);
        const messages = response.message[Symbol.asyncIterator]();
        return { ...response, message: resume(await messages.next(), messages) };
      });
    },
  };
}

async function retry<T>(
  maxAttempts: number,
  timeoutMs: number,
  signal: AbortSignal | undefined,
  attempt: (leftMs: number | undefined) => Promise<T>,
): Promise<T> {
  const deadline = timeoutMs > 0 ? performance.now() + timeoutMs : Infinity;
  for (let attempts = 1; ; attempts++) {
    try {
      const leftMs = Math.max(1, Math.round(deadline - performance.now()));
      return await attempt(Number.isFinite(leftMs) ? leftMs : undefined);
    } catch (cause) {
      const error = new RollwrightError(signal?.aborted ? cancellation(signal) : cause);
      const waitMs = attempts < maxAttempts ? backoffMs(error, attempts) : Infinity;
      if (performance.now() + waitMs >= deadline) throw error;
      await sleep(waitMs, signal);
    }
  }
}

/** How long to wait before trying again: for ever, if the failure should not be retried. */
function backoffMs(error: RollwrightError, attempts: number): number {
  const invited = error.code === Code.ResourceExhausted && error.retryAfterMs !== undefined;
  if (!invited && error.code !== Code.Unavailable) return Infinity;
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS);
  // The jitter keeps clients that were refused together from coming back together.
  return (error.retryAfterMs ?? backoff) * (1 + Math.random() / 2);
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = () => {
      clearTimeout(timer);
      reject(new RollwrightError(cancellation(signal)));
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", cancel);
      resolve();
    }, ms);
    signal?.addEventListener("abort", cancel, { once: true });
  });
}

function cancellation(signal: AbortSignal | undefined): ConnectError {
  return ConnectError.from(signal?.reason, Code.Canceled);
}

async function replayable<T>(source: AsyncIterable<T>): Promise<AsyncIterable<T>> {
  const items: T[] = [];
  for await (const item of source) items.push(item);
  return {
    async *[Symbol.asyncIterator]() {
      yield* items;
    },
  };
}

async function* resume<T>(first: IteratorResult<T>, rest: AsyncIterator<T>): AsyncIterable<T> {
  try {
    for (let next = first; !next.done; next = await rest.next()) yield next.value;
  } catch (cause) {
    throw new RollwrightError(cause);
  } finally {
    // Or a caller who stops reading would leave the server working, and Node waiting for it.
    await rest.return?.();
  }
}
