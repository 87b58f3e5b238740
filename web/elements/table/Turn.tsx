// A person's turn, in words and buttons, wherever its legal moves come from.
import { type Move, MoveKind, Phase } from "@rollwright/client";
import { useSay } from "../board/context";
import { viewOf } from "../games";
import type { Playable } from "../play/playable";
import { describeMove, describeRoll, describeTurn, labelOf } from "../words/describe";
import type { Names, Say } from "../words/say";
import { Button } from "./Button";

const LEADING = [MoveKind.ROLL, MoveKind.TAKE, MoveKind.ACCEPT, MoveKind.NEXT];

/** The legal moves that are not made on the board. */
export function buttonMoves({ legal }: Playable): Move[] {
  return legal.value?.moves.filter((move) => move.kind !== MoveKind.PLAY) ?? [];
}

export function MoveButton({ playable, move }: { playable: Playable; move: Move }) {
  const only = playable.game.value.forced && move.kind === MoveKind.PASS;
  return (
    <Button
      primary={only || LEADING.includes(move.kind)}
      label={labelOf(useSay(), move)}
      onClick={() => playable.play(move)}
    />
  );
}

/** Ends a turn that is made a step at a time. */
export function Done({ playable }: { playable: Playable }) {
  const say = useSay();
  const play = playable.wholePlay;
  if (!viewOf(playable.game.value).stepping) return null;
  return (
    <Button
      primary={Boolean(play)}
      label={say("done")}
      disabled={!play}
      onClick={() => play && playable.play(play)}
    />
  );
}

export function UndoStep({ playable }: { playable: Playable }) {
  const undo = () => playable.setSteps(playable.steps.value.slice(0, -1));
  return <Button again part="undo" label={useSay()("undo")} onClick={undo} />;
}

export function hasPlays({ legal }: Playable): boolean {
  const { stepGraph, moves = [] } = legal.value ?? {};
  return Boolean(stepGraph) || moves.some(({ kind }) => kind === MoveKind.PLAY);
}

export function describeTask(say: Say, names: Names, playable: Playable): string {
  const game = playable.game.value;
  if (playable.wholePlay) return say("pressDone");
  const stuck =
    game.phase === Phase.MOVE && game.forced && buttonMoves(playable)[0]?.kind === MoveKind.PASS;
  if (!stuck) return describeTurn(say, names, game);
  return say("cannotPlay", { name: names[game.player], dice: describeRoll(say, game) });
}

export function describeLast(
  say: Say,
  names: Names,
  playable: Playable,
  last: Move | undefined,
): string {
  if (last && last.kind !== MoveKind.NEXT && last.kind !== MoveKind.ROLL)
    return describeMove(say, names, last);
  return hasPlays(playable) && !playable.wholePlay ? say("howToMove") : "";
}
