import {
  type Candidate,
  CubeAction,
  Ending,
  type Game,
  Grade,
  type Move,
  MoveKind,
  Phase,
  type Result,
  WinType,
} from "@rollwright/client";
import { viewOf } from "../games";
import type { Names } from "../games/view";
import { percent } from "../text";

export function describeDice(dice: readonly number[]): string {
  return dice.toSorted((a, b) => b - a).join("-");
}

export function describeMove(move: Move): string {
  return move.dice.length > 0 ? `${describeDice(move.dice)}: ${move.notation}` : move.notation;
}

export function describeDeed(names: Names, { player, kind, notation, dice }: Move): string {
  const name = names[player ?? 0];
  if (kind === MoveKind.PLAY) return `${name} played ${notation} with ${describeDice(dice)}`;
  if (kind === MoveKind.PASS) return `${name} passed with ${describeDice(dice)}`;
  if (kind === MoveKind.TIMEOUT) return `${name} ran out of time`;
  return `${name} chose to ${notation}`;
}

const ENDINGS: Partial<Record<Ending, string>> = {
  [Ending.RESIGNED]: " by resignation",
  [Ending.DROPPED]: " on a dropped double",
  [Ending.FORFEIT]: " by forfeit",
  [Ending.TIMEOUT]: " on time",
  [Ending.STRANDED]: ": every player is stranded",
  [Ending.TURN_LIMIT]: ": the turn limit is reached",
};

export function describeResult(names: Names, result: Result): string {
  const how = ENDINGS[result.ending] ?? "";
  if (result.winner === undefined) return `A draw${how}`;
  // The server names a gammon even where it does not count.
  const counted = result.winType > WinType.SINGLE && result.points > 1;
  const size = counted ? ` a ${WinType[result.winType].toLowerCase()}` : "";
  const points = result.points > 1 ? ` (${result.points} points)` : "";
  const match = result.matchWinner === undefined ? "" : ", and the match";
  return `${names[result.winner]} wins${size}${how}${points}${match}`;
}

/** Who must do what. */
export function describeTurn(names: Names, game: Game): string {
  const name = names[game.player];
  if (game.result) return describeResult(names, game.result);
  if (game.phase === Phase.RESPOND) return viewOf(game).describeOffer?.(game, names) ?? "";
  if (game.phase === Phase.ROLL) return `${name} to roll`;
  return `${name} to play ${describeRoll(game)}`;
}

export function describeRoll({ dice }: Game): string {
  return dice.length === 1 ? `a ${dice[0]}` : describeDice(dice);
}

const GRADES: Record<Grade, string> = {
  [Grade.UNSPECIFIED]: "",
  [Grade.GOOD]: "good",
  [Grade.DOUBTFUL]: "doubtful",
  [Grade.ERROR]: "an error",
  [Grade.BLUNDER]: "a blunder",
};

type Judged = Pick<Candidate, "loss" | "grade" | "equity">;

/** A game that has no equity measures in win chances. */
export function describeAmount(amount: number, { equity }: Pick<Candidate, "equity">): string {
  return equity === undefined ? percent(amount) : amount.toFixed(3);
}

export function describeLoss(judged: Judged): string {
  if (judged.loss === 0) return "the best move";
  return `${GRADES[judged.grade]}, ${describeAmount(judged.loss, judged)} behind the best`;
}

export const CUBE_ACTIONS: Record<CubeAction, string> = {
  [CubeAction.UNSPECIFIED]: "",
  [CubeAction.NO_DOUBLE]: "No double, take",
  [CubeAction.DOUBLE_TAKE]: "Double, take",
  [CubeAction.DOUBLE_PASS]: "Double, drop",
  [CubeAction.TOO_GOOD]: "Too good to double, drop",
};
