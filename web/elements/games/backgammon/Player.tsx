import { useSay } from "../../board/context";
import type { PlayerProps } from "../view";
import { tableOf } from "./table";

export function Badge({ player }: PlayerProps) {
  const say = useSay();
  return (
    <svg
      class="badge"
      viewBox="-14 -14 28 28"
      role="img"
      aria-label={say(player ? "dark" : "light")}
    >
      <g class={`checker side-${player}`}>
        <circle class="body" r={12} />
        <circle class="groove" r={7.5} />
      </g>
    </svg>
  );
}

export function Standing({ game, player }: PlayerProps) {
  const say = useSay();
  const { sides, scores, options } = tableOf(game);
  return (
    <>
      <p class="muted">{say("pips", { count: sides[player]?.pipCount })}</p>
      {options?.matchLength ? (
        <p class="score" title={say("matchScore")}>
          {scores[player]}
          <small>/{options.matchLength}</small>
        </p>
      ) : null}
    </>
  );
}
