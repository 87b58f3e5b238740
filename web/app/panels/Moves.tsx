import type { Signal } from "@preact/signals";
import { type DiceProof, Grade, type Move } from "@rollwright/client";
import { Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { viewOf } from "../../elements/games";
import { isMistake } from "../../elements/play/tutor";
import type { Viewer } from "../../elements/study/viewer";
import { usePressedInView } from "../../elements/table/scrolling";
import { describeDice, describeResult, nameMove } from "../../elements/words/describe";
import { fast, tutor } from "../preferences";
import { saveRecord } from "../saving";
import { namesIn, say } from "../words";
import { MoveInput } from "./MoveInput";
import { reveal } from "./tabs";

export function Moves({ viewer }: { viewer: Viewer }) {
  const { session, stops, file, entry: shown } = viewer;
  const game = session.game.value;
  const first = session.entries.value[0]?.before ?? game;
  const { Badge } = viewOf(game);
  const joined = !file && (first.turn > 0 || Boolean(first.diceProof?.entropy));

  const list = usePressedInView(shown);
  // After a paint: until the element has drawn its slots, the list has no height.
  useEffect(() => {
    if (!shown) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [stops.length, shown]);

  const play = (move: Move) => {
    viewer.show(undefined);
    session.setSteps([]);
    session.play(move);
    reveal(".table");
  };
  return (
    <>
      <div ref={list} class="history">
        {joined && (
          <p class="notice">
            This link came without the earlier moves, so the list and the record start here.
            {game.diceProof &&
              " Checking the dice takes them all: use a whole link from Copy link."}
          </p>
        )}
        <ol class="moves rows" aria-label="Moves">
          {stops.map((entry, index) => {
            const verdict = viewer.reviewer.verdictOf(entry);
            const grade = verdict && isMistake(verdict) && Grade[verdict.grade].toLowerCase();
            const mark = file?.illegal.has(entry) ? "illegal" : grade;
            return (
              <Fragment key={index}>
                <li>
                  <button
                    type="button"
                    aria-pressed={entry === shown}
                    onClick={() => {
                      viewer.show(entry);
                      reveal(".table");
                    }}
                  >
                    <span class="muted count">{viewer.places.value.get(entry)?.turn}</span>
                    <Badge game={game} player={entry.move.player ?? 0} />
                    <span class="roll">{describeDice(entry.move.dice)}</span>
                    <span class="notation">{nameMove(say, entry.move)}</span>
                    {mark && <small class={`grade ${mark}`}>{mark}</small>}
                  </button>
                </li>
                {entry.after.result && (
                  <li class="result">{describeResult(say, namesIn(viewer), entry.after)}</li>
                )}
              </Fragment>
            );
          })}
        </ol>
        {game.diceProof && !joined && <Proof proof={game.diceProof} />}
      </div>
      <div class="footer">
        {!file && (
          <>
            <MoveInput
              game={game}
              label="Type a move"
              action="Play"
              disabled={!session.legal.value}
              onMove={play}
            />
            <div class="line">
              <Switch label="Tutor" title="Warns of a mistake before the turn ends" on={tutor} />
              <Switch label="Fast play" title="The AI moves without pauses" on={fast} />
              <button
                type="button"
                disabled={stops.length === 0}
                onClick={() => saveRecord(viewer)}
              >
                Save record
              </button>
            </div>
          </>
        )}
        <code class="position muted" title="This position as text">
          {viewer.playable.game.value.position}
        </code>
      </div>
    </>
  );
}

function Switch({ label, title, on }: { label: string; title: string; on: Signal<boolean> }) {
  return (
    <label class="check" title={title}>
      <input
        type="checkbox"
        checked={on.value}
        onChange={(event) => {
          on.value = event.currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

function Proof({ proof }: { proof: DiceProof }) {
  return (
    <details class="proof">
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
        At the end, save the record and run <code>rollwright check-dice</code> on it.
      </p>
    </details>
  );
}
