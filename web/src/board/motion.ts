import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Point {
  x: number;
  y: number;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const GLIDE_MS = 340;

/** Where to draw a piece that belongs at `goal`. It glides there, unless it is `held` in a drag. */
export function useGlide(goal: Point, held = false): Point {
  const { x, y } = goal;
  const now = useRef(goal);
  const [, redraw] = useState(goal);
  if (held || reducedMotion.matches) now.current = goal;

  useLayoutEffect(() => {
    const from = now.current;
    if (from.x === x && from.y === y) return;
    const started = performance.now();
    let frame = requestAnimationFrame(function draw() {
      const left = Math.max(0, 1 - (performance.now() - started) / GLIDE_MS) ** 3;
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

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
