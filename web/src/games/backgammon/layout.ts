// Where things are on the board. A side is "near" if its home board is at the bottom of the screen.
import type { Point } from "../../board/motion";
import { BAR, OFF } from "./turn";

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
export function pointAt(point: number, near: boolean): { x: number; top: boolean } {
  const column = point > 12 ? point - 13 : 12 - point;
  const x = LEFT + POINT_WIDTH * (column + (column < 6 ? 0.5 : 1.5));
  return { x, top: point > 12 === near };
}

/** The centre of checker `index` in a stack of `count`. Tall stacks overlap. */
export function checkerAt(place: number, index: number, count: number, near: boolean): Point {
  const stacked = (room: number) => index * 2 * RADIUS * Math.min(1, (room - 1) / (count - 1 || 1));
  const down = near ? 1 : -1;
  if (place === BAR) return { x: BAR_X, y: MIDDLE - down * (70 + stacked(3)) };
  if (place === OFF) {
    return { x: TRAY + TRAY_WIDTH / 2, y: (near ? BOTTOM : TOP) - down * (12 + 17.5 * index) };
  }
  const { x, top } = pointAt(place, near);
  const depth = RADIUS + 2 + stacked(5);
  return { x, y: top ? TOP + depth : BOTTOM - depth };
}

/** The place under a pointer. Each point owns its whole column, up to the middle. */
export function placeAt({ x, y }: Point, near: boolean): number | undefined {
  if (x < 0 || x > WIDTH || y < 0 || y > HEIGHT) return undefined;
  if (x > TRAY - EDGE / 2) return OFF;
  if (Math.abs(x - BAR_X) <= POINT_WIDTH / 2) return BAR;
  const columns = Math.floor((x - LEFT) / POINT_WIDTH) - (x > BAR_X ? 1 : 0);
  const column = Math.min(11, Math.max(0, columns));
  return y < MIDDLE === near ? 13 + column : 12 - column;
}
