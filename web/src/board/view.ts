import type { Game, Move } from "@rollwright/client";
import type { Session } from "../play/session";
import type { Tone } from "./Arrow";

/** What a board is given to draw. */
export interface BoardProps<Table> {
  session: Session;
  game: Game;
  table: Table;
  /** This is the game in play, and not an earlier position of it. */
  live: boolean;
  /** The move that led here. */
  last: Move | undefined;
  arrows: { move: Move; tone: Tone }[];
}
