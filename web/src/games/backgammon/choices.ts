import type { Step } from "@rollwright/client";
import type { Choices } from "../../board/picker";
import type { Playable } from "../../play/playable";
import { placeAt } from "./layout";
import { playOf, tableOf } from "./table";
import { BAR, checkersAfter, nextSteps, OFF, routes } from "./turn";

export function choicesOf(playable: Playable, near: boolean): Choices | undefined {
  const legal = playable.legal.value;
  if (!legal) return undefined;
  const graph = legal.stepGraph;
  const made = playable.steps.value;
  const routesFrom = (from: number) =>
    graph ? routes(graph, made, from) : new Map<number, Step[]>();
  const downwards = (places: Iterable<number>) => [...new Set(places)].sort((a, b) => b - a);
  return {
    sources: downwards(graph ? nextSteps(graph, made).map((step) => step.fromPoint) : []),
    targets: (source) => downwards(routesFrom(source).keys()),
    pieceAt: (point) => placeAt(point, near),
    placeAt: (point) => placeAt(point, near),
    move(fromPoint, toPoint) {
      const route = routesFrom(fromPoint).get(toPoint);
      if (route) playable.step(route);
      else if (toPoint === BAR) playable.refuse("A checker goes to the bar only when it is hit.");
      else playable.explain([playOf([...made, { fromPoint, toPoint }])]);
    },
    explain: (place) => explain(playable, place),
  };
}

/** Tries each die that is left on the checker, so that the server names the rule. */
function explain(playable: Playable, fromPoint: number): void {
  const game = playable.game.value;
  const made = playable.steps.value;
  const graph = playable.legal.value?.stepGraph;
  const table = tableOf(game);
  const sides = checkersAfter(table, table.onRoll, made);
  const theirs = fromPoint % BAR === 0 ? 0 : (sides[1 - table.onRoll]?.[25 - fromPoint] ?? 0);

  if (graph && nextSteps(graph, made).length === 0) {
    playable.refuse("No more of the roll can be played. Press Done, or Undo.");
  } else if (theirs > 1) {
    playable.refuse(`Point ${fromPoint} is blocked: the opponent has ${theirs} checkers there.`);
  } else if (fromPoint === OFF || !sides[table.onRoll]?.[fromPoint]) {
    playable.refuse("Pick one of your checkers first, and then where it goes.");
  } else {
    const doubles = game.dice[0] === game.dice[1];
    const left = game.dice.filter((die) => doubles || made.every((step) => step.die !== die));
    const tries = [...new Set(left)].map((die) => Math.max(OFF, fromPoint - die));
    playable.explain(tries.map((toPoint) => playOf([...made, { fromPoint, toPoint }])));
  }
}
