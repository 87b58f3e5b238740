import {
  BackgammonVariant,
  BackgammonVariantSchema,
  create,
  type Game,
  type Move,
  MoveKind,
  MoveSchema,
  WinType,
} from "@rollwright/client";
import type { GameView } from "../view";
import { Board } from "./Board";
import { Badge, Standing } from "./Player";
import { isTablesGame, stepsOf, tableOf } from "./table";
import { wholePlay } from "./turn";
import { describeOffer, notices, terms } from "./words";

function variants() {
  const others = BackgammonVariantSchema.values
    .filter(({ number }) => number > BackgammonVariant.STANDARD)
    .map(({ name, localName }) => [localName.toLowerCase(), { variant: name }]);
  return { backgammon: {}, ...Object.fromEntries(others) };
}

function resignations(game: Game): Move[] {
  const table = tableOf(game);
  const { gammons, matchLength } = table.options ?? {};
  const sizes = [WinType.SINGLE, WinType.GAMMON, WinType.BACKGAMMON];
  const offers = sizes.slice(0, !gammons ? 1 : isTablesGame(table) ? 2 : 3).map((winType) =>
    create(MoveSchema, {
      kind: MoveKind.RESIGN,
      structure: { case: "resignation", value: { winType } },
    }),
  );
  return matchLength ? [...offers, create(MoveSchema, { kind: MoveKind.FORFEIT })] : offers;
}

export const backgammon: GameView = {
  Board,
  Badge,
  Standing,
  variants,
  dicePerRoll: 2,
  players: () => 2,
  resignations,
  stepping: { stepsOf, wholePlay },
  terms,
  notices,
  describeOffer,
};
