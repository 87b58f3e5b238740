import { type Candidate, type CubeAnalysis, MoveKind, Phase } from "@rollwright/client";
import { useLayoutEffect, useState } from "preact/hooks";
import { needsEntropy } from "../../elements/play/session";
import type { Analyst } from "../../elements/study/analyst";
import { STEPPING_MS } from "../../elements/study/listedPosition";
import type { Viewer } from "../../elements/study/viewer";
import { Button } from "../../elements/table/Button";
import { usePressedInView } from "../../elements/table/scrolling";
import { describeCubeAction, labelOf } from "../../elements/words/describe";
import { trialsOf } from "../study/pooling";
import { goalOf, rollOut, running, stopRollout } from "../study/rollout";
import { namesIn, say, signed } from "../words";
import { Candidates } from "./Candidates";
import { MoveInput } from "./MoveInput";
import { reveal } from "./tabs";

export function Analysis({ viewer }: { viewer: Viewer }) {
  const { session, playable, analyst, played } = viewer;
  const game = playable.game.value;
  const figures = analyst.figures.value;
  const thinking = analyst.thinking.value;
  const live = playable === session;
  // In a game that is being played, nobody is shown the answer without asking for it.
  const automatic = !game.result && (!live || session.studying);
  useLayoutEffect(() => {
    const known = played ? analyst.candidateOf(played.notation) : analyst.best;
    if (automatic && !known && !analyst.thinking.value) analyst.analyse(undefined, STEPPING_MS);
  }, [analyst, automatic, played]);
  const list = usePressedInView(analyst.chosen?.move?.notation);
  // A move that was only held back or judged is not offered: the best is, or a row that is picked.
  const [picked, setPicked] = useState<Candidate>();

  if (game.result) return <p class="empty">The game is over. Step back to analyse a position.</p>;
  const offered = (picked === analyst.chosen ? picked : analyst.best)?.move;
  const pick = (candidate: Candidate) => {
    playable.setSteps([]);
    analyst.compared.value = candidate.move?.notation;
    setPicked(candidate);
    reveal(".table");
  };
  return (
    <>
      <div ref={list} aria-busy={thinking}>
        {!figures && (
          <p class="empty">
            {thinking ? (
              "Thinking…"
            ) : automatic ? (
              <Button label="Analyse this position" onClick={() => analyst.analyse()} />
            ) : (
              "Press Hint on your turn to see the best moves and your chances after each."
            )}
          </p>
        )}
        {figures?.cube && <Cube cube={figures.cube} name={namesIn(viewer)[game.player]} />}
        <Candidates
          game={game}
          candidates={figures?.candidates ?? []}
          chosen={analyst.chosen}
          played={played}
          onPick={pick}
        />
      </div>
      <div class="footer">
        {game.phase === Phase.MOVE && (
          <MoveInput
            game={game}
            label="How bad is"
            action="Judge"
            disabled={live && session.waiting}
            onMove={(move) => {
              viewer.analyse(move);
              reveal(".table");
            }}
          />
        )}
        <Progress analyst={analyst} />
        {figures && (
          <div class="line even">
            {running.value?.analyst === analyst ? (
              <Button label="Stop" onClick={stopRollout} />
            ) : (
              <Button
                label={analyst.rolledOut.value ? "Roll out more" : "Roll out"}
                onClick={() => rollOut(viewer)}
              />
            )}
            {live && offered && !(session.studying && offered.kind === MoveKind.ROLL) && (
              <Button
                primary
                label={`${offered.kind === MoveKind.PLAY ? "Play " : ""}${labelOf(say, offered)}`}
                disabled={!session.legal.value || needsEntropy(game)}
                onClick={() => {
                  session.setSteps([]);
                  session.play(offered);
                  reveal(".table");
                }}
              />
            )}
          </div>
        )}
      </div>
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
        <b>{describeCubeAction(say, cube.properAction)}</b> Equity for {name}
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
  const trials = trialsOf(analyst.rolledOut.value);
  const goal = running.value?.analyst === analyst ? running.value.goal : undefined;
  if (!goal && !trials) return null;
  const state = goal ? "Rolling out" : trials < goalOf(trials) ? "Stopped" : "Rolled out";
  return (
    <p class="rollout muted">
      {state}: {trials} of {goal ?? goalOf(trials)} trials. ± is one standard error.
      {goal && <progress aria-label="Rollout" value={trials} max={goal} />}
    </p>
  );
}
