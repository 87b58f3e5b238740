import { Grade } from "@rollwright/client";
import type { Viewer } from "../../elements/study/viewer";
import { namesIn } from "../words";

const [WIDTH, HEIGHT] = [360, 84];

/** Win chances after each move, stacked from the first player at the bottom. A click goes there. */
export function Chances({ viewer }: { viewer: Viewer }) {
  const { stops } = viewer;
  const names = namesIn(viewer);
  const x = (index: number) => (WIDTH * index) / Math.max(1, stops.length - 1);
  const points = stops.flatMap((entry, index) => {
    const verdict = viewer.reviewer.verdictOf(entry);
    return verdict
      ? [{ at: x(index), verdict, chances: verdict.played?.winProbabilities ?? [] }]
      : [];
  });
  const y = (chances: number[], player: number) =>
    HEIGHT * (1 - chances.slice(0, player + 1).reduce((sum, chance) => sum + chance, 0));
  const area = (player: number) =>
    `M0 ${HEIGHT}${points.map(({ at, chances }) => `L${at} ${y(chances, player)}`).join("")}V${HEIGHT}z`;
  const ends = stops.flatMap(({ after }, index) =>
    after.result && index + 1 < stops.length ? [`M${x(index + 0.5)} 0V${HEIGHT}`] : [],
  );
  const shown = viewer.entry;
  const goTo = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    viewer.show(stops[Math.round(((clientX - left) / width) * (stops.length - 1))]);
  };
  const players = [...names.keys()];
  return (
    <figure class="chances">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true" onPointerUp={goTo}>
        {players.toReversed().map((player) => (
          <path key={player} class={`share-${player}`} d={area(player)} />
        ))}
        <path class="half" d={`M0 ${HEIGHT / 2}H${WIDTH}${ends.join("")}`} />
        {points.map(
          ({ at, verdict, chances }) =>
            verdict.grade > Grade.DOUBTFUL && (
              <circle
                key={at}
                class={Grade[verdict.grade].toLowerCase()}
                cx={at}
                cy={y(chances, 0)}
                r={2.5}
              />
            ),
        )}
        {shown && <path class="cursor" d={`M${x(stops.indexOf(shown))} 0V${HEIGHT}`} />}
      </svg>
      <figcaption>
        Win chances:
        {players.map((player) => (
          <span key={player}>
            <svg viewBox="0 0 1 1" aria-hidden="true">
              <path class={`share-${player}`} d="M0 0h1v1H0z" />
            </svg>
            <bdi>{names[player]}</bdi>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
