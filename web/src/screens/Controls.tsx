import { type Move, MoveKind, Phase } from "@rollwright/client";
import { viewOf } from "../games";
import type { OpenGame } from "../play/opening";
import { needsEntropy, type Session } from "../play/session";
import {
  CUBE_ACTIONS,
  describeDeed,
  describeLoss,
  describeRoll,
  describeTurn,
} from "../play/words";
import type { Viewer } from "../study/viewer";
import { Actions } from "./Actions";
import { FirstRoll } from "./Rolling";
import { Stepper } from "./Stepper";

/** The lines that say what is going on, and a button for all that is not done on the board. */
export function Controls({ session, viewer, last }: OpenGame & { last: Move | undefined }) {
  const { playable } = viewer;
  const { names } = session;
  const game = playable.game.value;
  const { Roll, notices, clarify } = viewOf(game);
  const entry = viewer.listed.value?.entry;
  const live = playable === session;
  const refusal = playable.refusal.value || (viewer.file ? session.refusal.value : "");
  const warning = live ? session.held.value?.warning : entry && viewer.file?.illegal.get(entry);

  let headline = entry ? describeDeed(names, entry.move) : describeTurn(names, game);
  if (live) headline = describeLive(session);
  const detail =
    describeAdvice(viewer) ?? (live ? describeLast(session, last) : describePlace(viewer));

  return (
    <div class="controls">
      {Roll && <Roll game={game} />}
      <div class="status" role="status">
        <p class="headline">{headline}</p>
        {refusal || warning ? (
          <p class="refusal">{refusal ? (clarify?.(refusal, game, names) ?? refusal) : warning}</p>
        ) : (
          <p class="muted">{detail}</p>
        )}
      </div>
      {!live ? (
        <Stepper viewer={viewer} />
      ) : needsEntropy(game) && !session.paused.value ? (
        <FirstRoll session={session} />
      ) : (
        <Actions key={game.state} session={session} viewer={viewer} />
      )}
      <div class="notices" aria-live="polite">
        {notices(game, names).map((notice) => (
          <p key={notice} class="notice">
            {notice}
          </p>
        ))}
      </div>
    </div>
  );
}

function describeLive(session: Session): string {
  const game = session.game.value;
  const name = session.names[game.player];
  if (session.held.value) return `Are you sure of ${session.held.value.move.notation}?`;
  if (session.paused.value) return `Paused: ${describeTurn(session.names, game)}`;
  if (needsEntropy(game)) return "Add words of your own to the dice, and roll";
  if (game.phase !== Phase.MOVE) return describeTurn(session.names, game);
  if (!session.isPerson(game.player)) return `${name} rolled ${describeRoll(game)}`;
  if (session.wholePlay) return "Press Done to end the turn";
  const stuck = game.forced && session.legal.value?.moves[0]?.kind === MoveKind.PASS;
  return stuck ? `${name} cannot play ${describeRoll(game)}` : describeTurn(session.names, game);
}

function describeLast(session: Session, last: Move | undefined): string {
  const undone = session.undone.value;
  if (undone) return `Taken back: ${describeDeed(session.names, undone)}`;
  if (last && last.kind !== MoveKind.NEXT) return describeDeed(session.names, last);
  const legal = session.legal.value;
  const canMove = legal?.stepGraph
    ? !session.wholePlay
    : legal?.moves.some(({ kind }) => kind === MoveKind.PLAY);
  return canMove ? "Pick a piece with a ring, then where it goes" : "";
}

/** What the solid arrows show. */
function describeAdvice(viewer: Viewer): string | undefined {
  const { chosen, figures } = viewer.analyst.value;
  const cube = figures.value?.cube;
  if (cube) return `Proper cube action: ${CUBE_ACTIONS[cube.properAction]}`;
  if (chosen.value) return `${chosen.value.move?.notation} is ${describeLoss(chosen.value)}`;
  const verdict = viewer.reviewer.verdictOf(viewer.listed.value?.entry);
  if (!verdict || verdict.forced) return undefined;
  const judged = `That was ${describeLoss({ ...verdict, equity: verdict.played?.equity })}`;
  return verdict.loss > 0 ? `${judged}: ${verdict.best?.move?.notation}` : judged;
}

function describePlace({ listed, file }: Viewer): string {
  if (!file) return "An earlier position";
  return listed.value?.entry ? file.upload.name : `The end of ${file.upload.name}`;
}
