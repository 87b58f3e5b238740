import { along, distance, type Point } from "./motion";

export type Tone = "best" | "played";

/** A move drawn on a board: solid for the best one, and dashed for one that was played. */
export function Arrow({ from, to, tone }: { from: Point; to: Point; tone: Tone }) {
  const length = distance(from, to);
  const shaft = `M0 0H${length - 16}`;
  return (
    <g class={`arrow ${tone}`} transform={along(from, to)}>
      <path class="edge" d={shaft} />
      <path class="head" d={`M${length} 0l-20 -11v22z`} />
      <path class="shaft" d={shaft} />
    </g>
  );
}
