import {
  BAR_X,
  BOTTOM,
  HALF_WIDTH,
  HEIGHT,
  LEFT,
  POINT_HEIGHT,
  POINT_WIDTH,
  pointAt,
  RIGHT,
  TOP,
  TRAY,
  TRAY_WIDTH,
  WIDTH,
} from "./layout";

const POINTS = Array.from({ length: 24 }, (_, index) => index + 1);
const TRAY_HEIGHT = 272;

/** The empty board. */
export function Felt({ numberOf }: { numberOf(point: number): number }) {
  return (
    <g>
      <rect class="frame" width={WIDTH} height={HEIGHT} rx={16} />
      <path class="hinge" d={`M${BAR_X} 0V${HEIGHT}`} />
      {[LEFT, RIGHT].map((x) => (
        <rect key={x} class="felt" x={x} y={TOP} width={HALF_WIDTH} height={BOTTOM - TOP} />
      ))}
      {[TOP, BOTTOM - TRAY_HEIGHT].map((y) => (
        <rect key={y} class="tray" x={TRAY} y={y} width={TRAY_WIDTH} height={TRAY_HEIGHT} rx={4} />
      ))}
      {POINTS.map((point) => {
        const { x, top } = pointAt(point);
        const [base, height] = top ? [TOP, POINT_HEIGHT] : [BOTTOM, -POINT_HEIGHT];
        const half = POINT_WIDTH / 2 - 1;
        return (
          <g key={point}>
            <path
              class={point % 2 ? "point odd" : "point even"}
              d={`M${x - half} ${base}l${half} ${height}l${half} ${-height}z`}
            />
            <text class="number" x={x} y={top ? TOP / 2 : BOTTOM + TOP / 2}>
              {numberOf(point)}
            </text>
          </g>
        );
      })}
    </g>
  );
}
