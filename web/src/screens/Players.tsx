import type { Clock } from "@rollwright/client";
import { useEffect, useState } from "preact/hooks";
import { viewOf } from "../games";
import type { OpenGame } from "../play/opening";
import type { Stopwatch } from "../play/stopwatch";
import { minutesAndSeconds } from "../text";
import { reveal } from "./focus";

const TICK_MS = 200;
const LOW_MS = 20_000;

/** Who plays which pieces, whose turn it is, how they stand, and by what rules. */
export function Players({ session, viewer }: OpenGame) {
  const game = viewer.playable.game.value;
  const { Badge, Standing, options } = viewOf(game);
  // The clocks of the game in play run on while an earlier position is shown.
  const { clock } = viewer.file ? game : session.game.value;
  const showRules = () => {
    viewer.tab.value = "Rules";
    reveal(".panels");
  };
  return (
    <div class="heading">
      <ul class="players" aria-label="Players">
        {session.seats.map(({ name, level }, player) => (
          <li key={player} aria-current={!game.result && game.player === player}>
            <Badge game={game} player={player} />
            <div>
              <p class="name">
                <bdi>{name}</bdi>
                {level !== undefined && <small>level {level}</small>}
              </p>
              <Standing game={game} player={player} />
              {clock && <Time clock={clock} stopwatch={session.stopwatch} player={player} />}
            </div>
          </li>
        ))}
      </ul>
      <p class="terms muted">
        <span>
          {options(game)
            .map(({ name }) => name)
            .join(" · ")}
        </span>
        <button type="button" onClick={showRules}>
          How to play
        </button>
      </p>
    </div>
  );
}

function Time({
  clock,
  stopwatch,
  player,
}: {
  clock: Clock;
  stopwatch: Stopwatch;
  player: number;
}) {
  const running = clock.running === player;
  const [, redraw] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => redraw(stopwatch.elapsedMs), TICK_MS);
    return () => clearInterval(timer);
  }, [running, stopwatch]);

  const delay = running ? clock.delayLeftMs - stopwatch.elapsedMs : 0;
  const left = Math.max(0, (clock.remainingMs[player] ?? 0) + Math.min(0, delay));
  return (
    <p class={left < LOW_MS ? "time low" : "time"} role="timer">
      {minutesAndSeconds(left)}
      {delay > 0 && <small> +{Math.ceil(delay / 1000)} s</small>}
    </p>
  );
}
