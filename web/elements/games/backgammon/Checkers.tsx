import { useRef } from "preact/hooks";
import { type Point, translate, useGlide } from "../../board/motion";
import { RADIUS } from "./layout";
import type { Stacks } from "./stacks";
import { OFF } from "./table";

interface Piece {
  id: number;
  player: number;
  place: number;
}

/** Moves as few pieces as it takes to match the counts. Those moved come last, to be drawn on top. */
function follow(pieces: readonly Piece[], sides: number[][]): Piece[] {
  const wanted = sides.map((side) => [...side]);
  const stay: Piece[] = [];
  const spare: Piece[] = [];
  for (const piece of pieces) {
    const side = wanted[piece.player] ?? [];
    const left = side[piece.place] ?? 0;
    (left > 0 ? stay : spare).push(piece);
    side[piece.place] = left - 1;
  }
  let nextId = Math.max(0, ...pieces.map((piece) => piece.id)) + 1;
  const moved = wanted.flatMap((side, player) => {
    const ids = spare.filter((piece) => piece.player === player).map((piece) => piece.id);
    return side.flatMap((count, place) =>
      Array.from({ length: count }, () => ({ id: ids.pop() ?? nextId++, player, place })),
    );
  });
  return [...stay, ...moved];
}

interface Props {
  stacks: Stacks;
  /** The top checker of a stack, in a drag. */
  held?: { player: number; place: number; pointer: Point };
  /** Where the last play put checkers: a place for each. */
  arrived?: { player: number; places: number[] };
}

export function Checkers({ stacks, held, arrived }: Props) {
  const pieces = useRef<Piece[]>([]);
  pieces.current = follow(pieces.current, stacks.sides);

  const seen = new Map<string, number>();
  const checkers = pieces.current.map(({ id, player, place }) => {
    const index = seen.get(`${player} ${place}`) ?? 0;
    seen.set(`${player} ${place}`, index + 1);
    const count = stacks.count(player, place);
    const top = index === count - 1;
    const pointer =
      top && held?.player === player && held.place === place ? held.pointer : undefined;
    const arrivals =
      arrived?.player === player ? arrived.places.filter((one) => one === place) : [];
    return {
      id,
      player,
      place,
      goal: pointer ?? stacks.at(player, place, index),
      held: pointer !== undefined,
      pinned: stacks.isPinned(player, place),
      count: top && count + stacks.facing(player, place) > 5 && !pointer ? count : undefined,
      fresh: index >= count - arrivals.length,
    };
  });
  return (
    <g>
      {checkers
        .sort((a, b) => Number(a.held) - Number(b.held) || Number(b.pinned) - Number(a.pinned))
        .map((checker) => (
          <Checker key={checker.id} {...checker} />
        ))}
    </g>
  );
}

interface CheckerProps extends Piece {
  goal: Point;
  held: boolean;
  pinned: boolean;
  count: number | undefined;
  fresh: boolean;
}

function Checker({ player, place, goal, held, pinned, count, fresh }: CheckerProps) {
  const at = useGlide(goal, held);
  return (
    <g
      class={`checker side-${player}${pinned ? " pinned" : ""}`}
      transform={translate(at)}
      data-place={place}
    >
      {place === OFF ? (
        <rect class="body" x={-RADIUS} y={-7.5} width={2 * RADIUS} height={15} rx={4} />
      ) : (
        <>
          <circle class="shadow" cy={held ? 8 : 2.5} r={RADIUS} />
          <circle class="body" r={RADIUS - 0.75} />
          <circle class="groove" r={RADIUS - 9} />
          {pinned && <path class="pin" d="M-8 -8l16 16m0 -16l-16 16" />}
          {count ? <text>{count}</text> : fresh && <circle class="fresh" r={5} />}
        </>
      )}
    </g>
  );
}
