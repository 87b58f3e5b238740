import { type Move, MoveKind, Phase } from "@rollwright/client";
import { useState } from "preact/hooks";
import { viewOf } from "../games";
import type { Entry } from "../play/history";
import type { OpenGame } from "../play/opening";
import type { Held, Session } from "../play/session";
import { describeDeed } from "../play/words";
import { capitalise } from "../text";
import { Button } from "./Button";
import { reveal } from "./focus";
import { ChosenRoll } from "./Rolling";

const LEADING = [MoveKind.ROLL, MoveKind.TAKE, MoveKind.ACCEPT, MoveKind.NEXT];

/** The buttons under the game in play. */
export function Actions({ session, viewer }: OpenGame) {
  const [asking, ask] = useState<"resign" | "take back">();
  const game = session.game.value;
  const { stepping, resignations } = viewOf(game);
  const legal = session.legal.value;
  const steps = session.steps.value;
  const paused = session.paused.value;
  const decision = session.waiting || paused ? undefined : session.lastDecision;
  const playOn = <Button primary label="Play on" onClick={() => ask(undefined)} />;

  if (session.held.value)
    return <Warned session={session} viewer={viewer} held={session.held.value} />;
  if (asking === "resign") {
    return (
      <div class="actions">
        {resignations(game).map((value) => (
          <Button
            key={value}
            label={value === "forfeit" ? "Forfeit the match" : capitalise(value)}
            onClick={() => session.play({ case: "notation", value })}
          />
        ))}
        {playOn}
      </div>
    );
  }
  if (asking === "take back" && decision) {
    return (
      <div class="actions">
        <p class="question" role="alert">
          {describeDeed(session.names, decision.move)}. Take that back
          {reopensGame(session, decision)
            ? ", and reopen the game that ended?"
            : ", and all since?"}
        </p>
        <Button label="Take back" onClick={() => session.takeBack(decision)} />
        {playOn}
      </div>
    );
  }

  const people = session.seats.filter((_, player) => session.isPerson(player)).length;
  const undo = () => {
    if (steps.length > 0) session.setSteps(steps.slice(0, -1));
    else if (!decision) return;
    else if (!session.studying && (people > 1 || reopensGame(session, decision))) ask("take back");
    else session.takeBack(decision);
  };
  const review = () => {
    viewer.review();
    reveal(".panels");
  };
  const play = session.wholePlay;
  const words = legal?.moves.filter((move) => move.kind !== MoveKind.PLAY) ?? [];
  const over = game.phase === Phase.OVER;
  const recorded = over && session.entries.value.length > 0;
  const deciding = legal !== undefined && !game.result;
  return (
    <div class="actions">
      <div class="turn">
        {words.map((move) => (
          <MoveButton key={move.kind} session={session} move={move} />
        ))}
        {stepping && words.length === 0 && !over && !paused && people > 0 && (
          <Button
            primary={Boolean(play)}
            label="Done"
            disabled={!play}
            onClick={() => session.play(play)}
          />
        )}
        {paused && <Button primary label="Continue" onClick={() => session.resume()} />}
        {recorded && <Button primary label="Review" onClick={review} />}
      </div>
      {people > 0 && (
        <Button
          label="Undo"
          repeats={steps.length > 0}
          disabled={!decision && !(legal && steps.length > 0)}
          onClick={undo}
        />
      )}
      {(people === 0 || game.clock) && !paused && !game.result && (
        <Button primary={people === 0} label="Pause" onClick={() => session.pause()} />
      )}
      {!over && (people > 0 || paused) && (
        <Button
          repeats
          label="Hint"
          disabled={!deciding && !paused}
          onClick={() => viewer.analyse(play)}
        />
      )}
      {!over && people > 0 && !session.studying && (
        <Button label="Resign" disabled={!deciding} onClick={() => ask("resign")} />
      )}
      {recorded && <Button label="Save record" onClick={() => viewer.saveRecord()} />}
    </div>
  );
}

function reopensGame({ entries }: Session, decision: Entry): boolean {
  return entries.value.slice(entries.value.indexOf(decision)).some(({ after }) => after.result);
}

function MoveButton({ session, move }: { session: Session; move: Move }) {
  if (move.kind === MoveKind.ROLL && session.studying) return <ChosenRoll session={session} />;
  return (
    <Button
      primary={session.game.value.forced || LEADING.includes(move.kind)}
      label={move.kind === MoveKind.NEXT ? "Next game" : capitalise(move.notation)}
      onClick={() => session.play({ case: "move", value: move })}
    />
  );
}

function Warned({ session, viewer, held }: OpenGame & { held: Held }) {
  const compare = () => viewer.analyse({ case: "notation", value: held.move.notation });
  return (
    <div class="actions">
      <div class="turn">
        <Button primary label="Try again" onClick={() => session.setSteps([])} />
      </div>
      <Button label="Show me why" onClick={compare} />
      <Button label="Play it anyway" onClick={held.confirm} />
    </div>
  );
}
