import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePace } from "./context";

export interface Point {
  x: number;
  y: number;
}

const GLIDE_MS = 340;

/** Where to draw a piece that belongs at `goal`. It glides there, unless it is `held` in a drag. */
export function useGlide(goal: Point, held = false): Point {
  const { x, y } = goal;
  const now = useRef(goal);
  const [, redraw] = useState(goal);
  const glideMs = GLIDE_MS * usePace();
  if (held || glideMs === 0) now.current = goal;

  useLayoutEffect(() => {
    const from = now.current;
    if (from.x === x && from.y === y) return;
    const started = performance.now();
    let frame = requestAnimationFrame(function draw() {
      const left = Math.max(0, 1 - (performance.now() - started) / glideMs) ** 3;
      now.current = { x: x + (from.x - x) * left, y: y + (from.y - y) * left };
      redraw(now.current);
      if (left > 0) frame = requestAnimationFrame(draw);
    });
    return () => cancelAnimationFrame(frame);
  }, [x, y]);

  return now.current;
}

export function translate({ x, y }: Point): string {
  return `translate(${x} ${y})`;
}

/** Puts the origin on `from`, with the x axis pointing at `to`. */
export function along(from: Point, to: Point): string {
  return `${translate(from)} rotate(${(Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI})`;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
