import { effect, signal } from "@preact/signals";

const FAST_ITEM = "rollwright.fast";

/** The AI moves at once, without the pauses that make its turn easy to follow. */
export const fast = signal(false);

try {
  fast.value = localStorage.getItem(FAST_ITEM) === "true";
  effect(() => localStorage.setItem(FAST_ITEM, String(fast.value)));
} catch {
  // Without storage, the choice lasts until the page is reloaded.
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (!fast.value) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
