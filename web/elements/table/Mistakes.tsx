import { Grade, MoveKind } from "@rollwright/client";
import { useSay } from "../board/context";
import { viewOf } from "../games";
import { isMistake } from "../play/tutor";
import { required } from "../required";
import type { Viewer } from "../study/viewer";
import { describeAmount, describeDice, nameMove } from "../words/describe";

/** The mistakes that a review has found so far. */
export function Mistakes({ viewer, onPick }: { viewer: Viewer; onPick?(): void }) {
  const say = useSay();
  const { session, reviewer } = viewer;
  const { Badge } = viewOf(session.game.value);
  const entries = session.entries.value;
  const mistakes = entries.filter((entry) => isMistake(reviewer.verdictOf(entry)));
  const review = reviewer.review.value;
  const whole = review?.summary && review.entries.at(-1) === entries.at(-1);
  if (whole && mistakes.length === 0) return <p class="empty">{say("noMistakes")}</p>;
  return (
    <ol class="rows" aria-label={say("mistakes")}>
      {mistakes.map((entry, index) => {
        const { player, best, grade, loss } = required(reviewer.verdictOf(entry));
        const { move } = entry;
        const pick = () => {
          viewer.show(entry);
          onPick?.();
        };
        return (
          <li key={index}>
            <button type="button" aria-pressed={entry === viewer.entry} onClick={pick}>
              <Badge game={entry.before} player={player} />
              <span class="notation">
                <small class="muted">{say("place", viewer.places.value.get(entry))}</small>
                <bdi>
                  {move.kind === MoveKind.PLAY && `${describeDice(move.dice)}: `}
                  {nameMove(say, move)}
                </bdi>
                <small class="muted">{say("best", { move: nameMove(say, best?.move) })}</small>
              </span>
              <span class={`grade ${Grade[grade].toLowerCase()}`}>
                {say.first([`mark.${Grade[grade]}`])}
                <small class="muted">
                  <bdi>−{describeAmount(loss, required(best))}</bdi>
                </small>
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
