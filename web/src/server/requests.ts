import type { Game, Rollwright } from "@rollwright/client";

export type NewGame = Parameters<Rollwright["engine"]["newGame"]>[0];
export type ApplyMove = Parameters<Rollwright["engine"]["applyMove"]>[0];
export type Choice = ApplyMove["choice"];

/** A move sent only to see what the server says of it. That changes nothing: it stores nothing. */
export function dryRun({ state, clock }: Game, choice: Choice): ApplyMove {
  return { state, choice, elapsedMs: clock && 0 };
}
