import type { Game, Move, TandemTable } from "@rollwright/client";
import { placeOf } from "./layout";

export interface Play {
  move: Move;
  from: number;
  to: number;
  anchor: number;
}

export function tableOf({ table }: Game): TandemTable {
  if (table.case !== "tandem") throw new Error("Not a game of Tandem");
  return table.value;
}

export function playOf(move: Move | undefined): Play | undefined {
  if (move?.structure.case !== "tandem") return undefined;
  const { fromHole, toHole, anchor } = move.structure.value;
  return { move, from: placeOf(fromHole), to: placeOf(toHole), anchor: placeOf(anchor) };
}
