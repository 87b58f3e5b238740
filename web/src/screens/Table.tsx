import { MoveKind } from "@rollwright/client";
import { nameOfGame, viewOf } from "../games";
import type { BoardProps } from "../games/view";
import { Panels } from "../panels/Panels";
import type { OpenGame } from "../play/opening";
import { Controls } from "./Controls";
import { useFocusRescue } from "./focus";
import { Players } from "./Players";
import { useSteppingKeys } from "./Stepper";

export function Table({ session, viewer }: OpenGame) {
  const { playable } = viewer;
  const game = playable.game.value;
  const { Board } = viewOf(game);
  const stage = useFocusRescue<HTMLElement>('.spot[tabindex="0"], .actions .primary');
  useSteppingKeys(viewer);

  const entry = viewer.listed.value?.entry;
  const chosen = viewer.analyst.value.chosen.value;
  const best = chosen?.move ?? viewer.reviewer.verdictOf(entry)?.best?.move;
  const arrows: BoardProps["arrows"][number][] = [];
  if (entry && entry.move.notation !== best?.notation)
    arrows.push({ move: entry.move, tone: "played" });
  if (best) arrows.push({ move: best, tone: "best" });

  const live = playable === session;
  const last = live
    ? session.entries.value.findLast(({ move }) => move.kind !== MoveKind.ROLL)?.move
    : undefined;
  const near = session.isPerson(1) && !session.isPerson(0) ? 1 : 0;
  const aiIsMoving = live && !session.isPerson(game.player) && !session.paused.value;

  return (
    <main class={`table for-${nameOfGame(game)}`}>
      <section ref={stage} class="stage" aria-label="Game" data-waiting={playable.waiting}>
        <Players session={session} viewer={viewer} />
        <Board
          playable={playable}
          names={session.names}
          near={near}
          reader={aiIsMoving ? near : game.player}
          last={last}
          arrows={arrows}
        />
        <Controls session={session} viewer={viewer} last={last} />
      </section>
      <Panels session={session} viewer={viewer} />
    </main>
  );
}
