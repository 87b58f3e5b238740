import { fromJson, NewGameRequestSchema } from "@rollwright/client";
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
    throw new PageFault("badAttribute", { name: "players", value, wanted: "human, level:N, pr:N" });
  });
}

function readSeed(value: string | undefined): bigint | undefined {
  if (value === undefined) return undefined;
  const seed = /^-?\d+$/.test(value) ? BigInt(value) : undefined;
  if (seed !== undefined && seed === BigInt.asIntN(64, seed)) return seed;
  throw new PageFault("badAttribute", { name: "seed", value, wanted: "a 64-bit whole number" });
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
  throw new PageFault("badAttribute", { name: "game", value: game, wanted });
}

export async function startSession(
  wanted: Wanted,
  settings: Settings,
  signal: AbortSignal,
): Promise<Session> {
  const { position } = wanted;
  const { server } = settings;
  const [seats, seed] = [readSeats(wanted.players), readSeed(wanted.seed)];
  const json = { ...readOptions(wanted, seats.length), position: position ?? null };
  const request = { ...fromHost("options", () => fromJson(NewGameRequestSchema, json)), seed };
  const reply = /^rw\d+_/.test(position ?? "")
    ? await server.call("getGame", { state: position }, signal)
    : await server.call("newGame", request, signal);
  const game = required(reply.game);
  const filled = fillSeats(game, seats, {});
  if (filled.length < seats.length) {
    throw new PageFault("tooManyPlayers", { count: seats.length, seats: filled.length });
  }
  return new Session(game, [], filled, { ...settings, seed });
}
