import type { BackgammonTable, Step } from "@rollwright/client";
import type { Point } from "../../board/motion";
import { required } from "../../required";
import * as layout from "./layout";
import { BAR, OFF, opposite } from "./table";

/** Where the checkers stand part-way through a turn. Places are in their owner's numbering. */
export class Stacks {
  /** Each player's 26 counts. */
  readonly sides: number[][];
  readonly mover: number;

  constructor(
    private readonly table: BackgammonTable,
    steps: readonly Step[],
    private readonly nearPlayer: number,
  ) {
    const mover = table.onRoll;
    this.mover = mover;
    this.sides = table.sides.map((side) => [...side.checkers]);
    for (const { fromPoint, toPoint, hit } of steps) {
      this.shift(mover, fromPoint, toPoint);
      if (hit && this.facing(mover, toPoint)) this.shift(1 - mover, opposite(toPoint, table), BAR);
    }
  }

  count(player: number, place: number): number {
    return this.sides[player]?.[place] ?? 0;
  }

  /** How many of the other player's checkers are on the same point. */
  facing(player: number, place: number): number {
    return place % BAR === 0 ? 0 : this.count(1 - player, opposite(place, this.table));
  }

  /** On a shared point, the mover's checker is underneath only if it was when the turn began. */
  isPinned(player: number, place: number): boolean {
    if (!this.count(player, place) || !this.facing(player, place)) return false;
    const moving = player === this.mover;
    const point = moving ? place : opposite(place, this.table);
    return required(this.table.sides[this.mover]).pinned.includes(point) === moving;
  }

  /** The centre of a player's checker `index` on a place, or with their count, of one more. */
  at(player: number, place: number, index: number): Point {
    const near = player === this.nearPlayer;
    const count = this.count(player, place);
    if (place === BAR) return layout.onBar(near, index, count);
    if (place === OFF) return layout.inTray(near, index);
    const under = count > 0 && !this.isPinned(player, place) ? this.facing(player, place) : 0;
    const point = near ? place : opposite(place, this.table);
    return layout.onPoint(point, under + index, under + Math.max(count, index + 1));
  }

  /** The mover's place under a pointer. */
  placeAt(pointer: Point): number | undefined {
    const place = layout.placeAt(pointer);
    const asItIs = place === undefined || place % BAR === 0 || this.mover === this.nearPlayer;
    return asItIs ? place : opposite(place, this.table);
  }

  private shift(player: number, from: number, to: number): void {
    const side = required(this.sides[player]);
    side[from] = this.count(player, from) - 1;
    side[to] = this.count(player, to) + 1;
  }
}
