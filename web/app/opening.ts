// The ways to a table: a new game, a link, and a position to study.
import { DiceSource, type Game, type ListGamesResponse } from "@rollwright/client";
import { type Entry, entropyFor, type Past } from "../elements/play/history";
import { fillSeats, type Seat, type Strength } from "../elements/play/seats";
import { Session } from "../elements/play/session";
import { required } from "../elements/required";
import { isRefusal } from "../elements/server/problems";
import { Viewer } from "../elements/study/viewer";
import type { Link } from "./link";
import { settings } from "./preferences";
import { type NewGame, server } from "./server";
import { followPr } from "./strength";

function defaultAi({ levels }: ListGamesResponse): Strength {
  return { level: required(levels.find((level) => level.isDefault)).level };
}

async function newGame(request: NewGame, signal: AbortSignal): Promise<Game> {
  return required((await server.call("newGame", request, signal)).game);
}

async function getGame(state: string, signal: AbortSignal): Promise<Game> {
  return required((await server.call("getGame", { state }, signal)).game);
}

export async function startGame(
  request: NewGame,
  seats: readonly Seat[],
  catalogue: ListGamesResponse,
  signal: AbortSignal,
): Promise<Viewer> {
  const game = await newGame(request, signal);
  const filled = fillSeats(game, seats, defaultAi(catalogue));
  // A pasted position is a problem to look at, so the AI waits to be asked for its answer.
  return open(game, [], filled, Boolean(request.start && filled[game.player]?.ai && !game.result));
}

export async function resumeGame(
  link: Link,
  catalogue: ListGamesResponse,
  signal: AbortSignal,
): Promise<Viewer> {
  const { state, seats, past } = link;
  const game = await getGame(state, signal);
  // Position text is a game with the caller's dice. To play it, the server must roll.
  if (game.diceSource === DiceSource.CALLER && !link.study) {
    const start = { case: "position", value: game.position } as const;
    return startGame({ start }, seats, catalogue, signal);
  }
  const movesPerCall = required(catalogue.limits).maxIncludedGames;
  // A link that was cut short has lost its moves and not its game. The move list says so.
  const entries = past
    ? await replay(past, game, movesPerCall, signal).catch((error) =>
        isRefusal(error) ? [] : Promise.reject(error),
      )
    : [];
  const ai = link.study ? undefined : defaultAi(catalogue);
  return open(game, entries, fillSeats(game, seats, ai), link.paused);
}

/** The position exactly as it is written: nobody rolls for it. */
export function readPosition(value: string, signal: AbortSignal): Promise<Game> {
  return newGame({ start: { case: "position", value }, diceSource: DiceSource.CALLER }, signal);
}

export async function studyPosition(position: string, signal: AbortSignal): Promise<Viewer> {
  const game = await readPosition(position, signal);
  return open(game, [], fillSeats(game, []));
}

function open(game: Game, entries: Entry[], seats: Seat[], paused = false): Viewer {
  const session = new Session(game, entries, seats, settings);
  if (paused) session.pause();
  followPr(session);
  return new Viewer(session);
}

/** The entries that lead to `last`, or none if these moves lead elsewhere. */
async function replay(
  { from, moves }: Past,
  last: Game,
  movesPerCall: number,
  signal: AbortSignal,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  let before = await getGame(from, signal);
  for (let done = 0; done < moves.length; done += movesPerCall) {
    const request = {
      state: before.state,
      moves: moves.slice(done, done + movesPerCall),
      entropy: entropyFor(before, last),
      includeGames: true,
    };
    const { played, games } = await server.call("applyMoves", request, signal);
    for (const [index, after] of games.entries()) {
      entries.push({ before, move: required(played[index]), after });
      before = after;
    }
  }
  // Not by token: a server that has changed its key seals the same game in another way.
  return before.position === last.position ? entries : [];
}
