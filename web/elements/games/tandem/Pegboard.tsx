import type { Colour } from "@rollwright/client";
import { useSay } from "../../board/context";
import { columnName, HOLES, MARGIN, SIZE, SPACING } from "./layout";
import { colourName, Holes, heading } from "./pieces";
import { nameColour } from "./words";

const LINES = Array.from({ length: HOLES }, (_, index) => MARGIN + SPACING * index);
const GRID = LINES.map(
  (at) => `M${at} ${MARGIN}V${SIZE - MARGIN}M${MARGIN} ${at}H${SIZE - MARGIN}`,
);
const RIM = 26;

/** The empty board, with the finish line of each colour in play. */
export function Pegboard({ colours }: { colours: Colour[] }) {
  const say = useSay();
  return (
    <g>
      <rect class="frame" width={SIZE} height={SIZE} rx={16} />
      <rect class="wood" x={RIM} y={RIM} width={SIZE - 2 * RIM} height={SIZE - 2 * RIM} rx={6} />
      <path class="grid" d={GRID.join("")} />
      {colours.map((colour) => (
        <g
          key={colour}
          class={`finish ${colourName(colour)}`}
          transform={`rotate(${heading(colour)} ${SIZE / 2} ${SIZE / 2})`}
        >
          <title>{say("finishLine", { colour: nameColour(say, colour) })}</title>
          <path d={`M${RIM} ${RIM}H${SIZE - RIM}l-34 34H${RIM + 34}z`} />
        </g>
      ))}
      <Holes xs={LINES} ys={LINES} />
      {LINES.map((at, index) => (
        <g key={at} class={index % 2 ? "number minor" : "number"}>
          <text x={at} y={SIZE - RIM / 2}>
            {columnName(index)}
          </text>
          <text x={at} y={RIM / 2}>
            {columnName(index)}
          </text>
          <text x={RIM / 2} y={SIZE - at}>
            {index + 1}
          </text>
          <text x={SIZE - RIM / 2} y={SIZE - at}>
            {index + 1}
          </text>
        </g>
      ))}
    </g>
  );
}
