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

/** South has rolled a 4. Its fence c25g25 is frozen, and west's j14p14 lies above m10m12. */
export const CROWDED =
  "TANDEM=2:0:4:c25g25,i22i25,l25p25,m10m12/j14p14,a8a12,a14a18,a19a23/c5c8,e5e8,t5t8,v5v8/y3y7,y8y12,y14y18,y19y23";

/** The same with a roll of 1, and west's fence on m13. */
export const WALLED = CROWDED.replace(":4:", ":1:").replace("j14p14", "j13p13");

/** The same with a roll of 3, for which the peg on i22 has no move. */
export const HEMMED_IN = WALLED.replace(":1:", ":3:").replace("l25p25", "k25p25");

/** The second player has 6-1 to play, for money with the Jacoby rule and beavers. */
export const PROBLEM = "XGID=-aa---EBB---dDa--c-e----B-:1:-1:-1:16:0:0:3:0:8";

/** For money, player 0 wins with 27 rolls of 36 and otherwise loses, so not to double is a blunder. */
export const LAST_ROLL = "XGID=------A-----------------a-:0:0:1:00:0:0:0:0:10";

/** A money game in which player 0 has a large lead in a race. */
export const DOUBLE_AND_DROP = "XGID=-B-A----------------ab----:0:0:1:00:0:0:0:0:10";
