import { signal } from "@preact/signals";
import { Code, connect, type Rollwright, RollwrightError } from "@rollwright/client";
import { logCalls } from "./calls";

// The key stays in this tab, and out of links.
const KEY_ITEM = "rollwright.key";

function open(apiKey: string | undefined): Rollwright {
  const url = new URL(".", location.href).href;
  return connect(url, { apiKey, json: true, interceptors: [logCalls] });
}

function storedKey(): string | undefined {
  try {
    return sessionStorage.getItem(KEY_ITEM) ?? undefined;
  } catch {
    return undefined;
  }
}

let client = open(storedKey());

export function setApiKey(apiKey: string): void {
  client = open(apiKey);
  try {
    sessionStorage.setItem(KEY_ITEM, apiKey);
  } catch {
    // Without storage, the key lasts until the page is reloaded.
  }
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

/** The server understood the request and said no, so sending it again would not help. */
export function isRefusal(error: unknown): error is RollwrightError {
  return (
    error instanceof RollwrightError &&
    (error.code === Code.InvalidArgument || error.code === Code.FailedPrecondition)
  );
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
      const response = await request(client, { signal });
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
