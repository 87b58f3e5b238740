// Where things are on the board. A place is a hole's number: 25 y + x.
import type { Hole } from "@rollwright/client";
import type { Point } from "../../board/motion";

export const HOLES = 25;
export const SPACING = 28;
export const MARGIN = 46;
export const SIZE = 2 * MARGIN + (HOLES - 1) * SPACING;

export function placeOf(hole: Hole | undefined): number {
  return hole ? HOLES * hole.y + hole.x : -1;
}

export function holeOf(place: number): Point {
  return { x: place % HOLES, y: Math.floor(place / HOLES) };
}

export function columnName(x: number): string {
  return String.fromCharCode(97 + x);
}

export function nameOf(place: number): string {
  const { x, y } = holeOf(place);
  return `${columnName(x)}${y + 1}`;
}

export function centreOf(place: number): Point {
  const { x, y } = holeOf(place);
  return { x: MARGIN + SPACING * x, y: SIZE - MARGIN - SPACING * y };
}

export function holeAt(point: Point): number | undefined {
  const x = Math.round((point.x - MARGIN) / SPACING);
  const y = Math.round((SIZE - MARGIN - point.y) / SPACING);
  return Math.min(x, y) >= 0 && Math.max(x, y) < HOLES ? HOLES * y + x : undefined;
}
