import type { Game } from "@rollwright/client";
import { viewOf } from "../games";

export interface Seat {
  name: string;
  /** The AI's level. Unset for a person. */
  level?: number;
}

export const MAX_NAME_LENGTH = 40;

/** One named seat for each player. Those that nobody asked for go to the AI at `level`, if any. */
export function fillSeats(game: Game, wanted: readonly Seat[], level?: number): Seat[] {
  const count = viewOf(game).players(game);
  const seats = Array.from({ length: count }, (_, player) => wanted[player] ?? { name: "", level });
  return seats.map((seat, player) => ({
    ...seat,
    name: seat.name.trim().slice(0, MAX_NAME_LENGTH) || defaultName(seats, player),
  }));
}

export function defaultName(seats: readonly Seat[], player: number): string {
  if (seats[player]?.level === undefined) return `Player ${player + 1}`;
  return seats.filter((seat) => seat.level !== undefined).length > 1 ? `AI ${player + 1}` : "AI";
}
