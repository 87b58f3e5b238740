import { Grade, type PlayerSummary, type Verdict } from "@rollwright/client";
import type { Session } from "../play/session";
import { capitalise, describeMove, signed } from "../play/words";
import { Badge } from "../screens/Players";
import { required } from "../server/task";
import type { PanelProps } from "./Panels";

export function Review({ session, coach }: PanelProps) {
  const review = coach.review.value;
  const mistakes = review?.verdicts.filter((verdict) => verdict.grade > Grade.GOOD) ?? [];
  const idle = !review || review.summary !== undefined;
  return (
    <>
      <div class="review">
        {!review && (
          <p class="empty">
            The AI judges every decision so far, and shows where each player went wrong.
          </p>
        )}
        {review && <Chances session={session} verdicts={review.verdicts} total={review.total} />}
        {review?.summary && <Summary session={session} players={review.summary.players} />}
        {review?.summary && mistakes.length === 0 && <p class="empty">No mistakes.</p>}
        <ol class="rows" aria-label="Mistakes">
          {mistakes.map((verdict, index) => {
            const game = required(verdict.game);
            const [played, best] = [required(verdict.played?.move), required(verdict.best?.move)];
            return (
              <li key={index}>
                <button
                  type="button"
                  aria-pressed={coach.flashback.value?.game === game}
                  onClick={() => coach.show({ game, played, best })}
                >
                  <Badge game={game} player={verdict.player} />
                  <span class="notation">
                    {describeMove(played)}
                    <small class="muted">Best: {best.notation}</small>
                  </span>
                  <span class={`grade ${Grade[verdict.grade].toLowerCase()}`}>
                    {capitalise(Grade[verdict.grade])}
                    <small class="muted">{signed(-verdict.loss)}</small>
                  </span>
                </button>
              </li>
            );
          })}
        </ol>
      </div>
      <div class="footer">
        {idle ? (
          <button
            type="button"
            disabled={session.history.value.entries.length === 0}
            onClick={() => coach.startReview()}
          >
            {review ? "Review again" : "Review the moves"}
          </button>
        ) : (
          <progress aria-label="Reviewed" value={review.verdicts.length} max={review.total || 1} />
        )}
      </div>
    </>
  );
}

const COLUMNS: [string, (player: PlayerSummary) => string | number][] = [
  ["Loss per decision", (player) => player.errorRate.toFixed(4)],
  ["Doubtful", (player) => player.doubtful],
  ["Errors", (player) => player.errors],
  ["Blunders", (player) => player.blunders],
  ["Luck", (player) => signed(player.luck)],
];

function Summary({ session, players }: { session: Session; players: PlayerSummary[] }) {
  return (
    <table aria-label="Summary">
      <thead>
        <tr>
          <td />
          {COLUMNS.map(([label]) => (
            <th key={label} scope="col">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {players.map((summary, player) => (
          <tr key={player}>
            <th scope="row" title={session.name(player)}>
              <Badge game={session.game.value} player={player} />
            </th>
            {COLUMNS.map(([label, value]) => (
              <td key={label}>{value(summary)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const [WIDTH, HEIGHT] = [320, 72];

/** Win chances after each decision, stacked from the first player at the bottom. */
function Chances({
  session,
  verdicts,
  total,
}: {
  session: Session;
  verdicts: readonly Verdict[];
  total: number;
}) {
  const x = (index: number) => (WIDTH * index) / Math.max(1, total - 1);
  const area = (player: number) => {
    const edge = verdicts.map(({ played }, index) => {
      const chance = played?.winProbabilities.slice(0, player + 1).reduce((a, b) => a + b, 0) ?? 0;
      return `L${x(index)} ${HEIGHT * (1 - chance)}`;
    });
    return `M0 ${HEIGHT}${edge.join("")}V${HEIGHT}z`;
  };
  const players = session.seats.map((_, player) => player);
  return (
    <figure class="chances">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        {players.toReversed().map((player) => (
          <path key={player} class={`share-${player}`} d={area(player)} />
        ))}
        <path class="half" d={`M0 ${HEIGHT / 2}H${WIDTH}`} />
      </svg>
      <figcaption>
        Win chances, from the bottom: {players.map((player) => session.name(player)).join(", ")}.
      </figcaption>
    </figure>
  );
}
