import { BackgammonVariant, type Candidate, type Game, MoveKind } from "@rollwright/client";
import { isTablesGame, tableOf } from "../../../elements/games/backgammon/table";
import { percent } from "../../../elements/text";
import type { GamePages, Options } from "../pages";
import { Rules } from "./Rules";
import { Fields, Picture, readFields } from "./Setup";

function variantIn(options: Options): string {
  const variant = options?.case === "backgammon" ? (options.value.variant ?? 0) : 0;
  return variant > BackgammonVariant.STANDARD ? `${BackgammonVariant[variant]}`.toLowerCase() : "";
}

function optionsOf(game: Game): Options {
  return { case: "backgammon", value: tableOf(game).options ?? {} };
}

function describeChances(game: Game, candidate: Candidate): string | undefined {
  if (!tableOf(game).options?.gammons || candidate.move?.kind === MoveKind.DROP) return undefined;
  const chance = (player: number) => percent(candidate.gammonProbabilities[player]);
  return `gammons ${chance(game.player)} for, ${chance(1 - game.player)} against`;
}

export const backgammon: GamePages = {
  Rules,
  meanings: {
    "variant.NACKGAMMON": "Each side starts with two more back checkers, on the 23.",
    "variant.HYPERGAMMON": "Each side has three checkers, which start on the 24, 23 and 22.",
    "variant.TAVLI": "The games are Portes, Plakoto and Fevga in turn, with no cube.",
    "term.match": "The first to that many points wins.",
    "term.money": "One game, worth as many points as the cube shows.",
    "term.gammons": "One game, worth more if the loser has borne off nothing.",
    "term.plain": "One game, worth one point however it ends.",
    "term.jacoby": "Gammons count only once the cube has been turned.",
    "term.beavers": "A player who is doubled may take and redouble at once, and keep the cube.",
    "term.crawford":
      "Nobody may double in the one game after a player first comes within one point.",
  },
  unfamiliar: (game) => isTablesGame(tableOf(game)),
  Picture,
  Fields,
  readFields,
  optionsOf,
  variantIn,
  exampleMove: "24/18 13/11",
  fileName: (game) => `${variantIn(optionsOf(game)) || "backgammon"}.mat`,
  describeChances,
};
