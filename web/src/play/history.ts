// The moves that this page has seen. The server keeps none, but makes them again on request.
import { DiceSource, type Game, type Move, MoveKind, type Record } from "@rollwright/client";
import { call } from "../server/connection";
import { required } from "../server/task";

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
function entropyFor(from: Game, last: Game): string {
  return from.diceProof?.entropy ? "" : (last.diceProof?.entropy ?? "");
}

/** The entries that lead to `last`, or none if these moves lead elsewhere. */
export async function replay(
  { from, moves }: Past,
  last: Game,
  movesPerCall: number,
  signal: AbortSignal,
): Promise<Entry[]> {
  const first = await call(({ engine }, o) => engine.getGame({ state: from }, o), signal);
  const entries: Entry[] = [];
  let before = required(first.game);
  for (let done = 0; done < moves.length; done += movesPerCall) {
    const request = {
      state: before.state,
      moves: moves.slice(done, done + movesPerCall),
      entropy: entropyFor(before, last),
      includeGames: true,
    };
    const { played, games } = await call(({ engine }, o) => engine.applyMoves(request, o), signal);
    for (const [index, after] of games.entries()) {
      entries.push({ before, move: required(played[index]), after });
      before = after;
    }
  }
  // Not by token: a server that has changed its key seals the same game in another way.
  return before.position === last.position ? entries : [];
}

/** What `WriteRecord` and `ReviewRecord` take. */
export async function recordOf(
  entries: readonly Entry[],
  playerNames: readonly string[],
  signal: AbortSignal,
): Promise<Record> {
  const [first, last] = [required(entries[0]).before, required(entries.at(-1)).after];
  const { moves } = required(pastOf(entries));
  const request = { state: first.state, moves, entropy: entropyFor(first, last) };
  const { record } = await call(({ engine }, o) => engine.applyMoves(request, o), signal);
  return { ...required(record), playerNames: [...playerNames] };
}

/** Rolling and starting a game are left out of move lists. */
export function isListed({ move }: Entry): boolean {
  return move.kind !== MoveKind.ROLL && move.kind !== MoveKind.NEXT;
}
