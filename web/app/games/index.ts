import type { Game } from "@rollwright/client";
import { type GameName, nameOfGame } from "../../elements/games";
import { backgammon } from "./backgammon";
import type { GamePages } from "./pages";
import { tandem } from "./tandem";

/** What the site adds to each game's board. Nothing outside this folder knows one from another. */
export const PAGES: Record<GameName, GamePages> = { backgammon, tandem };

export function pagesOf(game: Game): GamePages {
  return PAGES[nameOfGame(game)];
}
