import { type Candidate, Grade } from "@rollwright/client";
import { required } from "../required";
import { isRefusal } from "../server/problems";
import type { Server } from "../server/server";
import { type Entry, isJudged } from "./history";

export interface Judgement {
  played: Candidate;
  best: Candidate;
}

export function isMistake(judged: { grade: Grade } | undefined): boolean {
  return judged !== undefined && judged.grade > Grade.GOOD;
}

/** The AI's view of a move, if it was a choice and the API key allows analysis. */
export async function judge(
  server: Server,
  { before, move }: Entry,
  signal: AbortSignal,
  wanted = () => true,
): Promise<Judgement | undefined> {
  if (before.forced || !isJudged(move)) return undefined;
  const request = { state: before.state, moves: [move.notation], maxCandidates: 1, explain: true };
  const analysis = await server
    .callAi(
      // Asked at each retry, so that switching the tutor off gets past an AI that is down.
      async ({ ai }, o) =>
        wanted() ? ai.analysePosition({ ...request, level: server.judgingLevel }, o) : undefined,
      signal,
    )
    .catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
  if (!analysis) return undefined;
  const { candidates, named } = analysis;
  return { played: required(candidates[named[0] ?? 0]), best: required(candidates[0]) };
}
