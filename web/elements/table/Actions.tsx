import { MoveKind, Phase } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useSay } from "../board/context";
import { viewOf } from "../games";
import type { Entry } from "../play/history";
import type { Held, Session } from "../play/session";
import type { Viewer } from "../study/viewer";
import { describeMove } from "../words/describe";
import type { Names } from "../words/say";
import { Button } from "./Button";
import { ChosenRoll } from "./Rolling";
import { buttonMoves, Done, MoveButton } from "./Turn";

interface Props {
  viewer: Viewer;
  names: Names;
  children: ComponentChildren;
}

/** The buttons under the game in play. */
export function Actions({ viewer, names, children }: Props) {
  const say = useSay();
  const { session } = viewer;
  const game = session.game.value;
  const [asking, ask] = useState<"resign" | "take back">();
  const legal = session.legal.value;
  const steps = session.steps.value;
  const paused = session.paused.value;
  const watched = session.onlyWatched;
  const decision = session.waiting && !watched ? undefined : session.lastDecision;
  const playOn = <Button primary label={say("playOn")} onClick={() => ask(undefined)} />;

  if (session.held.value) return <HeldMoveActions viewer={viewer} held={session.held.value} />;
  if (asking === "resign") {
    return (
      <div key={asking} class="actions">
        {viewOf(game)
          .resignations(game)
          .map((move, index) => (
            <MoveButton key={index} playable={session} move={move} />
          ))}
        {playOn}
      </div>
    );
  }
  if (asking === "take back" && decision) {
    const made = describeMove(say, names, decision.move);
    return (
      <div key={asking} class="actions">
        <p role="alert">
          {say(reopensGame(session, decision) ? "askReopen" : "askTakeBack", { move: made })}
        </p>
        <Button label={say("takeBack")} onClick={() => session.takeBack(decision)} />
        {playOn}
      </div>
    );
  }

  const people = session.seats.filter(({ ai }) => !ai).length;
  const stepping = legal !== undefined && steps.length > 0;
  const undo = () => {
    if (stepping) return session.setSteps(steps.slice(0, -1));
    if (!decision) return;
    if (session.studying || (people === 1 && !reopensGame(session, decision))) {
      return session.takeBack(decision);
    }
    // Or the AI's next move would take the question away.
    if (session.waiting) session.pause();
    ask("take back");
  };
  const moves = buttonMoves(session);
  const over = game.phase === Phase.OVER;
  const deciding = legal !== undefined && !game.result;
  return (
    <div class="actions">
      <div class="turn">
        {moves.map((move) =>
          move.kind === MoveKind.ROLL && session.studying ? (
            <ChosenRoll key={move.kind} session={session} />
          ) : (
            <MoveButton key={move.kind} playable={session} move={move} />
          ),
        )}
        {moves.length === 0 && !over && !paused && !watched && <Done playable={session} />}
        {paused && !over && (
          <Button primary label={say("continue")} onClick={() => session.resume()} />
        )}
        {children}
      </div>
      {people > 0 && (
        <Button
          part="undo"
          label={say("undo")}
          again={stepping}
          disabled={!decision && !stepping}
          onClick={undo}
        />
      )}
      {(watched || game.clock) && !paused && !game.result && (
        <Button primary={watched} label={say("pause")} onClick={() => session.pause()} />
      )}
      {!over && (!watched || paused) && (
        <Button
          again
          part="hint"
          label={say("hint")}
          disabled={!deciding && !paused}
          onClick={() => viewer.analyse(session.wholePlay)}
        />
      )}
      {!over && !watched && !session.studying && (
        <Button
          part="resign"
          label={say("move.RESIGN")}
          disabled={!deciding}
          onClick={() => ask("resign")}
        />
      )}
      <slot name="actions" />
    </div>
  );
}

function reopensGame({ entries }: Session, decision: Entry): boolean {
  return entries.value.slice(entries.value.indexOf(decision)).some(({ after }) => after.result);
}

function HeldMoveActions({ viewer, held }: { viewer: Viewer; held: Held }) {
  const say = useSay();
  return (
    <div class="actions">
      <div class="turn">
        <Button primary label={say("tryAgain")} onClick={() => viewer.session.setSteps([])} />
      </div>
      <Button label={say("showWhy")} onClick={() => viewer.analyse(held.move)} />
      <Button label={say("playAnyway")} onClick={held.confirm} />
    </div>
  );
}
