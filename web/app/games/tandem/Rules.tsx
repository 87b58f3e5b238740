import { Colour } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { Arrow } from "../../../elements/board/Arrow";
import { SPACING } from "../../../elements/games/tandem/layout";
import { Band, FenceShape, Holes } from "../../../elements/games/tandem/pieces";

const { SOUTH, WEST } = Colour;
const COLUMNS = 13;

function at(column: number, row: number) {
  return { x: SPACING * (column + 0.75), y: SPACING * (row + 0.75) };
}

interface FigureProps {
  rows: number;
  caption: string;
  finishLine?: boolean;
  children: ComponentChildren;
}

function Figure({ rows, caption, finishLine, children }: FigureProps) {
  const lines = (count: number) => Array.from({ length: count }, (_, index) => at(index, 0).x);
  const [width, height] = [SPACING * (COLUMNS + 0.5), SPACING * (rows + 0.5)];
  return (
    <figure>
      <svg class="tandem" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        <rect class="wood" width={width} height={height} />
        {finishLine && (
          <g class="finish south">
            <path d={`M0 0h${width}v35H0z`} />
          </g>
        )}
        <Holes xs={lines(COLUMNS)} ys={lines(rows)} />
        {children}
      </svg>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

function MoveFigure() {
  return (
    <Figure rows={4} caption="A roll of 3: the peg lands three holes from its anchor.">
      <Band colour={SOUTH} from={at(3, 3)} to={at(7, 3)} kind="ghost" />
      <FenceShape colour={SOUTH} from={at(7, 3)} to={at(7, 0)} />
      <Arrow from={at(3, 3)} to={at(6.5, 0.4)} tone="best" />
      <text class="note" {...at(8.4, 2.5)}>
        anchor
      </text>
    </Figure>
  );
}

export function Rules() {
  return (
    <>
      <h2>Tandem</h2>
      <p>
        Walk your fences across the board. A <b>fence</b> is two pegs and a band, and the arrow on a
        peg points to its finish line. The first player to finish every fence wins. With two
        players, one has the round pegs and the other the square ones. A colour is named for the
        edge where it starts: red is south, blue west, yellow north and green east.
      </p>
      <h3>1. Roll, and move one peg</h3>
      <p>
        Lift either peg of a fence. The other is the <b>anchor</b>. Put the lifted peg exactly as
        many holes from the anchor as you rolled: up, down, left or right.
      </p>
      <MoveFigure />
      <h3>2. Never touch another fence</h3>
      <p>
        No two fences may share a hole, not even your own, so a fence is also a wall. If you can
        move, you must. If you cannot, you pass.
      </p>
      <Figure rows={4} caption="The way up is blocked. Left and right are open.">
        <Band colour={SOUTH} from={at(6, 3)} to={at(6, 0)} kind="ghost" />
        <Band colour={SOUTH} from={at(6, 3)} to={at(3, 3)} kind="ghost" />
        <Band colour={SOUTH} from={at(6, 3)} to={at(9, 3)} kind="ghost" />
        <FenceShape colour={WEST} from={at(4, 1)} to={at(9, 1)} />
        <FenceShape colour={SOUTH} from={at(4, 3)} to={at(6, 3)} />
        <path class="cross" d={`M${at(6, 1).x - 9} ${at(6, 1).y - 9}l18 18m0 -18l-18 18`} />
      </Figure>
      <h3>3. Put both pegs on the far edge</h3>
      <p>
        The first peg needs no exact roll: going straight ahead, it stops on the finish line. The
        second then moves along the line by the exact roll. That <b>freezes</b> the fence: it never
        moves again, and it still blocks.
      </p>
      <Figure rows={3} finishLine caption="One peg home, and a frozen fence.">
        <Band colour={SOUTH} from={at(2, 0)} to={at(5, 0)} kind="ghost" />
        <FenceShape colour={SOUTH} from={at(2, 0)} to={at(2, 2)} />
        <FenceShape colour={SOUTH} from={at(8, 0)} to={at(11, 0)} frozen />
      </Figure>
      <h3>Leave room</h3>
      <p>
        Each fence needs two free holes side by side on its line. If frozen fences leave too few,
        that colour is <b>stranded</b> and its player cannot win. The game is a draw when every
        player is stranded, or at the turn limit. A player who resigns takes their fences off the
        board.
      </p>
      <p class="muted">Tandem was invented by Steve Wannall (Game Rules Guru).</p>
    </>
  );
}
