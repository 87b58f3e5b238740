import { create, MoveKind, MoveSchema } from "@rollwright/client";
import type { GameView } from "../view";
import { Board } from "./Board";
import { Badge, Roll, Standing } from "./Player";
import { tableOf } from "./table";
import { notices, terms, warning } from "./words";

export const tandem: GameView = {
  Board,
  Roll,
  Badge,
  Standing,
  variants: (players) => ({ tandem: players ? { players } : {} }),
  dicePerRoll: 1,
  players: (game) => tableOf(game).seats.length,
  hasLeft: (game, player) => Boolean(tableOf(game).seats[player]?.resigned),
  resignations: () => [create(MoveSchema, { kind: MoveKind.RESIGN })],
  terms,
  notices,
  warning,
};
