// A turn, one checker at a time. There are no rules here: the legal moves hold them all.
import type { LegalMovesResponse, Move, Step, StepGraph } from "@rollwright/client";
import { required } from "../../required";
import { BAR, OFF, playOf, stepsOf } from "./table";

type Legal = LegalMovesResponse;

/** The steps that may follow `made`. There are none when the turn is complete. */
export function nextSteps({ stepGraph, moves }: Legal, made: readonly Step[]): Step[] {
  if (stepGraph) return nextInGraph(stepGraph, made);
  const steps = moves.flatMap((move) => (stepsLeft(move, made) ?? []).filter(mayComeFirst));
  return [...new Map(steps.map((step) => [`${step.fromPoint}/${step.toPoint}`, step])).values()];
}

/** The play that `made` amounts to, once no step is left. */
export function wholePlay(legal: Legal, made: readonly Step[]): Move | undefined {
  if (made.length === 0 || nextSteps(legal, made).length > 0) return undefined;
  return legal.moves.find((move) => stepsLeft(move, made)?.length === 0) ?? playOf(made);
}

function nextInGraph(graph: StepGraph, made: readonly Step[]): Step[] {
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

/** The rest of a listed play, if `made` is a part of it. */
function stepsLeft(move: Move, made: readonly Step[]): Step[] | undefined {
  const left = [...stepsOf(move)];
  for (const { fromPoint, toPoint } of made) {
    const index = left.findIndex(
      (step) => step.fromPoint === fromPoint && step.toPoint === toPoint,
    );
    if (index < 0) return undefined;
    left.splice(index, 1);
  }
  return left;
}

/** A list gives each play in one order. A step may pass those that it cannot depend on. */
function mayComeFirst({ fromPoint, toPoint }: Step, index: number, steps: Step[]): boolean {
  return steps
    .slice(0, index)
    .every(
      (earlier) =>
        earlier.toPoint !== fromPoint &&
        (earlier.fromPoint !== BAR || fromPoint === BAR) &&
        (toPoint !== OFF || earlier.fromPoint <= 6) &&
        !(earlier.hit && earlier.toPoint === toPoint),
    );
}

/**
 * Where the checker on `from` can land, with the steps that take it there. Of several ways to one
 * point, it takes the shortest, and then the one that hits or pins least on the way.
 */
export function routes(
  legal: Legal,
  made: readonly Step[],
  from: number,
  meets: (point: number) => boolean,
): Map<number, Step[]> {
  const met = (route: Step[]) => route.filter((step) => meets(step.toPoint)).length;
  const best = new Map<number, Step[]>();
  const queue: Step[][] = [[]];
  for (const route of queue) {
    const point = route.at(-1)?.toPoint ?? from;
    for (const step of nextSteps(legal, [...made, ...route])) {
      if (step.fromPoint !== point) continue;
      const longer = [...route, step];
      const known = best.get(step.toPoint);
      if (!known || (known.length === longer.length && met(longer) < met(known))) {
        best.set(step.toPoint, longer);
      }
      queue.push(longer);
    }
  }
  return best;
}
