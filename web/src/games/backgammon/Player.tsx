import type { PlayerProps } from "../view";
import { tableOf } from "./table";

export function Badge({ player }: PlayerProps) {
  return (
    <svg class="badge" viewBox="-14 -14 28 28" role="img" aria-label={player ? "dark" : "light"}>
      <g class={`checker side-${player}`}>
        <circle class="body" r={12} />
        <circle class="groove" r={7.5} />
      </g>
    </svg>
  );
}

export function Standing({ game, player }: PlayerProps) {
  const { sides, scores, options } = tableOf(game);
  return (
    <>
      <p class="muted">{sides[player]?.pipCount} pips</p>
      {options?.matchLength ? (
        <p class="score" title="Match score">
          {scores[player]}
          <small>/{options.matchLength}</small>
        </p>
      ) : null}
    </>
  );
}
