import { MoveKind } from "@rollwright/client";
import { useState } from "preact/hooks";
import { BackgammonBoard } from "../backgammon/BackgammonBoard";
import type { BoardProps } from "../board/view";
import { Panels, type Tab } from "../panels/Panels";
import type { Coach } from "../play/coach";
import type { Session } from "../play/session";
import { TandemBoard } from "../tandem/TandemBoard";
import { Controls } from "./Controls";
import { useFocusRescue } from "./focus";
import { Players } from "./Players";

export function Table({ session, coach }: { session: Session; coach: Coach }) {
  const flashback = coach.flashback.value;
  const game = flashback?.game ?? session.game.value;
  const { table } = game;
  // Few have played Tandem before, so a new game of it opens with the rules.
  const [tab, setTab] = useState<Tab>(table.case === "tandem" && game.turn < 2 ? "Rules" : "Moves");
  const stage = useFocusRescue<HTMLElement>('.spot[tabindex="0"], .actions .primary');

  const { played, best } = flashback ?? { played: undefined, best: coach.suggestion.value };
  const arrows: BoardProps<unknown>["arrows"] = [];
  if (played && played.notation !== best?.notation) arrows.push({ move: played, tone: "played" });
  if (best) arrows.push({ move: best, tone: "best" });

  const last = flashback
    ? undefined
    : session.history.value.entries.findLast(({ move }) => move.kind !== MoveKind.ROLL)?.move;
  const board = { session, game, live: !flashback, last, arrows };

  return (
    <main class={`table for-${table.case}`}>
      <section ref={stage} class="stage" aria-label="Game" data-waiting={session.waiting}>
        <Players session={session} game={game} />
        {table.case === "backgammon" && <BackgammonBoard {...board} table={table.value} />}
        {table.case === "tandem" && <TandemBoard {...board} table={table.value} />}
        <Controls session={session} coach={coach} last={last} onTab={setTab} />
      </section>
      <Panels session={session} coach={coach} tab={tab} onTab={setTab} />
    </main>
  );
}
