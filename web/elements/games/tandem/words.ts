import { Colour, type Game } from "@rollwright/client";
import type { Refusal } from "../../elements";
import { type Key, type Names, type Phrase, type Say, wordRefusal } from "../../words/say";
import type { Term } from "../view";
import { tableOf } from "./table";

/** From a `Colour`, or from the fact that names one in a refusal. */
export function nameColour(say: Say, colour: Colour | string): string {
  const name = typeof colour === "string" ? colour.toUpperCase() : Colour[colour];
  return say.first([`colour.${name}`]) ?? "";
}

export function terms(game: Game): Term[] {
  const { players, maxTurns, mayPass } = tableOf(game).options ?? {};
  const inForce: Term[] = [
    ["term.players", { count: players }],
    ["term.turns", { count: maxTurns }],
  ];
  return mayPass ? [...inForce, ["term.mayPass"]] : inForce;
}

export function notices(say: Say, names: Names, game: Game): string[] {
  return tableOf(game).seats.flatMap(({ stranded, resigned }, player) =>
    stranded && !resigned && !game.result ? [say("isStranded", { name: names[player] })] : [],
  );
}

export function warning(before: Game, after: Game): Key | undefined {
  const stranded = (game: Game) => tableOf(game).seats[before.player]?.stranded;
  return stranded(after) && !stranded(before) ? "wouldStrand" : undefined;
}

/** Sums up the refusals of every way that a peg might go. */
export function describeStuck(hole: string, die: number, refusals: readonly Refusal[]): Phrase {
  return (say) => {
    const walls = refusals.flatMap(({ facts: { fence, colour = "" } = {} }) =>
      fence ? [say("wouldCross", { fence, colour: nameColour(say, colour) })] : [],
    );
    return [say("pegIsStuck", { hole, die }), ...walls].join(" ");
  };
}

/** A refusal, and whose fence it speaks of. */
export function withOwner([refusal]: readonly Refusal[]): Phrase {
  return (say, names) => {
    if (!refusal) return say("notAllowed");
    const { colour = "", owner } = refusal.facts ?? {};
    const name = names[Number(owner)];
    const text = wordRefusal(refusal)(say, names);
    return name ? `${text} ${say("playedBy", { colour: nameColour(say, colour), name })}` : text;
  };
}
