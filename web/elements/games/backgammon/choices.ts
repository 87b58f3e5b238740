import { distance } from "../../board/motion";
import type { Choices } from "../../board/picker";
import type { Refusal } from "../../elements";
import { wordRefusals } from "../../words/say";
import type { Mover, Turn } from "../view";
import { RADIUS } from "./layout";
import type { Stacks } from "./stacks";
import { BAR, OFF, playOf } from "./table";
import { nextSteps, routes, wholePlay } from "./turn";

/** How far from a checker's centre a drag still takes hold of it. */
const GRIP = 1.3 * RADIUS;

export function choicesOf(turn: Turn, stacks: Stacks, mover: Mover): Choices | undefined {
  const { legal, steps } = turn;
  if (!legal) return undefined;
  const player = stacks.mover;
  const routesFrom = (from: number) =>
    routes(legal, steps, from, (point) => stacks.facing(player, point) > 0);
  const downwards = (places: Iterable<number>) => [...new Set(places)].sort((a, b) => b - a);
  return {
    sources: downwards(nextSteps(legal, steps).map((step) => step.fromPoint)),
    targets: (source) => downwards(routesFrom(source).keys()),
    pieceNear: (point) => stacks.placeAt(point),
    pieceAt(point) {
      const place = stacks.placeAt(point);
      if (!place) return undefined;
      const stack = Array.from({ length: stacks.count(player, place) }, (_, index) =>
        stacks.at(player, place, index),
      );
      return stack.some((checker) => distance(checker, point) <= GRIP) ? place : undefined;
    },
    placeAt: (point) => stacks.placeAt(point),
    move(fromPoint, toPoint) {
      const route = routesFrom(fromPoint).get(toPoint);
      if (route) mover.step(route);
      else if (toPoint === BAR) mover.refuse((say) => say("notToBar"));
      else
        mover.explain([playOf([...steps, { fromPoint, toPoint }])], (refusals) =>
          wordRefusals(refusals.map((refusal) => asTried(refusal, fromPoint, toPoint))),
        );
    },
    explain: (place) => explain(turn, stacks, mover, place),
  };
}

/** The server names the last die's step of a longer try, which the player never made. */
function asTried(refusal: Refusal, fromPoint: number, toPoint: number): Refusal {
  const { facts, message } = refusal;
  if (facts?.to !== String(toPoint)) return refusal;
  const { notation } = playOf([{ fromPoint, toPoint }]);
  const step = playOf([{ fromPoint: Number(facts.from), toPoint }]).notation;
  return {
    ...refusal,
    facts: { ...facts, from: String(fromPoint) },
    message: message.replace(step, notation),
  };
}

/** Tries each die that is left on the checker, so that the server names the rule. */
function explain({ game, legal, steps }: Turn, stacks: Stacks, mover: Mover, point: number): void {
  const count = stacks.facing(stacks.mover, point);
  if (legal && wholePlay(legal, steps)) {
    mover.refuse((say) => say("rollIsPlayed"));
  } else if (point === OFF || !stacks.count(stacks.mover, point)) {
    mover.refuse((say) => (count > 1 ? say("pointBlocked", { point, count }) : say("pickChecker")));
  } else {
    const doubles = game.dice[0] === game.dice[1];
    const left = game.dice.filter((die) => doubles || steps.every((step) => step.die !== die));
    const tries = [...new Set(left)].map((die) => Math.max(OFF, point - die));
    mover.explain(tries.map((toPoint) => playOf([...steps, { fromPoint: point, toPoint }])));
  }
}
