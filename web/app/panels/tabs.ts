import { signal } from "@preact/signals";
import type { Viewer } from "../../elements/study/viewer";
import { pagesOf } from "../games";

export const TABS = ["Moves", "Analysis", "Review", "Rules", "API"] as const;
export type Tab = (typeof TABS)[number];

export const tab = signal<Tab>("Moves");

export function firstTab({ session, file }: Viewer): Tab {
  const game = session.game.value;
  if (session.studying) return file ? "Review" : "Analysis";
  return pagesOf(game).unfamiliar(game) && game.turn < 2 ? "Rules" : "Moves";
}

/** On a phone the board and the panels are a screen apart. */
export function reveal(selector: ".table" | ".panels"): void {
  const element = document.querySelector(selector);
  const top = element?.getBoundingClientRect().top ?? 0;
  if (top >= 0 && top <= innerHeight - 240) return;
  if (selector === ".table") scrollTo(0, 0);
  else requestAnimationFrame(() => element?.scrollIntoView());
}
