import type { Game } from "@rollwright/client";
import { PageFault } from "../server/problems";
import { backgammon } from "./backgammon";
import { tandem } from "./tandem";
import type { GameView } from "./view";

/** The one table of games, by their fields in `Game.table`. The server may know others. */
export const GAMES = { backgammon, tandem };

export type GameName = keyof typeof GAMES;

export const GAME_NAMES = Object.keys(GAMES) as [GameName, ...GameName[]];

export function nameOfGame({ table }: Game): GameName {
  const name = GAME_NAMES.find((known) => known === table.case);
  if (!name) throw new PageFault("noBoard", {});
  return name;
}

export function viewOf(game: Game): GameView {
  return GAMES[nameOfGame(game)];
}
