import { tableOf } from "../../../elements/games/tandem/table";
import type { GamePages } from "../pages";
import { Rules } from "./Rules";
import { Fields, Picture, readFields } from "./Setup";

export const tandem: GamePages = {
  Rules,
  meanings: {
    "term.players": "With two, each has two colours and may move either. With more, each has one.",
    "term.turns": "Then the game is a draw. Passes count.",
    "term.mayPass": "A player who can move may pass.",
  },
  unfamiliar: () => true,
  Picture,
  Fields,
  readFields,
  optionsOf: (game) => ({ case: "tandem", value: tableOf(game).options ?? {} }),
  exampleMove: "c1-g5",
  fileName: () => "tandem.txt",
};
