import type { GameView } from "../view";
import { Board } from "./Board";
import { Badge, Standing } from "./Player";
import { Rules } from "./Rules";
import { Fields, Picture, readFields } from "./Setup";
import { playOf, stepsOf, tableOf } from "./table";
import { nextSteps } from "./turn";
import { describeChances, describeOffer, describePlay, notices, options } from "./words";

export const backgammon: GameView = {
  Board,
  Badge,
  Standing,
  Rules,
  Picture,
  Fields,
  readFields,
  optionsToContinue: (game) => ({ case: "backgammon", value: tableOf(game).options ?? {} }),
  dicePerRoll: 2,
  exampleMove: "24/18 13/11",
  fileName: "backgammon.mat",
  players: () => 2,
  resignations(game) {
    const { gammons, matchLength } = tableOf(game).options ?? {};
    const sizes = gammons ? ["single", "gammon", "backgammon"] : ["single"];
    return [...sizes.map((size) => `resign ${size}`), ...(matchLength ? ["forfeit"] : [])];
  },
  stepping: {
    stepsOf,
    wholePlay: (graph, made) => (nextSteps(graph, made).length === 0 ? playOf(made) : undefined),
  },
  options,
  notices,
  describeOffer,
  describeChances,
  describePlay,
};
