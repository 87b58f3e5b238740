import {
  Ending,
  type Game,
  type Move,
  MoveKind,
  Phase,
  type Result,
  WinType,
} from "@rollwright/client";
import { needsEntropy, type Session } from "./session";

export function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}

export function percent(probability: number | undefined): string {
  return `${(100 * (probability ?? 0)).toFixed(1)}%`;
}

export function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}`;
}

export function describeDice(dice: readonly number[]): string {
  return dice.toSorted((a, b) => b - a).join("-");
}

export function describeMove(move: Move): string {
  return move.dice.length > 0 ? `${describeDice(move.dice)}: ${move.notation}` : move.notation;
}

export function describeDeed(session: Session, { player, kind, notation, dice }: Move): string {
  const name = session.name(player);
  if (kind === MoveKind.PLAY) return `${name} played ${notation} with ${describeDice(dice)}`;
  if (kind === MoveKind.PASS) return `${name} passed with ${describeDice(dice)}`;
  return `${name} chose to ${notation}`;
}

const ENDINGS: Partial<Record<Ending, string>> = {
  [Ending.RESIGNED]: " by resignation",
  [Ending.DROPPED]: " on a dropped double",
  [Ending.STRANDED]: ": every player is stranded",
  [Ending.TURN_LIMIT]: ": the turn limit is reached",
};

export function describeResult(session: Session, result: Result): string {
  const how = ENDINGS[result.ending] ?? "";
  if (result.winner === undefined) return `A draw${how}`;
  // The server names a gammon even where it does not count.
  const counted = result.winType > WinType.SINGLE && result.points > 1;
  const size = counted ? ` a ${WinType[result.winType].toLowerCase()}` : "";
  const points = result.points > 1 ? ` (${result.points} points)` : "";
  const match = result.matchWinner === undefined ? "" : ", and the match";
  return `${session.name(result.winner)} wins${size}${how}${points}${match}`;
}

/** What is happening, or what the person to act should do. */
export function describeTurn(session: Session, complete: boolean): string {
  const game = session.game.value;
  const name = session.name(game.player);
  if (game.result) return describeResult(session, game.result);
  if (needsEntropy(game)) return "Add words of your own to the dice, and roll";
  if (session.paused.value) return "Paused";
  if (game.phase === Phase.RESPOND) return describeOffer(session, game);
  if (game.phase === Phase.ROLL) return `${name} to roll`;
  const roll = describeDice(game.dice);
  if (!session.isPerson(game.player)) return `${name} rolled ${roll}`;
  if (complete) return "Press Done to end the turn";
  const stuck = game.forced && session.legal.value?.moves[0]?.kind === MoveKind.PASS;
  const dice = game.dice.length === 1 ? `a ${roll}` : roll;
  return stuck ? `${name} cannot play ${dice}` : `${name} to play ${dice}`;
}

function describeOffer(session: Session, { table }: Game): string {
  if (table.case !== "backgammon") return "";
  const { resignation, cube, onRoll } = table.value;
  if (!resignation) return `${session.name(onRoll)} doubles to ${2 * (cube?.value ?? 1)}`;
  const size = WinType[resignation.winType].toLowerCase().replace("single", "single game");
  return `${session.name(resignation.player)} offers to resign a ${size}`;
}
