import { type Candidate, type Game, Grade, type Move, MoveKind } from "@rollwright/client";
import { percent } from "../../elements/text";
import { describeAmount, labelOf, nameMove } from "../../elements/words/describe";
import { pagesOf } from "../games";
import { say, signed } from "../words";

interface Props {
  game: Game;
  candidates: readonly Candidate[];
  chosen: Candidate | undefined;
  played: Move | undefined;
  onPick(candidate: Candidate): void;
}

/** Moves and their figures. The best one stays in sight while the list scrolls. */
export function Candidates({ game, candidates, chosen, played, onPick }: Props) {
  return (
    <ol class="candidates rows" aria-label="Candidates">
      {candidates.map((candidate, index) => (
        <li key={candidate.move?.notation} class={index === 0 ? "sticky" : undefined}>
          <button
            type="button"
            aria-pressed={candidate === chosen}
            onClick={() => onPick(candidate)}
          >
            <Figures
              game={game}
              candidate={candidate}
              played={candidate.move?.notation === played?.notation}
            />
          </button>
        </li>
      ))}
    </ol>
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
  const { move, equity, loss, grade, standardError, winProbabilities, trials } = candidate;
  const margin =
    standardError === undefined ? "" : ` ± ${describeAmount(standardError, candidate)}`;
  const wins = `${percent(winProbabilities[game.player])} to win`;
  const word = Grade[grade].toLowerCase();
  const chances =
    equity === undefined ? [] : [wins, pagesOf(game).describeChances?.(game, candidate)];
  const details = [...chances, trials > 0 && `${trials} trials`].filter(Boolean).join(", ");
  const justRolls = move?.kind === MoveKind.ROLL && game.forced;
  return (
    <>
      <span class="notation">
        {justRolls ? labelOf(say, move) : nameMove(say, move)}{" "}
        {played && <span class="tag">played</span>}
      </span>
      {loss > 0 && (
        <span class={`grade ${word}`}>
          {grade > Grade.GOOD && word} −{describeAmount(loss, candidate)}
        </span>
      )}
      <b>{(equity === undefined ? wins : signed(equity)) + margin}</b>
      {details && <span class="muted">{details}</span>}
    </>
  );
}
