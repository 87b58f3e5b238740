import type { BackgammonTable, Game, Move, Step } from "@rollwright/client";
import type { Choice } from "../../server/requests";

export function tableOf({ table }: Game): BackgammonTable {
  if (table.case !== "backgammon") throw new Error("Not a game of backgammon");
  return table.value;
}

export function stepsOf(move: Move | undefined): Step[] {
  return move?.structure.case === "backgammon" ? move.structure.value.steps : [];
}

export function playOf(steps: readonly Pick<Step, "fromPoint" | "toPoint">[]): Choice {
  const play = { steps: [...steps] };
  return { case: "move", value: { structure: { case: "backgammon", value: play } } };
}
