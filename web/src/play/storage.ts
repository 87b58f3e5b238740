// Histories of recent games in this browser, so that a resumed game keeps its move list.
import { fromJson, type JsonValue, MoveSchema, ResultSchema, toJson } from "@rollwright/client";
import type { History } from "./history";

const PREFIX = "rollwright.game.";
const KEPT_GAMES = 10;

interface Stored extends Omit<History, "entries"> {
  state: string;
  savedAt: number;
  entries: { before: string; move: JsonValue; result?: JsonValue }[];
}

export function newHistoryId(): string {
  return PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function saveHistory(id: string, state: string, history: History): void {
  const entries = history.entries.map(({ before, move, result }) => ({
    before,
    move: toJson(MoveSchema, move),
    result: result && toJson(ResultSchema, result),
  }));
  const stored: Stored = { ...history, state, savedAt: Date.now(), entries };
  try {
    if (localStorage.getItem(id) === null) {
      for (const [old] of readAll().slice(KEPT_GAMES - 1)) localStorage.removeItem(old);
    }
    localStorage.setItem(id, JSON.stringify(stored));
  } catch {
    // Storage is full or forbidden. The link still resumes the game.
  }
}

/** The history that led to `state`. Going on from an earlier move leaves the stored game whole. */
export function findHistory(state: string): { id: string; history: History } | undefined {
  try {
    for (const [id, { start, joined, ...stored }] of readAll()) {
      const length = [...stored.entries.map((entry) => entry.before), stored.state].lastIndexOf(
        state,
      );
      if (length < 0) continue;
      const entries = stored.entries.slice(0, length).map(({ before, move, result }) => ({
        before,
        move: fromJson(MoveSchema, move),
        result: result ? fromJson(ResultSchema, result) : undefined,
      }));
      const latest = length === stored.entries.length;
      return { id: latest ? id : newHistoryId(), history: { start, joined, entries } };
    }
  } catch {
    // Storage is damaged or forbidden. The game resumes without its earlier moves.
  }
  return undefined;
}

/** Newest first. A damaged item is skipped, so that it cannot stop others from being saved. */
function readAll(): [string, Stored][] {
  return Object.keys(localStorage)
    .filter((id) => id.startsWith(PREFIX))
    .flatMap((id): [string, Stored][] => {
      try {
        const stored: Stored = JSON.parse(localStorage.getItem(id) ?? "");
        return Array.isArray(stored.entries) ? [[id, stored]] : [];
      } catch {
        return [];
      }
    })
    .sort(([, a], [, b]) => b.savedAt - a.savedAt);
}
