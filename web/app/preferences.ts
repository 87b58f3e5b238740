import { computed, effect, type Signal, signal } from "@preact/signals";
import type { Settings } from "../elements/play/session";
import { server } from "./server";
import { recall, remember } from "./storage";

function preference(item: string): Signal<boolean> {
  const on = signal(recall("localStorage", item) === "true");
  effect(() => remember("localStorage", item, String(on.value)));
  return on;
}

/** The AI moves at once, without the pauses that make its turn easy to follow. */
export const fast = preference("fast");

/** A person's mistake is held back until they confirm it. */
export const tutor = preference("tutor");

export const settings: Settings = { server, tutor, pace: computed(() => (fast.value ? 0 : 1)) };
