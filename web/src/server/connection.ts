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
  /** Set if the page can do without the answer. */
  giveUp?(): void;
}

/** The player closed the message of a stalled call. */
export class GivenUp extends Error {}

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

type Send<T> = (client: Rollwright, options: { signal: AbortSignal }) => Promise<T>;

/**
 * Makes a call. A lost connection, a busy AI or a missing key only stalls it until the player
 * retries, so callers handle nothing but refusals. The server stores no games, which makes every
 * call safe to repeat.
 */
export async function call<T>(request: Send<T>, signal: AbortSignal, optional = false): Promise<T> {
  for (;;) {
    try {
      const response = await request(client.peek(), { signal });
      signal.throwIfAborted();
      return response;
    } catch (error) {
      signal.throwIfAborted();
      if (isRefusal(error) || !(error instanceof RollwrightError)) throw error;
      await stall(error, signal, optional);
      signal.throwIfAborted();
    }
  }
}

/** A `call` that may also throw `GivenUp`: people can play on while the AI is down. */
export function callAi<T>(request: Send<T>, signal: AbortSignal): Promise<T> {
  return call(request, signal, true);
}

function stall(error: RollwrightError, signal: AbortSignal, optional: boolean): Promise<void> {
  return new Promise((resolve, reject) => {
    const end = (settle: () => void) => {
      signal.removeEventListener("abort", retry);
      stalled.value = stalled.value.filter((call) => call.retry !== retry);
      settle();
    };
    const retry = () => end(resolve);
    const giveUp = () => end(() => reject(new GivenUp()));
    signal.addEventListener("abort", retry);
    stalled.value = [...stalled.value, { error, retry, giveUp: optional ? giveUp : undefined }];
  });
}
