import type { Game } from "@rollwright/client";
import { viewOf } from "../games";
import type { Names, Say } from "../words/say";

/** A level or a PR. With neither, the server's default level. */
export interface Strength {
  level?: number;
  pr?: number;
}

export interface Seat {
  /** Empty for a name by default. */
  name: string;
  /** Unset for a person. */
  ai?: Strength;
}

/** The seat of a word such as `human`, `level:7` or `pr:12`, if it is one. */
export function readSeat(word: string): Seat | undefined {
  if (word === "human") return { name: "" };
  const [, level, pr] = /^(?:level:(\d{1,2})|pr:(\d{1,3}(?:\.\d+)?))$/.exec(word) ?? [];
  if (level) return { name: "", ai: { level: Number(level) } };
  return pr ? { name: "", ai: { pr: Number(pr) } } : undefined;
}

/** One seat for each player. Those that nobody asked for go to `ai`, or else to people. */
export function fillSeats(game: Game, wanted: readonly Seat[], ai?: Strength): Seat[] {
  const length = viewOf(game).players(game);
  return Array.from({ length }, (_, player) => wanted[player] ?? { name: "", ai });
}

export function namesOf(say: Say, seats: readonly Seat[]): Names {
  const aiName = seats.filter((seat) => seat.ai).length > 1 ? "numberedAi" : "ai";
  return seats.map(
    ({ name, ai }, player) => name || say(ai ? aiName : "player", { number: player + 1 }),
  );
}
