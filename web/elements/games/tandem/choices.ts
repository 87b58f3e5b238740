import { create, type Fence, type Game, type Move, MoveSchema } from "@rollwright/client";
import { distance, type Point } from "../../board/motion";
import type { Choices } from "../../board/picker";
import type { Mover } from "../view";
import { centreOf, HOLES, holeAt, holeOf, nameOf, placeOf, SPACING } from "./layout";
import { type Play, tableOf } from "./table";
import { describeStuck, withOwner } from "./words";

/** How far, in holes, a pointer may miss a target: less than the way to the next hole. */
const TARGET_REACH = 0.75;
/** The same for a drag's hold on a peg. */
const GRIP = 0.9;
/** The same for a tap near a peg. A fingertip covers about three holes. */
const FINGER_REACH = 2.5;

function tryOf(from: number, toHole: Point): Move {
  const play = { fromHole: holeOf(from), toHole };
  return create(MoveSchema, { structure: { case: "tandem", value: play } });
}

function nearest(point: Point, places: readonly number[], reach: number): number | undefined {
  const away = (place: number) => distance(point, centreOf(place)) / SPACING;
  return places.filter((place) => away(place) <= reach).sort((a, b) => away(a) - away(b))[0];
}

function covers({ pegs }: Fence, place: number): boolean {
  const hole = holeOf(place);
  return (["x", "y"] as const).every(
    (axis) =>
      pegs.some((peg) => peg[axis] <= hole[axis]) && pegs.some((peg) => peg[axis] >= hole[axis]),
  );
}

export function choicesOf(game: Game, plays: readonly Play[], mover: Mover): Choices {
  const { fences, seats } = tableOf(game);
  const die = game.dice[0] ?? 0;
  const fenceOn = (place: number | undefined) =>
    fences.find((fence) => place !== undefined && covers(fence, place));
  const anchorOf = (peg: number) =>
    fenceOn(peg)
      ?.pegs.map(placeOf)
      .find((other) => other !== peg) ?? peg;
  const targets = (peg: number) => plays.filter((play) => play.from === peg).map((play) => play.to);

  // Pegs that cannot move count too, or a try at one would lift its neighbour.
  const pegs = fences.flatMap((fence) => fence.pegs.map(placeOf));

  return {
    sources: [...new Set(plays.map((play) => play.from))],
    targets,
    pieceNear(point, finger) {
      const fence = fenceOn(holeAt(point));
      if (fence) return nearest(point, fence.pegs.map(placeOf), Infinity);
      return nearest(point, pegs, finger ? FINGER_REACH : TARGET_REACH) ?? holeAt(point);
    },
    pieceAt: (point) => nearest(point, pegs, GRIP),
    placeAt(point, peg) {
      const hole = holeAt(point);
      return fenceOn(hole) ? hole : (nearest(point, targets(peg), TARGET_REACH) ?? hole);
    },
    outOfReach: (point, peg) => distance(point, centreOf(anchorOf(peg))) > (die + 1.5) * SPACING,
    move(from, to) {
      const play = plays.find((each) => each.from === from && each.to === to);
      if (play) mover.play(play.move);
      else mover.explain([tryOf(from, holeOf(to))], withOwner);
    },
    explain(peg) {
      const fence = fenceOn(peg);
      if (!fence || fence.frozen || !seats[game.player]?.colours.includes(fence.colour)) {
        mover.explain([tryOf(peg, holeOf(peg))], withOwner);
        return;
      }
      const { x, y } = holeOf(anchorOf(peg));
      const tries = [
        { x, y: y + die },
        { x: x + die, y },
        { x, y: y - die },
        { x: x - die, y },
      ]
        .filter((hole) => Math.min(hole.x, hole.y) >= 0 && Math.max(hole.x, hole.y) < HOLES)
        .map((hole) => tryOf(peg, hole));
      mover.explain(tries, (refusals) => describeStuck(nameOf(peg), die, refusals));
    },
  };
}
