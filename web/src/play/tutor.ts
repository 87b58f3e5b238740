import { Grade, MoveKind } from "@rollwright/client";
import { viewOf } from "../games";
import { callAi } from "../server/connection";
import type { Entry } from "./history";
import { tutor } from "./preferences";
import { describeLoss } from "./words";

const UNJUDGED = [MoveKind.RESIGN, MoveKind.FORFEIT, MoveKind.TIMEOUT];

/** Why a person might not want the move that the server has just made for them on a copy. */
export async function warningOf(
  { before, move, after }: Entry,
  signal: AbortSignal,
): Promise<string | undefined> {
  const warning = viewOf(before).warning?.(before, after);
  if (warning || before.forced || UNJUDGED.includes(move.kind)) return warning;
  const request = { state: before.state, moves: [move.notation], maxCandidates: 1 };
  // Checked at each retry, so that switching the tutor off gets past an AI that is down.
  const analysis = await callAi(
    async ({ ai }, o) => (tutor.value ? ai.analysePosition(request, o) : undefined),
    signal,
  );
  const played = analysis?.candidates[analysis.named[0] ?? 0];
  if (!played || played.grade <= Grade.GOOD) return undefined;
  return `The tutor calls it ${describeLoss(played)}.`;
}
