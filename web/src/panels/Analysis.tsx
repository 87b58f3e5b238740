import {
  type Candidate,
  type CubeAnalysis,
  type Game,
  Grade,
  MoveKind,
  Phase,
} from "@rollwright/client";
import { useEffect } from "preact/hooks";
import { viewOf } from "../games";
import type { OpenGame } from "../play/opening";
import { needsEntropy } from "../play/session";
import { CUBE_ACTIONS, describeAmount } from "../play/words";
import { Button } from "../screens/Button";
import { reveal } from "../screens/focus";
import type { Analyst } from "../study/analyst";
import { STEPPING_MS } from "../study/listedPosition";
import { capitalise, percent, signed } from "../text";
import { MoveInput } from "./MoveInput";
import { usePressedInView } from "./scrolling";

export function Analysis({ session, viewer }: OpenGame) {
  const { playable } = viewer;
  const game = playable.game.value;
  const analyst = viewer.analyst.value;
  const figures = analyst.figures.value;
  const chosen = analyst.chosen.value?.move;
  const played = viewer.listed.value?.entry?.move;
  const live = playable === session;
  // In a game that is being played, nobody is shown the answer without asking for it.
  const automatic = !game.result && (!live || session.studying);
  useEffect(() => {
    const idle = !analyst.figures.value && !analyst.thinking.value;
    if (automatic && idle) analyst.analyse(undefined, STEPPING_MS);
  }, [analyst, automatic]);
  const list = usePressedInView(chosen?.notation);

  if (game.result) return <p class="empty">The game is over. Step back to analyse a position.</p>;
  const play = () => {
    session.setSteps([]);
    session.play(chosen && { case: "move", value: chosen });
    reveal(".board");
  };
  return (
    <>
      <div ref={list} aria-busy={analyst.thinking.value}>
        {!figures && (
          <p class="empty">
            {analyst.thinking.value || automatic
              ? "Thinking…"
              : "Press Hint on your turn to see the best moves and your chances after each."}
          </p>
        )}
        {figures?.cube && <Cube cube={figures.cube} name={session.names[game.player]} />}
        <ol class="candidates rows" aria-label="Candidates">
          {figures?.candidates.map((candidate) => (
            <li key={candidate.move?.notation}>
              <button
                type="button"
                aria-pressed={candidate.move?.notation === chosen?.notation}
                onClick={() => {
                  playable.setSteps([]);
                  analyst.chosen.value = candidate;
                  reveal(".board");
                }}
              >
                <Figures
                  game={game}
                  candidate={candidate}
                  played={candidate.move?.notation === played?.notation}
                />
                {candidate === analyst.chosen.value && (
                  <span class="muted">{viewOf(game).describePlay?.(candidate)}</span>
                )}
              </button>
            </li>
          ))}
        </ol>
      </div>
      <div class="footer">
        {game.phase === Phase.MOVE && !analyst.rollout.value?.running && (
          <MoveInput
            game={game}
            label="How bad is"
            action="Judge"
            disabled={live && session.waiting}
            onMove={(choice) => {
              viewer.analyse(choice);
              reveal(".board");
            }}
          />
        )}
        {figures && <Progress analyst={analyst} />}
        {figures && (
          <div class="line even">
            <Rollouts analyst={analyst} />
            {live && chosen && !(session.studying && chosen.kind === MoveKind.ROLL) && (
              <Button
                primary
                label={chosen.kind === MoveKind.PLAY ? "Play it" : capitalise(chosen.notation)}
                disabled={!session.legal.value || needsEntropy(game)}
                onClick={play}
              />
            )}
          </div>
        )}
      </div>
    </>
  );
}

function Figures({
  game,
  candidate,
  played,
}: {
  game: Game;
  candidate: Candidate;
  played: boolean;
}) {
  const { move, equity, loss, grade, standardError, winProbabilities } = candidate;
  const margin =
    standardError === undefined ? "" : ` ± ${describeAmount(standardError, candidate)}`;
  const wins = `${percent(winProbabilities[game.player])} to win`;
  const word = Grade[grade].toLowerCase();
  return (
    <>
      <span class="notation">
        {move?.notation} {played && <span class="tag">played</span>}
      </span>
      {loss > 0 && (
        <span class={`grade ${word}`}>
          {grade > Grade.GOOD && word} −{describeAmount(loss, candidate)}
        </span>
      )}
      <b>{(equity === undefined ? wins : signed(equity)) + margin}</b>
      {equity !== undefined && (
        <span class="muted">
          {[wins, viewOf(game).describeChances?.(game, candidate)].filter(Boolean).join(", ")}
        </span>
      )}
    </>
  );
}

function Cube({ cube, name }: { cube: CubeAnalysis; name: string | undefined }) {
  const rows = [
    ["No double", cube.noDouble, cube.noDoubleStandardError],
    ["Double, take", cube.doubleTake, cube.doubleTakeStandardError],
    ["Double, beaver", cube.doubleBeaver],
    ["Double, drop", cube.doublePass],
  ] as const;
  return (
    <table class="cube-action">
      <caption>
        <b>{CUBE_ACTIONS[cube.properAction]}</b> Equity for {name}
      </caption>
      <tbody>
        {rows.map(
          ([action, equity, error]) =>
            equity !== undefined && (
              <tr key={action}>
                <th scope="row">{action}</th>
                <td>
                  {signed(equity)}
                  {error !== undefined && ` ± ${error.toFixed(3)}`}
                </td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}

function Progress({ analyst }: { analyst: Analyst }) {
  if (!analyst.rollout.value) return null;
  const { running, trials, totalTrials } = analyst.rollout.value;
  const state = running ? "Rolling out" : trials < totalTrials ? "Stopped" : "Rolled out";
  return (
    <p class="rollout muted">
      {state}: {trials} of {totalTrials} trials. ± is one standard error.
      {running && <progress aria-label="Rollout" value={trials} max={totalTrials} />}
    </p>
  );
}

function Rollouts({ analyst }: { analyst: Analyst }) {
  const running = analyst.rollout.value?.running;
  return (
    <Button
      label={running ? "Stop" : "Roll out"}
      onClick={() => (running ? analyst.stop() : analyst.rollOut())}
    />
  );
}
