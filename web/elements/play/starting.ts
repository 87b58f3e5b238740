import { fromJson, type Game, NewGameRequestSchema } from "@rollwright/client";
import type { Json } from "../elements";
import { GAME_NAMES, GAMES } from "../games";
import { required } from "../required";
import { fromHost, PageFault } from "../server/problems";
import { fillSeats, readSeat, type Seat } from "./seats";
import { Session, type Settings } from "./session";

/** A game as a page asks for it. */
export interface Wanted {
  game?: string;
  players?: string;
  position?: string;
  seed?: string;
  options?: Json | string;
}

function readSeats(players = "human"): Seat[] {
  return players.split(/\s+/).map((value) => {
    const seat = readSeat(value);
    if (seat) return seat;
    throw new PageFault("badSetting", { name: "players", value, wanted: "human, level:N, pr:N" });
  });
}

/** The game's field of `NewGameRequest`. Position text that comes alone says which game it is. */
export function readOptions({ game, position, options }: Wanted, players: number): Json {
  if (!game && position && !options) return {};
  const given =
    typeof options === "string" ? fromHost("options", () => JSON.parse(options)) : options;
  const count = players > 1 && !position ? players : undefined;
  const known = GAME_NAMES.flatMap((name) =>
    Object.entries(GAMES[name].variants(count)).map(([word, implied]) => ({ word, name, implied })),
  );
  const found = known.find(
    ({ word }) => word === (game?.toLowerCase().replace(/[- ]/g, "_") ?? word),
  );
  if (found) return { [found.name]: { ...found.implied, ...given } };
  const wanted = known.map(({ word }) => word).join(", ");
  throw new PageFault("badSetting", { name: "game", value: game, wanted });
}

export async function startSession(
  wanted: Wanted,
  settings: Settings,
  signal: AbortSignal,
): Promise<Session> {
  const { position, seed, players } = wanted;
  const seats = readSeats(players);
  const json = {
    ...readOptions(wanted, seats.length),
    position: position ?? null,
    seed: seed ?? null,
  };
  const request = fromHost("options", () => fromJson(NewGameRequestSchema, json));
  const resumed = position && /^rw\d+_/.test(position);
  const reply = await settings.server.call<{ game?: Game }>(
    ({ engine }, o) =>
      resumed ? engine.getGame({ state: position }, o) : engine.newGame(request, o),
    signal,
  );
  const game = required(reply.game);
  const filled = fillSeats(game, seats, {});
  if (filled.length < seats.length) {
    throw new PageFault("badSetting", { name: "players", value: players, wanted: filled.length });
  }
  return new Session(game, [], filled, { ...settings, seed: request.seed });
}
