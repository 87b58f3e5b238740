import { BackgammonVariant, type Game } from "@rollwright/client";
import type { FunctionComponent } from "preact";
import { tableOf } from "../../../elements/games/backgammon/table";
import { Fevga, LongNardi, Plakoto, Portes } from "./TablesRules";

const TABLES: Partial<Record<BackgammonVariant, FunctionComponent>> = {
  [BackgammonVariant.PORTES]: Portes,
  [BackgammonVariant.PLAKOTO]: Plakoto,
  [BackgammonVariant.FEVGA]: Fevga,
  [BackgammonVariant.LONG_NARDI]: LongNardi,
};

/** The rules of the game on the board, which in Tavli change from game to game. */
export function Rules({ game }: { game: Game }) {
  const Page = TABLES[tableOf(game).playing] ?? Backgammon;
  return <Page />;
}

function Backgammon() {
  return (
    <>
      <h2>Backgammon</h2>
      <p>
        Bring all your checkers round to your home board, points 6 to 1, and bear them off. The
        first to bear off every checker wins.
      </p>
      <ul>
        <li>Each die moves one checker. Doubles are played four times. Play all that you can.</li>
        <li>
          You cannot land on two or more opposing checkers. A single one is hit, and goes to the
          bar.
        </li>
        <li>Checkers on the bar must enter before any other moves.</li>
        <li>
          With the cube, you may double the stakes before you roll. Your opponent takes, and then
          owns the cube, or drops and loses the present stake.
        </li>
        <li>
          With gammons, a win counts double if the loser has borne off nothing, and triple if they
          also have a checker on the bar or in the winner's home board.
        </li>
      </ul>
    </>
  );
}
