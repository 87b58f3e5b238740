import { signal } from "@preact/signals";

/** The usual limit for the two halves of a double click. */
export const DOUBLE_CLICK_MS = 500;

/**
 * A press brings up new buttons and targets, often another player's, under the pointer or the
 * focus. They are ignored for as long as a double click, a double tap or a second Enter could arrive.
 */
export class PressGuard {
  readonly tooSoon = signal(false);
  private timer: ReturnType<typeof setTimeout> | undefined;

  ignore(): void {
    clearTimeout(this.timer);
    this.tooSoon.value = true;
    this.timer = setTimeout(() => this.allow(), DOUBLE_CLICK_MS);
  }

  /** The player has done something else, so what they press next is no repeat. */
  allow(): void {
    this.tooSoon.value = false;
  }
}
