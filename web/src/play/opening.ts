// Starting a game, and resuming one from a link.
import { effect } from "@preact/signals";
import { DiceSource, type Game, type LevelInfo, type Rollwright } from "@rollwright/client";
import { call } from "../server/connection";
import { required } from "../server/task";
import { Coach } from "./coach";
import { type History, historyFrom } from "./history";
import type { Link } from "./link";
import { fillSeats, type Seat } from "./seats";
import { Session } from "./session";
import { findHistory, newHistoryId, saveHistory } from "./storage";

export type NewGame = Parameters<Rollwright["engine"]["newGame"]>[0];

export interface OpenGame {
  session: Session;
  coach: Coach;
  close(): void;
}

export function defaultLevel(levels: readonly LevelInfo[]): number {
  return required(levels.find((level) => level.isDefault)).level;
}

export async function startGame(
  request: NewGame,
  seats: readonly Seat[],
  level: number,
  signal: AbortSignal,
): Promise<OpenGame> {
  const game = required((await call(({ engine }, o) => engine.newGame(request, o), signal)).game);
  const history = request.start?.case ? historyFrom(game, false) : { entries: [] };
  return open(game, newHistoryId(), history, fillSeats(game, seats, level));
}

export async function resumeGame(
  link: Link,
  level: number,
  signal: AbortSignal,
): Promise<OpenGame> {
  const { state, seats } = link;
  const game = required((await call(({ engine }, o) => engine.getGame({ state }, o), signal)).game);
  // Position text is a game with the caller's dice. On this page the server rolls.
  if (game.diceSource === DiceSource.CALLER) {
    return startGame({ start: { case: "position", value: game.position } }, seats, level, signal);
  }
  const { id, history } = findHistory(game.state) ?? {
    id: newHistoryId(),
    history: game.opening ? { entries: [] } : historyFrom(game, true),
  };
  return open(game, id, history, fillSeats(game, seats, level));
}

function open(game: Game, id: string, moves: History, seats: Seat[]): OpenGame {
  const session = new Session(game, moves, seats);
  const coach = new Coach(session);
  const stopFollowing = effect(() => {
    coach.dropHints();
    saveHistory(id, session.game.value.state, session.history.value);
  });
  session.resume();
  const close = () => {
    stopFollowing();
    session.pause();
    coach.stop();
  };
  return { session, coach, close };
}
