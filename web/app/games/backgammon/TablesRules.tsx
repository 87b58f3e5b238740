import type { ComponentChildren } from "preact";

/** What the four games share, around what is particular to one. */
function Page({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <>
      <h2>{title}</h2>
      <p>
        Move your checkers from your 24 down to your home board, points 6 to 1. Once all 15 are
        home, bear them off. The first to do so wins a point, or two (a gammon) if the loser has
        borne off nothing.
      </p>
      <ul>
        {children}
        <li>
          Each die moves one checker, and doubles are played four times. Play all that you can, and
          the larger die if only one can be played.
        </li>
        <li>
          The higher of one die each starts, and rolls both dice afresh. In a match, the winner of a
          game starts the next.
        </li>
      </ul>
    </>
  );
}

function OneWay() {
  return (
    <>
      <li>
        All 15 start on the 24. Both sides move the same way round, so your opponent starts on your
        12.
      </li>
      <li>Nothing is hit. One checker holds a point, and no opposing checker may land there.</li>
    </>
  );
}

export function Portes() {
  return (
    <Page title="Portes">
      <li>The checkers start as in backgammon, and the sides move in opposite directions.</li>
      <li>
        You cannot land on two or more opposing checkers. A single one is hit, and goes to the bar.
      </li>
      <li>Checkers on the bar must enter before any other moves.</li>
    </Page>
  );
}

export function Plakoto() {
  return (
    <Page title="Plakoto">
      <li>All 15 start on the 24, and the sides move in opposite directions.</li>
      <li>
        Nothing is hit. Landing on a lone opposing checker <b>pins</b> it: it is marked with a
        cross, and cannot move until all the checkers on top of it have left.
      </li>
      <li>
        You cannot land on two or more opposing checkers, nor where your own checker is pinned.
      </li>
      <li>You cannot bear off while you have a pinned checker, even one that is home.</li>
      <li>
        Your last checker on the 24 is the <b>mother</b>. If you pin the opposing mother and have no
        checker left on your own 24, you win two points at once. If both mothers are pinned, the
        game is a draw.
      </li>
    </Page>
  );
}

export function Fevga() {
  return (
    <Page title="Fevga">
      <OneWay />
      <li>A second checker may leave the 24 only once the first has reached the 11 or lower.</li>
      <li>
        Unless you have no other play, a turn may not end with you holding all six points from 24 to
        19, nor six in a row with all 15 opposing checkers on the point just behind them.
      </li>
    </Page>
  );
}

export function LongNardi() {
  return (
    <Page title="Long Nardi">
      <OneWay />
      <li>
        Only one checker a turn may leave the 24, the <b>head</b>. With 3-3, 4-4 or 6-6 while all 15
        are on it, two may.
      </li>
      <li>
        You may not hold six points in a row along your opponent's path, even in the middle of a
        turn, unless an opposing checker is already past them or borne off.
      </li>
      <li>The loser gets no last roll.</li>
    </Page>
  );
}
