import type { Fence } from "@rollwright/client";
import { distance, type Point } from "../../board/motion";
import type { Choices } from "../../board/picker";
import type { Playable } from "../../play/playable";
import type { Choice } from "../../server/requests";
import { centreOf, HOLES, holeAt, holeOf, nameOf, placeOf, SPACING } from "./layout";
import { type Play, tableOf } from "./table";
import { describeStuck } from "./words";

/** How far, in holes, a pointer may miss a target: less than the way to the next hole. */
const TARGET_REACH = 0.75;
/** The same for a peg. A fingertip covers about three holes. */
const PEG_REACH = matchMedia("(pointer: coarse)").matches ? 2.5 : TARGET_REACH;

function choiceOf(from: number, toHole: Point): Choice {
  const play = { fromHole: holeOf(from), toHole };
  return { case: "move", value: { structure: { case: "tandem", value: play } } };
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

export function choicesOf(playable: Playable, plays: readonly Play[]): Choices {
  const game = playable.game.value;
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
  const pieceAt = (point: Point) => {
    const fence = fenceOn(holeAt(point));
    if (fence) return nearest(point, fence.pegs.map(placeOf), Infinity);
    const pegs = fences.flatMap((each) => each.pegs.map(placeOf));
    return nearest(point, pegs, PEG_REACH) ?? holeAt(point);
  };

  return {
    sources: [...new Set(plays.map((play) => play.from))],
    targets,
    pieceAt,
    placeAt(point, peg, dragged) {
      const farOff = distance(point, centreOf(anchorOf(peg))) > (die + 1.5) * SPACING;
      if (farOff && !dragged) return pieceAt(point);
      const hole = holeAt(point);
      return fenceOn(hole) ? hole : (nearest(point, targets(peg), TARGET_REACH) ?? hole);
    },
    move(from, to) {
      const choice = choiceOf(from, holeOf(to));
      if (targets(from).includes(to)) playable.play(choice);
      else playable.explain([choice]);
    },
    explain(peg) {
      const fence = fenceOn(peg);
      if (!fence || fence.frozen || !seats[game.player]?.colours.includes(fence.colour)) {
        playable.explain([choiceOf(peg, holeOf(peg))]);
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
        .map((hole) => choiceOf(peg, hole));
      playable.explain(tries, (errors) => describeStuck(nameOf(peg), die, errors));
    },
  };
}
