import { type Game, type Move, MoveKind, Phase } from "@rollwright/client";
import { useState } from "preact/hooks";
import { playOf } from "../backgammon/BackgammonBoard";
import { nextSteps } from "../backgammon/turn";
import { Die } from "../board/Die";
import type { Tab } from "../panels/Panels";
import type { Coach, Flashback } from "../play/coach";
import { needsEntropy, type Session } from "../play/session";
import { capitalise, describeDeed, describeTurn } from "../play/words";

interface Props {
  session: Session;
  coach: Coach;
  last: Move | undefined;
  onTab(tab: Tab): void;
}

/** The line that says what is going on, and a button for everything that is not done on the board. */
export function Controls(props: Props) {
  const { session, coach, last } = props;
  const flashback = coach.flashback.value;
  const game = flashback?.game ?? session.game.value;
  const graph = session.legal.value?.stepGraph;
  const complete = graph !== undefined && nextSteps(graph, session.steps.value).length === 0;
  const suggestion = coach.suggestion.value;

  let [headline, detail] = [describeTurn(session, complete), ""];
  if (flashback) [headline, detail] = describeFlashback(session, flashback);
  else if (suggestion) detail = `Hint: ${suggestion.notation}`;
  else if (last && last.kind !== MoveKind.NEXT) detail = describeDeed(session, last);
  else if (game.phase === Phase.MOVE && !session.waiting)
    detail = "Pick a piece with a ring, then where it goes";

  return (
    <div class="controls">
      {game.table.case === "tandem" && (
        <svg class="lone-die" viewBox="-28 -28 56 56" aria-hidden="true">
          {game.dice.map((value) => (
            <Die key={game.turn} value={value} />
          ))}
        </svg>
      )}
      <div class="status" role="status">
        <p class="headline">{headline}</p>
        {session.refusal.value ? (
          <p class="refusal">{session.refusal.value}</p>
        ) : (
          <p class="muted">{detail}</p>
        )}
      </div>
      {flashback ? (
        <div class="actions">
          <Button primary label="Back to the game" onClick={() => coach.show(undefined)} />
        </div>
      ) : needsEntropy(game) ? (
        <FirstRoll session={session} />
      ) : (
        <Actions key={game.state} {...props} complete={complete} />
      )}
    </div>
  );
}

function describeFlashback(session: Session, { played, best }: Flashback): [string, string] {
  const arrows = best?.kind === MoveKind.PLAY ? " (solid arrows)" : "";
  return [
    describeDeed(session, played),
    best ? `Best was ${best.notation}${arrows}` : "An earlier position",
  ];
}

const LEADING = [MoveKind.ROLL, MoveKind.TAKE, MoveKind.ACCEPT, MoveKind.NEXT];

function Actions({ session, coach, onTab, complete }: Props & { complete: boolean }) {
  const [resigning, setResigning] = useState(false);
  const game = session.game.value;
  const legal = session.legal.value;
  const deciding = legal !== undefined && !game.result;
  const watching = session.seats.every((_, player) => !session.isPerson(player));

  if (resigning) {
    return (
      <div class="actions">
        {resignations(game).map((value) => (
          <Button
            key={value}
            label={capitalise(value)}
            onClick={() => session.play({ case: "notation", value })}
          />
        ))}
        <Button primary label="Play on" onClick={() => setResigning(false)} />
      </div>
    );
  }

  const hint = () => {
    coach.hint();
    onTab("Hints");
  };
  const review = () => {
    coach.startReview();
    onTab("Review");
  };
  const paused = session.paused.value;
  const words = legal?.moves.filter((move) => move.kind !== MoveKind.PLAY) ?? [];
  const over = game.phase === Phase.OVER;
  const recorded = over && session.history.value.entries.length > 0;
  return (
    <div class="actions">
      <div class="turn">
        {words.map((move) => (
          <Button
            key={move.kind}
            primary={game.forced || LEADING.includes(move.kind)}
            label={move.kind === MoveKind.NEXT ? "Next game" : capitalise(move.notation)}
            onClick={() => session.play({ case: "move", value: move })}
          />
        ))}
        {game.table.case === "backgammon" && words.length === 0 && !over && !watching && (
          <Button
            primary={complete}
            label="Done"
            disabled={!complete}
            onClick={() => session.play(playOf(session.steps.value))}
          />
        )}
        {watching && !game.result && (
          <Button
            primary
            label={paused ? "Continue" : "Pause"}
            onClick={() => (paused ? session.resume() : session.pause())}
          />
        )}
        {recorded && <Button primary label="Review" onClick={review} />}
      </div>
      {!watching && (
        <Button label="Undo" disabled={!session.canUndo} onClick={() => session.undo()} />
      )}
      {!watching && !over && (
        <>
          <Button label="Hint" disabled={!deciding} onClick={hint} />
          <Button label="Resign" disabled={!deciding} onClick={() => setResigning(true)} />
        </>
      )}
      {recorded && <Button label="Save record" onClick={() => coach.saveRecord()} />}
    </div>
  );
}

function resignations({ table }: Game): string[] {
  if (table.case !== "backgammon") return ["resign"];
  const sizes = table.value.options?.gammons ? ["single", "gammon", "backgammon"] : ["single"];
  return sizes.map((size) => `resign ${size}`);
}

/** The server is committed to its secret by now, so words chosen here are beyond its control. */
function FirstRoll({ session }: { session: Session }) {
  const [entropy, setEntropy] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join(""));
  const roll = (event: SubmitEvent) => {
    event.preventDefault();
    session.play({ case: "notation", value: "roll" }, entropy);
  };
  return (
    <form class="actions" onSubmit={roll}>
      <input
        aria-label="Your words for the dice"
        required
        value={entropy}
        onInput={(event) => setEntropy(event.currentTarget.value)}
      />
      <button type="submit" class="primary" disabled={!session.legal.value}>
        Roll
      </button>
    </form>
  );
}

interface ButtonProps {
  label: string;
  primary?: boolean;
  disabled?: boolean;
  onClick(): void;
}

function Button({ label, primary, ...rest }: ButtonProps) {
  return (
    <button type="button" class={primary ? "primary" : undefined} {...rest}>
      {label}
    </button>
  );
}
