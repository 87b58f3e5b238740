import { BackgammonVariant, type Game, WinType } from "@rollwright/client";
import type { Key, Names, Say } from "../../words/say";
import type { Term } from "../view";
import { tableOf } from "./table";

function keyOf(variant: BackgammonVariant): Key {
  return `variant.${BackgammonVariant[variant]}` as Key;
}

export function terms(game: Game): Term[] {
  const { options, playing } = tableOf(game);
  const { matchLength, cube, gammons, jacoby, beavers, crawford, variant } = options ?? {};
  const inForce = [...new Set([variant ?? playing, playing])]
    .filter((each) => each > BackgammonVariant.STANDARD)
    .map((each): Term => [keyOf(each)]);
  if (matchLength) inForce.push(["term.match", { length: matchLength }]);
  else inForce.push([cube ? "term.money" : gammons ? "term.gammons" : "term.plain"]);
  if (jacoby) inForce.push(["term.jacoby"]);
  if (beavers) inForce.push(["term.beavers"]);
  if (crawford && cube) inForce.push(["term.crawford"]);
  return inForce;
}

export function notices(say: Say, _: Names, game: Game): string[] {
  const { options, cube, crawfordGame, playing } = tableOf(game);
  if (game.result) {
    const spared = options?.jacoby && cube?.value === 1 && game.result.winType > WinType.SINGLE;
    return spared ? [say("jacobyWin")] : [];
  }
  if (options?.variant === BackgammonVariant.TAVLI && game.turn < 2) {
    return [say("tavliGame", { variant: say(keyOf(playing)) })];
  }
  if (crawfordGame && cube) return [say("crawfordGame")];
  return options?.beavers && cube?.offered ? [say("mayBeaver")] : [];
}

export function describeOffer(say: Say, names: Names, game: Game): string {
  const { resignation, cube, onRoll } = tableOf(game);
  if (!resignation) return say("doubles", { name: names[onRoll], value: 2 * (cube?.value ?? 1) });
  return say(`offers.${WinType[resignation.winType]}` as Key, { name: names[resignation.player] });
}
