// A link holds the whole game, in its fragment, which never reaches a server's log:
// `#state=TOKEN&seat=person:NAME&seat=LEVEL:NAME&seat=prPR:NAME&from=TOKEN&moves=24/18+13/11,roll`.
import type { BareMove, Past } from "../elements/play/history";
import type { SiteSeat } from "./strength";

export const MAX_NAME_LENGTH = 40;

export interface Link {
  state: string;
  seats: readonly SiteSeat[];
  study?: boolean;
  paused?: boolean;
  past?: Past;
}

export function writeLink({ state, seats, study, paused, past }: Link): string {
  const fields = new URLSearchParams({ state });
  for (const seat of seats) fields.append("seat", writeSeat(seat));
  if (study) fields.set("study", "1");
  if (paused) fields.set("paused", "1");
  // These come last, so that a link which a chat cuts short still resumes the game.
  if (past) {
    fields.set("from", past.from);
    fields.set("moves", past.moves.map(writeMove).join(","));
  }
  return `#${String(fields).replace(/%(2C|2F|3A|40)/g, decodeURIComponent)}`;
}

export function readLink(hash: string): Link | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  // A Position ID may hold a plus sign, which a query string reads as a space.
  const state = fields.get("state")?.replaceAll(" ", "+");
  if (!state) return undefined;
  const seats = fields.getAll("seat").map(readSeat);
  const [from, moves] = [fields.get("from"), fields.get("moves")];
  return {
    state,
    seats: seats.length > 0 ? seats : [{ name: "" }],
    study: fields.has("study"),
    paused: fields.has("paused"),
    past: from && moves ? { from, moves: moves.split(",").map(readMove) } : undefined,
  };
}

/** The link that some pasted text holds, if it does. */
export function linkIn(text: string): Link | undefined {
  return readLink(/#\S*\bstate=\S+/.exec(text)?.[0] ?? "");
}

function writeSeat({ name, ai, follows }: SiteSeat): string {
  const who =
    ai?.pr === undefined ? (ai?.level ?? "person") : `${follows ? "follow" : "pr"}${ai.pr}`;
  return `${who}:${name}`;
}

function readSeat(text: string): SiteSeat {
  const [who = "", ...parts] = text.split(":");
  const name = parts.join(":").trim().slice(0, MAX_NAME_LENGTH);
  const [, kind, pr] = /^(pr|follow)(\d{1,3}(?:\.\d+)?)$/.exec(who) ?? [];
  if (pr) return { name, ai: { pr: Number(pr) }, follows: kind === "follow" };
  return { name, ai: /^[1-8]$/.test(who) ? { level: Number(who) } : undefined };
}

/** `DICE:NOTATION@MILLISECONDS`, with dice only if the page rolled, and time only with a clock. */
function writeMove({ notation, dice, elapsedMs }: BareMove): string {
  const roll = dice.length > 0 ? `${dice.join("")}:` : "";
  return `${roll}${notation}${elapsedMs === undefined ? "" : `@${elapsedMs}`}`;
}

function readMove(text: string): BareMove {
  const [, dice = "", notation = "", time] = /^(?:(\d\d?):)?(.*?)(?:@(\d{1,9}))?$/.exec(text) ?? [];
  return { notation, dice: [...dice].map(Number), elapsedMs: time ? Number(time) : undefined };
}
