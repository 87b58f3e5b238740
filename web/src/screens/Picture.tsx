import { Colour } from "@rollwright/client";
import { FenceShape, Holes } from "../tandem/pieces";

/** A corner of a game's board, for the menu. */
export function Picture({ kind }: { kind: "backgammon" | "tandem" }) {
  const lines = (count: number) => Array.from({ length: count }, (_, index) => 14 + 28 * index);
  const hole = (x: number, y: number) => ({ x: 14 + 28 * x, y: 14 + 28 * y });
  return (
    <svg class={kind} viewBox="0 0 280 112" aria-hidden="true">
      {kind === "tandem" ? (
        <>
          <rect class="wood" width={280} height={112} />
          <Holes xs={lines(10)} ys={lines(4)} />
          <FenceShape colour={Colour.SOUTH} from={hole(1, 3)} to={hole(1, 0)} />
          <FenceShape colour={Colour.WEST} from={hole(3, 1)} to={hole(7, 1)} />
          <FenceShape colour={Colour.NORTH} from={hole(3, 3)} to={hole(6, 3)} />
          <FenceShape colour={Colour.EAST} from={hole(8, 3)} to={hole(8, 1)} />
        </>
      ) : (
        <>
          <rect class="felt" width={280} height={112} />
          {[3, 0, 0, 2, 0, 1, 0, 2].map((count, point) => (
            <g
              key={point}
              class={`checker side-${Number(point > 3)}`}
              transform={`translate(${17.5 + 35 * point} 112)`}
            >
              <path class={point % 2 ? "point odd" : "point even"} d="M-17 0L0 -104L17 0z" />
              {lines(count).map((y) => (
                <circle key={y} class="body" cy={-y - 1} r={14} />
              ))}
            </g>
          ))}
        </>
      )}
    </svg>
  );
}
