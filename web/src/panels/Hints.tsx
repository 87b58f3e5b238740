import { type CubeAnalysis, MoveKind } from "@rollwright/client";
import { capitalise, percent, signed } from "../play/words";
import type { PanelProps } from "./Panels";

export function Hints({ session, coach }: PanelProps) {
  const hints = coach.hints.value;
  const chosen = coach.suggestion.value;
  const { player, table } = session.game.value;
  const gammonsCount = table.case === "backgammon" && table.value.options?.gammons;
  if (hints === undefined) {
    return (
      <p class="empty">
        Press Hint on your turn to see the best moves and your chances after each.
      </p>
    );
  }
  if (hints === "thinking") return <p class="empty">Thinking…</p>;

  const play = () => {
    if (!chosen) return;
    coach.backToTurn();
    session.play({ case: "move", value: chosen });
  };
  return (
    <>
      <ol class="hints rows" aria-label="Hints">
        {hints.candidates.map(({ move, winProbabilities, gammonProbabilities, equity }) => (
          <li key={move?.notation}>
            <button
              type="button"
              aria-pressed={move?.notation === chosen?.notation}
              onClick={() => {
                coach.backToTurn();
                coach.suggestion.value = move;
              }}
            >
              <span class="notation">{move?.notation}</span>
              <b>{percent(winProbabilities[player])} to win</b>
              <progress value={winProbabilities[player]} aria-hidden="true" />
              {equity !== undefined && (
                <span class="muted">
                  Equity {signed(equity)}
                  {gammonsCount && describeGammons(gammonProbabilities, player)}
                </span>
              )}
            </button>
          </li>
        ))}
      </ol>
      <div class="footer">
        {hints.cube && <CubeEquities cube={hints.cube} />}
        <button type="button" class="primary" disabled={!session.legal.value} onClick={play}>
          {chosen?.kind === MoveKind.PLAY
            ? `Play ${chosen.notation}`
            : capitalise(chosen?.notation ?? "")}
        </button>
      </div>
    </>
  );
}

function describeGammons(chances: readonly number[], player: number): string {
  return `, gammons ${percent(chances[player])} for and ${percent(chances[1 - player])} against`;
}

function CubeEquities({ cube }: { cube: CubeAnalysis }) {
  const rows = [
    ["No double", cube.noDouble],
    ["Double, take", cube.doubleTake],
    ["Double, drop", cube.doublePass],
  ] as const;
  return (
    <table>
      <caption>Your equity</caption>
      <tbody>
        {rows.map(([action, equity]) => (
          <tr key={action}>
            <th scope="row">{action}</th>
            <td>{signed(equity)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
