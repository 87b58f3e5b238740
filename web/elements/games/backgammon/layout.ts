// Where things are on the board. A side is "near" if its home board is at the bottom of the screen,
// and points have the near side's numbers.
import type { Point } from "../../board/motion";
import { BAR, OFF } from "./table";

export const POINT_WIDTH = 60;
export const POINT_HEIGHT = 262;
export const RADIUS = 27;
export const HALF_WIDTH = 6 * POINT_WIDTH;
export const TRAY_WIDTH = 62;
const EDGE = 16;

export const LEFT = EDGE;
export const BAR_X = LEFT + HALF_WIDTH + POINT_WIDTH / 2;
export const RIGHT = LEFT + HALF_WIDTH + POINT_WIDTH;
export const TRAY = RIGHT + HALF_WIDTH + EDGE;
export const WIDTH = TRAY + TRAY_WIDTH + EDGE;
export const TOP = 30;
export const BOTTOM = TOP + 630;
export const MIDDLE = (TOP + BOTTOM) / 2;
export const HEIGHT = BOTTOM + TOP;

/** The column of a point, and whether it hangs from the top edge. */
export function pointAt(point: number): { x: number; top: boolean } {
  const column = point > 12 ? point - 13 : 12 - point;
  const x = LEFT + POINT_WIDTH * (column + (column < 6 ? 0.5 : 1.5));
  return { x, top: point > 12 };
}

/** How far checker `index` is along a stack of `count`, which overlap if there is no room. */
function stacked(index: number, count: number, room: number): number {
  return index * 2 * RADIUS * Math.min(1, (room - 1) / Math.max(1, count - 1));
}

export function onPoint(point: number, index: number, count: number): Point {
  const { x, top } = pointAt(point);
  const depth = RADIUS + 2 + stacked(index, count, 5);
  return { x, y: top ? TOP + depth : BOTTOM - depth };
}

export function onBar(near: boolean, index: number, count: number): Point {
  return { x: BAR_X, y: MIDDLE + (near ? -1 : 1) * (70 + stacked(index, count, 3)) };
}

export function inTray(near: boolean, index: number): Point {
  const depth = 12 + 17.5 * index;
  return { x: TRAY + TRAY_WIDTH / 2, y: near ? BOTTOM - depth : TOP + depth };
}

/** The place under a pointer. Each point owns its whole column, up to the middle. */
export function placeAt({ x, y }: Point): number | undefined {
  if (x < 0 || x > WIDTH || y < 0 || y > HEIGHT) return undefined;
  if (x > TRAY - EDGE / 2) return OFF;
  if (Math.abs(x - BAR_X) <= POINT_WIDTH / 2) return BAR;
  const columns = Math.floor((x - LEFT) / POINT_WIDTH) - (x > BAR_X ? 1 : 0);
  const column = Math.min(11, Math.max(0, columns));
  return y < MIDDLE ? 13 + column : 12 - column;
}
