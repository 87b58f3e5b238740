import {
  type Candidate,
  CubeAction,
  Ending,
  type Game,
  Grade,
  type Move,
  MoveKind,
  Phase,
  WinType,
} from "@rollwright/client";
import { viewOf } from "../games";
import { percent } from "../text";
import type { Names, Say } from "./say";

export function describeDice(dice: readonly number[]): string {
  return dice.toSorted((a, b) => b - a).join("-");
}

export function describeRoll(say: Say, { dice }: Game): string {
  return dice.length === 1 ? say("oneDie", { die: dice[0] }) : describeDice(dice);
}

/** What a move's button says. */
export function labelOf(say: Say, { kind, notation, structure }: Move): string {
  const key = `move.${MoveKind[kind]}`;
  const size = structure.case === "resignation" && WinType[structure.value.winType];
  return (
    say.first([`${key}.${size}`, key]) ??
    notation.replace(/bar|off/g, (word) => say(word as "bar" | "off"))
  );
}

/** A move as a decision, where to roll is not to double. */
export function nameMove(say: Say, move: Move | undefined): string {
  return move?.kind === MoveKind.ROLL ? say("noDouble") : move ? labelOf(say, move) : "";
}

export function describeMove(say: Say, names: Names, move: Move): string {
  const kind = move.structure.case === "resignation" ? "OFFER" : MoveKind[move.kind];
  const name = names[move.player ?? 0];
  const facts = { name, move: labelOf(say, move), dice: describeDice(move.dice) };
  return say.first([`did.${kind}`], facts) ?? "";
}

export function describeResult(say: Say, names: Names, { result, phase }: Game): string {
  if (!result) return "";
  const { winner, winType, points, ending, matchWinner } = result;
  const inMatch = phase === Phase.GAME_OVER || matchWinner !== undefined;
  const name = names[winner ?? 0];
  // The server names a gammon even where it does not count.
  const large = points > 1 ? say.first([`wins.${WinType[winType]}`], { name }) : undefined;
  let text =
    winner === undefined ? say("draw") : (large ?? say(inMatch ? "winsGame" : "wins", { name }));
  text = say.first([`ending.${Ending[ending]}`], { result: text }) ?? text;
  if (points > 1) text = say("withPoints", { result: text, points });
  return matchWinner === undefined ? text : say("withMatch", { result: text });
}

/** Who must do what. */
export function describeTurn(say: Say, names: Names, game: Game): string {
  const name = names[game.player];
  if (game.result) return describeResult(say, names, game);
  if (game.phase === Phase.RESPOND) return viewOf(game).describeOffer?.(say, names, game) ?? "";
  if (game.phase === Phase.ROLL) return say("toRoll", { name });
  return say("toPlay", { name, dice: describeRoll(say, game) });
}

/** A game that has no equity measures in win chances. */
export function describeAmount(amount: number, { equity }: Candidate): string {
  return equity === undefined ? percent(amount) : amount.toFixed(3);
}

export function describeCubeAction(say: Say, action: CubeAction): string {
  return say.first([`cube.${CubeAction[action]}`]) ?? "";
}

export function describeReasons(say: Say, { reasons }: Candidate): string {
  return reasons
    .map(({ code, facts, text }) => say.first([`reason.${code}`], facts) ?? text)
    .join(" ");
}

/** How good a move is, the best move if that is given and is another, and the AI's reasons. */
export function describeJudged(say: Say, judged: Candidate, best?: Candidate): string {
  const grade = say.first([`grade.${Grade[judged.grade]}`]);
  const facts = {
    move: nameMove(say, judged.move),
    grade,
    loss: describeAmount(judged.loss, judged),
  };
  const behind = judged.loss > 0;
  return [
    say(!behind ? "isBest" : grade ? "isGraded" : "isBehind", facts),
    behind && best && say("best", { move: nameMove(say, best.move) }),
    describeReasons(say, judged),
  ]
    .filter(Boolean)
    .join(" ");
}
