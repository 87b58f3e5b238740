// The moves that this page has seen. The server keeps none, but makes them again on request.
import { DiceSource, type Game, type Move, MoveKind, type Record } from "@rollwright/client";
import { required } from "../required";
import type { Server } from "../server/server";

export interface Entry {
  /** With its token, which is all that it takes to go back. */
  before: Game;
  move: Move;
  after: Game;
}

/** The least that `ApplyMoves` needs to make a move again. */
export type BareMove = Pick<Move, "notation" | "dice" | "elapsedMs">;

/** A first token and the moves from it. */
export interface Past {
  from: string;
  moves: BareMove[];
}

export function pastOf(entries: readonly Entry[]): Past | undefined {
  const moves = entries.map(({ before, move: { notation, kind, dice, elapsedMs } }) => {
    const rolledHere = kind === MoveKind.ROLL && before.diceSource === DiceSource.CALLER;
    return { notation, dice: rolledHere ? dice : [], elapsedMs };
  });
  return entries[0] && { from: entries[0].before.state, moves };
}

/** The players' words, if they are still to be sent in `from`. */
export function entropyFor(from: Game, last: Game): string {
  return from.diceProof?.entropy ? "" : (last.diceProof?.entropy ?? "");
}

/** What `WriteRecord` and `ReviewRecord` take. */
export async function recordOf(
  server: Server,
  entries: readonly Entry[],
  signal: AbortSignal,
): Promise<Record> {
  const [first, last] = [required(entries[0]).before, required(entries.at(-1)).after];
  const { moves } = required(pastOf(entries));
  const request = { state: first.state, moves, entropy: entropyFor(first, last) };
  const { record } = await server.call("applyMoves", request, signal);
  return required(record);
}

/** Rolling and starting a game are left out of move lists. */
export function isListed({ move }: Entry): boolean {
  return move.kind !== MoveKind.ROLL && move.kind !== MoveKind.NEXT;
}

/** Giving up is not a choice that the AI judges. */
export function isJudged({ kind }: Move): boolean {
  return ![MoveKind.RESIGN, MoveKind.FORFEIT, MoveKind.TIMEOUT].includes(kind);
}

/** The moves of the last game of a match. */
export function lastGame(entries: readonly Entry[]): readonly Entry[] {
  return entries.slice(entries.findLastIndex(({ move }) => move.kind === MoveKind.NEXT) + 1);
}

/** Each move's game and turn, counted from 1 as in a review. A roll shares its play's turn. */
export function numbered(entries: readonly Entry[]): Map<Entry, { game: number; turn: number }> {
  const places = new Map<Entry, { game: number; turn: number }>();
  let [game, turn] = [1, 1];
  for (const entry of entries) {
    places.set(entry, { game, turn });
    if (isListed(entry)) turn++;
    if (entry.after.result) [game, turn] = [game + 1, 1];
  }
  return places;
}
