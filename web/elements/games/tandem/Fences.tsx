import type { Colour, Fence } from "@rollwright/client";
import { useRef } from "preact/hooks";
import { type Point, useGlide } from "../../board/motion";
import { centreOf, placeOf } from "./layout";
import { FenceShape } from "./pieces";

interface Piece {
  id: number;
  colour: Colour;
  frozen: boolean;
  pegs: [number, number];
}

let nextId = 0;

/** Gives each fence the identity that it had before, so that only the lifted peg is seen to move. */
function follow(before: readonly Piece[], fences: readonly Fence[]): Piece[] {
  const unclaimed = new Set(before);
  return fences.map(({ colour, frozen, pegs }) => {
    const [a, b] = [placeOf(pegs[0]), placeOf(pegs[1])];
    const old = [...unclaimed].find(
      (piece) => piece.colour === colour && (piece.pegs.includes(a) || piece.pegs.includes(b)),
    );
    if (old) unclaimed.delete(old);
    const swapped = old?.pegs[0] === b || old?.pegs[1] === a;
    return { id: old?.id ?? nextId++, colour, frozen, pegs: swapped ? [b, a] : [a, b] };
  });
}

interface Held {
  place: number;
  pointer: Point;
}

export function Fences({ fences, held }: { fences: readonly Fence[]; held?: Held }) {
  const pieces = useRef<Piece[]>([]);
  pieces.current = follow(pieces.current, fences);
  const lifted = (piece: Piece) => Number(held !== undefined && piece.pegs.includes(held.place));
  return (
    <g>
      {pieces.current
        .toSorted((a, b) => lifted(a) - lifted(b))
        .map((piece) => (
          <MovingFence key={piece.id} piece={piece} held={held} />
        ))}
    </g>
  );
}

function MovingFence({ piece, held }: { piece: Piece; held?: Held }) {
  const from = usePeg(piece.pegs[0], held);
  const to = usePeg(piece.pegs[1], held);
  return <FenceShape colour={piece.colour} from={from} to={to} frozen={piece.frozen} />;
}

function usePeg(place: number, held: Held | undefined): Point {
  const pointer = held?.place === place ? held.pointer : undefined;
  return useGlide(pointer ?? centreOf(place), pointer !== undefined);
}
