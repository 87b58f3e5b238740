import { computed, signal } from "@preact/signals";
import { Code, connect, type Rollwright, RollwrightError } from "@rollwright/client";
import { recall, remember } from "../storage";
import { logCalls } from "./calls";

/** It stays in this tab, and out of links. */
export const apiKey = signal(recall("sessionStorage", "key"));

const client = computed(() =>
  connect(new URL(".", location.href).href, {
    apiKey: apiKey.value,
    json: true,
    interceptors: [logCalls],
  }),
);

export function setApiKey(key: string): void {
  apiKey.value = key;
  remember("sessionStorage", "key", key);
  retryAll();
}

interface Stalled {
  error: RollwrightError;
  retry(): void;
}

/** The calls that failed through no fault of their own, and wait to be tried again. */
export const stalled = signal<readonly Stalled[]>([]);

export function retryAll(): void {
  for (const call of stalled.value) call.retry();
}

addEventListener("online", retryAll);

const REFUSALS = [Code.InvalidArgument, Code.FailedPrecondition, Code.PermissionDenied];

/** The server understood the request and said no, so sending it again would not help. */
export function isRefusal(error: unknown): error is RollwrightError {
  return error instanceof RollwrightError && REFUSALS.includes(error.code);
}

/**
 * Makes a call. A lost connection, a busy AI or a missing key only stalls it until the player
 * retries, so callers handle nothing but refusals. The server stores no games, which makes every
 * call safe to repeat.
 */
export async function call<T>(
  request: (client: Rollwright, options: { signal: AbortSignal }) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  for (;;) {
    try {
      const response = await request(client.peek(), { signal });
      signal.throwIfAborted();
      return response;
    } catch (error) {
      signal.throwIfAborted();
      if (isRefusal(error) || !(error instanceof RollwrightError)) throw error;
      await stall(error, signal);
      signal.throwIfAborted();
    }
  }
}

function stall(error: RollwrightError, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const retry = () => {
      signal.removeEventListener("abort", retry);
      stalled.value = stalled.value.filter((call) => call.retry !== retry);
      resolve();
    };
    signal.addEventListener("abort", retry);
    stalled.value = [...stalled.value, { error, retry }];
  });
}
