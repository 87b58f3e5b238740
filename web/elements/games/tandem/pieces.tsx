import { Colour } from "@rollwright/client";
import { along, distance, type Point, translate } from "../../board/motion";

export const PEG_RADIUS = 11.5;
const BAND_RADIUS = 7.5;

export function colourName(colour: Colour): string {
  return Colour[colour].toLowerCase();
}

/** How far a colour's way to its finish line is turned from "up", in degrees. */
export function heading(colour: Colour): number {
  return 90 * (colour - Colour.SOUTH);
}

/** A peg shows its colour three ways: by hue, by shape, and by an arrow to its finish line. */
export function Peg({ colour, at, frozen }: { colour: Colour; at: Point; frozen?: boolean }) {
  const round = colour === Colour.SOUTH || colour === Colour.NORTH;
  const radius = round ? PEG_RADIUS : PEG_RADIUS - 1;
  const head = { x: -radius, width: 2 * radius, height: 2 * radius, rx: round ? radius : 4 };
  return (
    <g class={`peg ${colourName(colour)}`} transform={translate(at)}>
      <rect class="shadow" y={2.5 - radius} {...head} />
      <rect class="head" y={-radius} {...head} />
      {frozen ? (
        <path class="tick" d="M-5 .5l3.5 4l6.5 -8.5" />
      ) : (
        <path
          class="pointer"
          d="M0 -6.5l5.5 10.5l-5.5 -2.5l-5.5 2.5z"
          transform={`rotate(${heading(colour)})`}
        />
      )}
    </g>
  );
}

interface BandProps {
  colour: Colour;
  from: Point;
  to: Point;
  kind?: "frozen" | "ghost";
}

/** A rubber band, looped round two holes. */
export function Band({ colour, from, to, kind }: BandProps) {
  return (
    <rect
      class={`band ${colourName(colour)} ${kind ?? ""}`}
      transform={along(from, to)}
      x={-BAND_RADIUS}
      y={-BAND_RADIUS}
      width={distance(from, to) + 2 * BAND_RADIUS}
      height={2 * BAND_RADIUS}
      rx={BAND_RADIUS}
    />
  );
}

export function FenceShape({
  colour,
  from,
  to,
  frozen,
}: Omit<BandProps, "kind"> & { frozen?: boolean }) {
  return (
    <g class="fence">
      <Band colour={colour} from={from} to={to} kind={frozen ? "frozen" : undefined} />
      <Peg colour={colour} at={from} frozen={frozen} />
      <Peg colour={colour} at={to} frozen={frozen} />
    </g>
  );
}

/** A grid of holes as one path, whose round line caps are the holes. */
export function Holes({ xs, ys }: { xs: number[]; ys: number[] }) {
  return <path class="holes" d={xs.flatMap((x) => ys.map((y) => `M${x} ${y}h0`)).join("")} />;
}
