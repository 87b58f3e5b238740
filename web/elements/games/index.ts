import type { Game } from "@rollwright/client";
import { required } from "../required";
import { backgammon } from "./backgammon";
import { tandem } from "./tandem";
import type { GameView } from "./view";

/** A game's field in `Game.table`, which is also its name in `ListGames`. */
export type GameName = NonNullable<Game["table"]["case"]>;

/** The one table of games. Nothing outside this folder knows one from another. */
export const GAMES: Record<GameName, GameView> = { backgammon, tandem };

export const GAME_NAMES = Object.keys(GAMES) as [GameName, ...GameName[]];

export function nameOfGame(game: Game): GameName {
  return required(game.table.case);
}

export function viewOf(game: Game): GameView {
  return GAMES[nameOfGame(game)];
}
