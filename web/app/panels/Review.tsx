import type { PlayerSummary } from "@rollwright/client";
import { type Entry, isListed } from "../../elements/play/history";
import type { Viewer } from "../../elements/study/viewer";
import { Mistakes } from "../../elements/table/Mistakes";
import { usePressedInView } from "../../elements/table/scrolling";
import { namesIn, say, signed } from "../words";
import { Chances } from "./Chances";
import { reveal } from "./tabs";

export function Review({ viewer }: { viewer: Viewer }) {
  const review = viewer.reviewer.review.value;
  const entries = viewer.session.entries.value;
  const names = namesIn(viewer);
  const list = usePressedInView(viewer.entry);
  const running = review !== undefined && !review.summary;
  // A verdict belongs to its move and goes when that is undone. The sums hold only for them all.
  const stale = review !== undefined && review.entries.at(-1) !== entries.at(-1);
  const summary = stale ? undefined : review?.summary;
  const show = (entry: Entry) => {
    viewer.show(entry);
    reveal(".table");
  };
  return (
    <>
      <div ref={list} class="review">
        {!review && (
          <p class="empty">
            The AI judges every decision so far, and shows where each player went wrong.
          </p>
        )}
        {stale && (
          <p class="notice">
            The game has changed since this review, which covers{" "}
            {entries.filter((entry, at) => isListed(entry) && review.entries[at] === entry).length}{" "}
            of its {entries.filter(isListed).length} moves.
          </p>
        )}
        {review && <Chances viewer={viewer} />}
        {summary && <Summary names={names} players={summary.players} />}
        {[...(viewer.file?.illegal ?? [])].map(([entry, warning], index) => (
          <button key={index} type="button" class="notice" onClick={() => show(entry)}>
            {warning(say, names)}
          </button>
        ))}
        <Mistakes viewer={viewer} onPick={() => reveal(".table")} />
      </div>
      {!summary && (
        <div class="footer">
          {running && !stale ? (
            <progress aria-label="Reviewed" value={review.verdicts.size} max={review.total || 1} />
          ) : (
            <button type="button" disabled={entries.length === 0} onClick={() => viewer.review()}>
              {review ? "Review again" : "Review the moves"}
            </button>
          )}
        </div>
      )}
    </>
  );
}

type Column = [label: string, value: (player: PlayerSummary) => string | number];

const rating = (pr: number, decisions: number) => (decisions > 0 ? pr.toFixed(1) : "–");

const CUBE_COLUMNS: Column[] = [
  ["Plays", (player) => rating(player.checkerPr, player.checkerDecisions)],
  ["Cube", (player) => rating(player.cubePr, player.cubeDecisions)],
];

function Summary({ names, players }: { names: readonly string[]; players: PlayerSummary[] }) {
  const columns: Column[] = [
    ["PR", (player) => rating(player.pr, player.decisions)],
    ...(players.some((player) => player.cubeDecisions > 0) ? CUBE_COLUMNS : []),
    ["Errors", (player) => player.errors],
    ["Blunders", (player) => player.blunders],
    ["Luck", (player) => signed(player.luck, 2)],
  ];
  return (
    <table class="summary" aria-label="Summary">
      <caption>PR is 500 times the loss per decision. Lower is better.</caption>
      <thead>
        <tr>
          <td />
          {columns.map(([label]) => (
            <th key={label} scope="col">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {players.map((summary, player) => (
          <tr key={player}>
            <th scope="row">
              <bdi>{names[player]}</bdi>
            </th>
            {columns.map(([label, value]) => (
              <td key={label}>{value(summary)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
