const START = "-b----E-C---eE---c-e----B-";

/** The starting position of a plain game, with player 0 to play `dice`. */
export function opening(dice: string): string {
  return `XGID=${START}:0:0:1:${dice}:0:0:0:1:0`;
}

/** Player 0 is about to win a plain game, in which the loser has borne off nothing. */
export const LAST_CHECKER = "XGID=-A-----------------o------:0:0:1:21:0:0:0:1:0";

/** Player 0 may double, in a money game with beavers. */
export const CUBE_DECISION = `XGID=${START}:0:0:1:00:0:0:2:0:10`;

/** A three-player game of Tandem in which south has rolled a 4. */
export const TANDEM_START =
  "TANDEM=3:0:4:c1g1,h1l1,n1r1,s1w1/a3a7,a8a12,a14a18,a19a23/c25g25,h25l25,n25r25,s25w25/";
