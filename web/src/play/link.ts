// A link is `#state=TOKEN&seat=person:NAME&seat=LEVEL:NAME`. A fragment never reaches a server's log.
import type { Seat } from "./seats";

export interface Link {
  state: string;
  seats: readonly Seat[];
}

export function writeLink({ state, seats }: Link): string {
  const fields = seats.map(({ name, level }) => ["seat", `${level ?? "person"}:${name}`]);
  return `#${new URLSearchParams([["state", state], ...fields])}`;
}

export function readLink(hash: string, levels: readonly number[]): Link | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  // A Position ID may hold a plus sign, which a query string reads as a space.
  const state = fields.get("state")?.replaceAll(" ", "+");
  if (!state) return undefined;
  const seats = fields.getAll("seat").map((text) => {
    const [who, ...name] = text.split(":");
    return { name: name.join(":"), level: levels.find((level) => String(level) === who) };
  });
  return { state, seats: seats.length > 0 ? seats : [{ name: "" }] };
}
