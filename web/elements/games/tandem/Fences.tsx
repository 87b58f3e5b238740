import type { Fence } from "@rollwright/client";
import { useRef } from "preact/hooks";
import { type Point, useGlide } from "../../board/motion";
import { centreOf, placeOf } from "./layout";
import { FenceShape } from "./pieces";

interface Held {
  place: number;
  pointer: Point;
}

export function Fences({ fences, held }: { fences: readonly Fence[]; held?: Held }) {
  const lifted = ({ pegs }: Fence) => Number(pegs.some((peg) => placeOf(peg) === held?.place));
  // A fence keeps its place among its colour's four.
  const keyOf = (fence: Fence) =>
    `${fence.colour} ${fences.filter(({ colour }) => colour === fence.colour).indexOf(fence)}`;
  return (
    <g>
      {fences
        .toSorted((a, b) => lifted(a) - lifted(b))
        .map((fence) => (
          <MovingFence key={keyOf(fence)} fence={fence} held={held} />
        ))}
    </g>
  );
}

function MovingFence({ fence: { colour, frozen, pegs }, held }: { fence: Fence; held?: Held }) {
  const [a, b] = [placeOf(pegs[0]), placeOf(pegs[1])];
  // The pegs may be listed in the other order after a move, and only the lifted one should glide.
  const ends = useRef<[number, number]>([a, b]);
  ends.current = ends.current[0] === b || ends.current[1] === a ? [b, a] : [a, b];
  const from = usePeg(ends.current[0], held);
  const to = usePeg(ends.current[1], held);
  return <FenceShape colour={colour} from={from} to={to} frozen={frozen} />;
}

function usePeg(place: number, held: Held | undefined): Point {
  const pointer = held?.place === place ? held.pointer : undefined;
  return useGlide(pointer ?? centreOf(place), pointer !== undefined);
}
