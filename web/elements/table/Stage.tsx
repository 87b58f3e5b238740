import type { Move } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { useSay } from "../board/context";
import { nameOfGame, viewOf } from "../games";
import type { DrawnMove } from "../games/view";
import type { Playable } from "../play/playable";
import { useFallbackFocus } from "./focus";
import { Players, type PlayersProps } from "./Players";

interface Props extends PlayersProps {
  playable: Playable;
  near: number;
  reader: number;
  last: Move | undefined;
  arrows: readonly DrawnMove[];
  headline: string;
  /** The line under it, unless a refusal or the warning takes its place. */
  detail: string;
  warning?: string;
  notices?: readonly string[];
  /** A button for all that is not done on the board. */
  children: ComponentChildren;
  footer?: ComponentChildren;
  onKeyDown?(event: KeyboardEvent): void;
}

/** The board, the players, and the lines that say what is going on. */
export function Stage(props: Props) {
  const { playable, seats, names, clock, stopwatch, near, reader, last, arrows } = props;
  const say = useSay();
  const game = playable.game.value;
  const { Board, Roll, notices } = viewOf(game);
  const stage = useFallbackFocus('.spot[tabindex="0"], .actions .primary');
  const refusal = playable.refusal.value?.(say, names) ?? props.warning;
  return (
    <section
      ref={stage}
      class={`stage for-${nameOfGame(game)}`}
      aria-label={say("game")}
      data-waiting={playable.waiting}
      tabIndex={-1}
      onKeyDown={props.onKeyDown}
    >
      <div class="surface">
        <Board
          game={game}
          legal={playable.legal.value}
          steps={playable.steps.value}
          mover={playable}
          {...{ names, near, reader, last, arrows }}
        />
      </div>
      <div class="side" part="side">
        <Players {...{ game, seats, names, clock, stopwatch }} />
        <div class="controls" part="controls">
          {Roll && <Roll game={game} />}
          <div class="status" role="status">
            <p class="headline">{props.headline}</p>
            <p class={refusal ? "refusal" : "muted"}>{refusal ?? props.detail}</p>
          </div>
          {props.children}
          <div class="notices" aria-live="polite">
            {[...notices(say, names, game), ...(props.notices ?? [])].map((notice) => (
              <p key={notice} class="notice">
                {notice}
              </p>
            ))}
          </div>
        </div>
        {props.footer}
        <slot />
      </div>
    </section>
  );
}
