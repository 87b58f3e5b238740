// The ways to a table: a new game, a link, a position to study and a match file.
import { DiceSource, type Game, type ListGamesResponse } from "@rollwright/client";
import { viewOf } from "../games";
import { call, isRefusal } from "../server/connection";
import type { NewGame } from "../server/requests";
import { required } from "../server/task";
import { readFile, type Upload } from "../study/file";
import { Viewer } from "../study/viewer";
import { type Entry, replay } from "./history";
import type { Link } from "./link";
import { storedPast } from "./oldLinks";
import { fillSeats, type Seat } from "./seats";
import { Session } from "./session";

export interface OpenGame {
  session: Session;
  viewer: Viewer;
}

export function defaultLevel({ levels }: ListGamesResponse): number {
  return required(levels.find((level) => level.isDefault)).level;
}

export async function startGame(
  request: NewGame,
  seats: readonly Seat[],
  catalogue: ListGamesResponse,
  signal: AbortSignal,
): Promise<OpenGame> {
  const game = required((await call(({ engine }, o) => engine.newGame(request, o), signal)).game);
  const filled = fillSeats(game, seats, defaultLevel(catalogue));
  // A pasted position is a problem to look at, so the AI waits to be asked for its answer.
  const paused = Boolean(request.start) && filled[game.player]?.level !== undefined && !game.result;
  return open(game, [], filled, paused);
}

export async function resumeGame(
  link: Link,
  catalogue: ListGamesResponse,
  signal: AbortSignal,
): Promise<OpenGame> {
  const { state, seats } = link;
  const game = required((await call(({ engine }, o) => engine.getGame({ state }, o), signal)).game);
  // Position text is a game with the caller's dice. To play it, the server must roll.
  if (game.diceSource === DiceSource.CALLER && !link.study) {
    const start = { case: "position", value: game.position } as const;
    return startGame({ start }, seats, catalogue, signal);
  }
  const past = link.past ?? storedPast(state);
  const movesPerCall = required(catalogue.limits).maxIncludedGames;
  // A link that was cut short has lost its moves and not its game. The move list says so.
  const entries = past
    ? await replay(past, game, movesPerCall, signal).catch((error) =>
        isRefusal(error) ? [] : Promise.reject(error),
      )
    : [];
  const level = link.study ? undefined : defaultLevel(catalogue);
  return open(game, entries, fillSeats(game, seats, level), link.paused);
}

/** The position exactly as it is written: nobody rolls for it. */
export async function readPosition(position: string, signal: AbortSignal): Promise<Game> {
  const start = { case: "position", value: position } as const;
  const request = { start, diceSource: DiceSource.CALLER };
  return required((await call(({ engine }, o) => engine.newGame(request, o), signal)).game);
}

export async function studyPosition(position: string, signal: AbortSignal): Promise<OpenGame> {
  const game = await readPosition(position, signal);
  return open(game, [], fillSeats(game, []));
}

export async function studyFile(upload: Upload, signal: AbortSignal): Promise<OpenGame> {
  const file = await readFile(upload, signal);
  const seats = file.record.playerNames.map((name) => ({ name }));
  const session = new Session(file.last, file.entries, fillSeats(file.last, seats));
  const viewer = new Viewer(session, file);
  viewer.show(viewer.stops[0]);
  viewer.review();
  return { session, viewer };
}

function open(game: Game, entries: Entry[], seats: Seat[], paused = false): OpenGame {
  const session = new Session(game, entries, seats);
  const viewer = new Viewer(session);
  if (session.studying) viewer.tab.value = "Analysis";
  else if (viewOf(game).unfamiliar && game.turn < 2) viewer.tab.value = "Rules";
  if (paused) session.pause();
  else session.resume();
  return { session, viewer };
}
