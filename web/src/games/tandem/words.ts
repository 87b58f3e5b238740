import { Colour, type Game, type RollwrightError } from "@rollwright/client";
import { capitalise } from "../../text";
import type { Names, Option } from "../view";
import { colourName } from "./pieces";
import { tableOf } from "./table";

const NO_ROOM = "too little room on a finish line for the fences still to come";

export function options(game: Game): Option[] {
  const { players, maxTurns, mayPass } = tableOf(game).options ?? {};
  const colours = players === 2 ? "two colours, and may move either" : "one colour";
  return [
    { name: `${players} players`, meaning: `Each has ${colours}.` },
    { name: `${maxTurns} turns at most`, meaning: "Then the game is a draw. Passes count." },
    ...(mayPass ? [{ name: "Passing allowed", meaning: "A player who can move may pass." }] : []),
  ];
}

export function notices(game: Game, names: Names): string[] {
  return tableOf(game).seats.flatMap(({ stranded, resigned }, player) =>
    stranded && !resigned && !game.result
      ? [
          `${names[player]} is stranded and cannot win: frozen fences leave ${NO_ROOM}. They can still block.`,
        ]
      : [],
  );
}

export function warning(before: Game, after: Game): string | undefined {
  const stranded = (game: Game) => tableOf(game).seats[before.player]?.stranded;
  if (stranded(before) || !stranded(after)) return undefined;
  return `It would strand you, so that you could not win: it leaves ${NO_ROOM}.`;
}

/** Sums up the refusals of every way that a peg might go. */
export function describeStuck(
  peg: string,
  die: number,
  errors: readonly RollwrightError[],
): string {
  const walls = errors.flatMap(({ facts }) =>
    facts.fence ? [`${facts.colour}'s fence ${facts.fence}`] : [],
  );
  const why = walls.length > 0 ? `: it would cross ${walls.join(", or ")}` : "";
  return `The peg at ${peg} has no move with a ${die}${why}.`;
}

/** Says whose fence a refusal speaks of. */
export function clarify(message: string, game: Game, names: Names): string {
  const owners = tableOf(game).seats.flatMap(({ colours }, player) =>
    colours
      .filter((colour) => message.toLowerCase().includes(`${colourName(colour)}'s`))
      .map((colour) => `${capitalise(Colour[colour])} is played by ${names[player]}.`),
  );
  return [message, ...owners].join(" ");
}
