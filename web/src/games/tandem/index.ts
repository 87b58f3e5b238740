import type { GameView } from "../view";
import { Board } from "./Board";
import { Badge, Roll, Standing } from "./Player";
import { Rules } from "./Rules";
import { Fields, Picture, readFields } from "./Setup";
import { tableOf } from "./table";
import { clarify, notices, options, warning } from "./words";

export const tandem: GameView = {
  Board,
  Roll,
  Badge,
  Standing,
  Rules,
  unfamiliar: true,
  Picture,
  Fields,
  readFields,
  optionsToContinue: (game) => ({ case: "tandem", value: tableOf(game).options ?? {} }),
  dicePerRoll: 1,
  exampleMove: "c1-g5",
  fileName: "tandem.txt",
  players: (game) => tableOf(game).seats.length,
  resignations: () => ["resign"],
  options,
  notices,
  warning,
  clarify,
};
