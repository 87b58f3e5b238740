import { type Candidate, type Game, MoveKind, WinType } from "@rollwright/client";
import { percent } from "../../text";
import type { Names, Option } from "../view";
import { tableOf } from "./table";

const JACOBY = "Gammons count only once the cube has been turned.";
const BEAVERS = "A player who is doubled may take and redouble at once, and keep the cube.";
const CRAWFORD = "Nobody may double in the one game after a player first comes within one point.";

export function options(game: Game): Option[] {
  const { matchLength, cube, gammons, jacoby, beavers, crawford } = tableOf(game).options ?? {};
  const inForce: Option[] = [];
  const add = (name: string, meaning: string) => inForce.push({ name, meaning });
  if (matchLength) add(`Match to ${matchLength}`, "The first to that many points wins.");
  else if (cube) add("Money game", "One game, worth as many points as the cube shows.");
  else if (gammons) add("Gammons count", "One game, worth one, two or three points.");
  else add("Plain game", "One game, worth one point however it ends.");
  if (jacoby) add("Jacoby rule", JACOBY);
  if (beavers) add("Beavers", BEAVERS);
  if (crawford && cube) add("Crawford rule", CRAWFORD);
  return inForce;
}

export function notices(game: Game): string[] {
  const { options, cube, crawfordGame } = tableOf(game);
  if (game.result) {
    const spared = options?.jacoby && cube?.value === 1 && game.result.winType > WinType.SINGLE;
    return spared ? [`Jacoby rule: the win is worth one point. ${JACOBY}`] : [];
  }
  if (crawfordGame && cube) return [`This is the Crawford game. ${CRAWFORD}`];
  return options?.beavers && cube?.offered ? [`Beavers are allowed. ${BEAVERS}`] : [];
}

export function describeOffer(game: Game, names: Names): string {
  const { resignation, cube, onRoll } = tableOf(game);
  if (!resignation) return `${names[onRoll]} doubles to ${2 * (cube?.value ?? 1)}`;
  const size = WinType[resignation.winType].toLowerCase().replace("single", "single game");
  return `${names[resignation.player]} offers to resign a ${size}`;
}

export function describeChances(game: Game, candidate: Candidate): string | undefined {
  if (!tableOf(game).options?.gammons || candidate.move?.kind === MoveKind.DROP) return undefined;
  const chance = (player: number) => percent(candidate.gammonProbabilities[player]);
  return `gammons ${chance(game.player)} for, ${chance(1 - game.player)} against`;
}

export function describePlay({ facts }: Candidate): string | undefined {
  if (!facts?.contact) return undefined;
  const { pointsMade, pointsGivenUp, blots, shots } = facts;
  return [
    pointsMade.length > 0 && `Makes ${pointsMade.join(", ")}.`,
    pointsGivenUp.length > 0 && `Gives up ${pointsGivenUp.join(", ")}.`,
    blots.length > 0 ? `Blots on ${blots.join(", ")}: ${shots} of 36 rolls hit.` : "No blots.",
  ]
    .filter(Boolean)
    .join(" ");
}
