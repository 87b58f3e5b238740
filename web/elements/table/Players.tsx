import type { Clock, Game } from "@rollwright/client";
import { useEffect, useState } from "preact/hooks";
import { useSay } from "../board/context";
import { viewOf } from "../games";
import type { Seat } from "../play/seats";
import type { Stopwatch } from "../play/stopwatch";
import { minutesAndSeconds } from "../text";
import type { Names } from "../words/say";

const TICK_MS = 200;
const LOW_MS = 20_000;

export interface PlayersProps {
  seats: readonly Seat[];
  names: Names;
  clock: Clock | undefined;
  stopwatch: Stopwatch;
}

/** Who plays which pieces, whose turn it is, how they stand, and by what rules. */
export function Players({ game, seats, names, clock, stopwatch }: PlayersProps & { game: Game }) {
  const say = useSay();
  const { Badge, Standing, terms } = viewOf(game);
  return (
    <div class="heading" part="players">
      <ul class="players" aria-label={say("players")}>
        {seats.map(({ ai }, player) => (
          <li key={player} aria-current={!game.result && game.player === player}>
            <Badge game={game} player={player} />
            <div>
              <p class="name">
                <bdi>{names[player]}</bdi>
                {(ai?.level ?? ai?.pr) && (
                  <small>{say(ai?.level ? "level" : "pr", { ...ai })}</small>
                )}
              </p>
              <Standing game={game} player={player} />
              {clock && <Time clock={clock} stopwatch={stopwatch} player={player} />}
            </div>
          </li>
        ))}
      </ul>
      <p class="terms muted">
        <span>
          {terms(game)
            .map((term) => say(...term))
            .join(" · ")}
        </span>
        <slot name="terms" />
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
  const say = useSay();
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
      {delay > 0 && <small> {say("delay", { seconds: Math.ceil(delay / 1000) })}</small>}
    </p>
  );
}
