import {
  type BackgammonTable,
  BackgammonVariant,
  create,
  type Game,
  type Move,
  MoveKind,
  MoveSchema,
  type Step,
} from "@rollwright/client";

export const OFF = 0;
export const BAR = 25;

export function tableOf({ table }: Game): BackgammonTable {
  if (table.case !== "backgammon") throw new Error("Not a game of backgammon");
  return table.value;
}

/** One of the games in which no win is worth three points. */
export function isTablesGame({ playing }: BackgammonTable): boolean {
  return playing >= BackgammonVariant.PORTES;
}

/** A point in the other player's numbering. */
export function opposite(point: number, { sameDirection }: BackgammonTable): number {
  return sameDirection ? ((point + 11) % 24) + 1 : 25 - point;
}

export function stepsOf(move: Move | undefined): Step[] {
  return move?.structure.case === "backgammon" ? move.structure.value.steps : [];
}

export function playOf(steps: readonly Pick<Step, "fromPoint" | "toPoint">[]): Move {
  const name = (place: number) => ({ [OFF]: "off", [BAR]: "bar" })[place] ?? place;
  return create(MoveSchema, {
    kind: MoveKind.PLAY,
    notation: steps.map((step) => `${name(step.fromPoint)}/${name(step.toPoint)}`).join(" "),
    structure: { case: "backgammon", value: { steps: [...steps] } },
  });
}
