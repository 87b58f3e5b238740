import { type DiceProof, MoveKind } from "@rollwright/client";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fast } from "../play/pace";

import { describeDice, describeResult } from "../play/words";
import { Badge } from "../screens/Players";
import type { PanelProps } from "./Panels";

export function Moves({ session, coach }: PanelProps) {
  const game = session.game.value;
  const shown = coach.flashback.value?.game.state;
  const entries = session.history.value.entries.filter(
    ({ move }) => move.kind !== MoveKind.ROLL && move.kind !== MoveKind.NEXT,
  );
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo(0, list.current.scrollHeight), [entries.length]);

  return (
    <>
      <ol ref={list} class="moves rows" aria-label="Moves">
        {entries.map((entry, index) => (
          <Fragment key={index}>
            <li>
              <button
                type="button"
                aria-pressed={entry.before === shown}
                onClick={() => coach.lookBack(entry)}
              >
                <span class="muted count">{index + 1}</span>
                <Badge game={game} player={entry.move.player ?? 0} />
                <span class="roll">{describeDice(entry.move.dice)}</span>
                <span class="notation">{entry.move.notation}</span>
              </button>
            </li>
            {entry.result && <li class="result">{describeResult(session, entry.result)}</li>}
          </Fragment>
        ))}
      </ol>
      <div class="footer">
        {game.diceProof && <Proof proof={game.diceProof} />}
        <TypedMove session={session} coach={coach} />
        <div class="line">
          <label class="check">
            <input
              type="checkbox"
              checked={fast.value}
              onChange={(event) => {
                fast.value = event.currentTarget.checked;
              }}
            />
            Fast play
          </label>
          <button type="button" disabled={entries.length === 0} onClick={() => coach.saveRecord()}>
            Save record
          </button>
        </div>
        <code class="position muted" title="This position as text">
          {(coach.flashback.value?.game ?? game).position}
        </code>
      </div>
    </>
  );
}

function TypedMove({ session, coach }: PanelProps) {
  const input = useRef<HTMLInputElement>(null);
  const { state, table } = session.game.value;
  // The text stays after a refusal, to be corrected.
  useLayoutEffect(() => input.current?.form?.reset(), [state]);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    coach.backToTurn();
    session.play({ case: "notation", value: input.current?.value ?? "" });
  };
  return (
    <form class="line" onSubmit={submit}>
      <input
        ref={input}
        aria-label="Type a move"
        placeholder={`Type a move: ${table.case === "tandem" ? "c1-g5" : "24/18 13/11"}`}
        required
        autocomplete="off"
        autocapitalize="none"
        spellcheck={false}
      />
      <button type="submit" disabled={!session.legal.value}>
        Play
      </button>
    </form>
  );
}

function Proof({ proof }: { proof: DiceProof }) {
  return (
    <details class="proof" open={!proof.entropy || Boolean(proof.secret)}>
      <summary>Check the dice</summary>
      <dl>
        <dt>The server's commitment</dt>
        <dd>
          <code>{proof.commitment}</code>
        </dd>
        <dt>Your words</dt>
        <dd>{proof.entropy ? <code>{proof.entropy}</code> : "Sent with the first roll"}</dd>
        <dt>The server's secret</dt>
        <dd>{proof.secret ? <code>{proof.secret}</code> : "Revealed at the end"}</dd>
      </dl>
      <p class="muted">
        Note the commitment before you roll. At the end, save the record and run{" "}
        <code>rollwright check-dice</code> on it.
      </p>
    </details>
  );
}
