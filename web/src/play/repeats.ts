// A move brings up new buttons, often another player's, under the pointer or the focus. They are
// ignored for as long as a double click, a double tap or a second Enter could still arrive.
import { signal } from "@preact/signals";

/** The usual limit for the two halves of a double click. */
export const DOUBLE_CLICK_MS = 500;

export const tooSoon = signal(false);

let timer: ReturnType<typeof setTimeout> | undefined;

export function ignoreRepeats(): void {
  clearTimeout(timer);
  tooSoon.value = true;
  timer = setTimeout(allowPresses, DOUBLE_CLICK_MS);
}

export function allowPresses(): void {
  tooSoon.value = false;
}
