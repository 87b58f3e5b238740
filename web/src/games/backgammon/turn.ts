// A turn, one checker at a time. There are no rules here: the server's step graph holds them all.
import type { BackgammonTable, Step, StepGraph } from "@rollwright/client";
import { required } from "../../server/task";

export const OFF = 0;
export const BAR = 25;

/** The steps that may follow `made`. There are none when the turn is complete. */
export function nextSteps(graph: StepGraph, made: readonly Step[]): Step[] {
  const offered = (node: number) =>
    required(graph.nodes[node]).steps.map((index) => required(graph.steps[index]));
  let node = 0;
  for (const step of made) {
    const next = graph.nodes[node]?.next[offered(node).indexOf(step)];
    if (next === undefined) return [];
    node = next;
  }
  return offered(node);
}

/**
 * Where the checker on `from` can land, with the steps that take it there. Of several ways to one
 * point, it takes the shortest, and then the one that hits least on the way.
 */
export function routes(graph: StepGraph, made: readonly Step[], from: number): Map<number, Step[]> {
  const hits = (route: Step[]) => route.filter((step) => step.hit).length;
  const best = new Map<number, Step[]>();
  const queue: Step[][] = [[]];
  for (const route of queue) {
    const point = route.at(-1)?.toPoint ?? from;
    for (const step of nextSteps(graph, [...made, ...route])) {
      if (step.fromPoint !== point) continue;
      const longer = [...route, step];
      const known = best.get(step.toPoint);
      if (!known || (known.length === longer.length && hits(longer) < hits(known))) {
        best.set(step.toPoint, longer);
      }
      queue.push(longer);
    }
  }
  return best;
}

/** Each player's 26 counts after `mover` has made `steps`. Undoing is leaving out the last step. */
export function checkersAfter(
  table: BackgammonTable,
  mover: number,
  steps: readonly Step[],
): number[][] {
  const sides = table.sides.map((side) => [...side.checkers]);
  const shift = (player: number, from: number, to: number) => {
    const side = required(sides[player]);
    side[from] = required(side[from]) - 1;
    side[to] = required(side[to]) + 1;
  };
  for (const { fromPoint, toPoint, hit } of steps) {
    shift(mover, fromPoint, toPoint);
    if (hit) shift(1 - mover, 25 - toPoint, BAR);
  }
  return sides;
}
