import { type Move, MoveKind, Phase } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { useSay } from "../board/context";
import type { DrawnMove } from "../games/view";
import { namesOf } from "../play/seats";
import { needsEntropy, type Session } from "../play/session";
import type { Viewer } from "../study/viewer";
import {
  describeCubeAction,
  describeJudged,
  describeMove,
  describeReasons,
  describeRoll,
  describeTurn,
  nameMove,
} from "../words/describe";
import type { Names, Say } from "../words/say";
import { Actions } from "./Actions";
import { FirstRoll } from "./Rolling";
import { Stage } from "./Stage";
import { Stepper, stepByKey } from "./Stepper";
import { describeLast, describeTask } from "./Turn";

interface Props {
  viewer: Viewer;
  names: readonly string[];
  viewpoint: number | undefined;
  /** Buttons to go with the others. */
  children?: ComponentChildren;
  footer?: ComponentChildren;
}

/** A game on a server: the one in play, or a position among its moves. */
export function ServedTable({ viewer, viewpoint, children, footer, ...given }: Props) {
  const say = useSay();
  const { session, playable, entry, file } = viewer;
  const game = playable.game.value;
  const seats = session.seats.map((seat, player) => ({
    ...seat,
    name: given.names[player] || seat.name,
  }));
  const names = namesOf(say, seats);
  const live = playable === session;
  const last = live
    ? session.entries.value.findLast(({ move }) => move.kind !== MoveKind.ROLL)?.move
    : undefined;
  const near = viewpoint ?? Number(session.isPerson(1) && !session.isPerson(0));
  const aiIsMoving = live && !session.isPerson(game.player) && !session.paused.value;
  const warning = live ? session.held.value?.warning : entry && file?.illegal.get(entry);

  let headline = entry ? describeMove(say, names, entry.move) : describeTurn(say, names, game);
  if (live) headline = describeLive(say, names, session);
  const undone = session.undone.value;
  let detail = live ? describeLast(say, names, session, last) : describePlace(say, viewer);
  detail = describeAdvice(say, viewer) ?? detail;
  if (live && undone) detail = say("takenBack", { move: describeMove(say, names, undone) });

  const judged = live && session.judged.value;
  const level = session.server.maxLevel.value;
  const notices = [
    judged ? describeJudged(say, judged.played, judged.best) : [],
    level ? say("levelLimited", { level }) : [],
  ].flat();

  return (
    <Stage
      {...{ playable, seats, names, near, last, headline, detail, notices, footer }}
      reader={aiIsMoving ? near : game.player}
      arrows={arrowsOf(viewer)}
      // The clocks of the game in play run on while an earlier position is shown.
      clock={(file ? game : session.game.value).clock}
      stopwatch={session.stopwatch}
      warning={warning?.(say, names)}
      onKeyDown={(event) => stepByKey(viewer, event)}
    >
      {!live ? (
        <Stepper viewer={viewer}>{children}</Stepper>
      ) : needsEntropy(game) && !session.paused.value ? (
        <FirstRoll session={session} />
      ) : (
        <Actions key={game.state} viewer={viewer} names={names}>
          {children}
        </Actions>
      )}
    </Stage>
  );
}

/** Only the best move is ever drawn as the best. One other may be drawn beside it. */
function arrowsOf({ analyst, entry, reviewer }: Viewer): DrawnMove[] {
  const best = (analyst.best ?? reviewer.verdictOf(entry)?.best)?.move;
  const differs = (move: Move | undefined) => move && move.notation !== best?.notation;
  const other = [analyst.chosen?.move, entry?.move].find(differs);
  const arrows: DrawnMove[] = other ? [{ move: other, tone: "played" }] : [];
  return best ? [...arrows, { move: best, tone: "best" }] : arrows;
}

function describeLive(say: Say, names: Names, session: Session): string {
  const game = session.game.value;
  const held = session.held.value;
  if (held) return say("areYouSure", { move: nameMove(say, held.move) });
  if (session.paused.value) return say("paused", { turn: describeTurn(say, names, game) });
  if (needsEntropy(game)) return say("addWords");
  if (game.phase === Phase.MOVE && !session.isPerson(game.player)) {
    return say("rolled", { name: names[game.player], dice: describeRoll(say, game) });
  }
  return describeTask(say, names, session);
}

/** What the arrows show, and why. */
function describeAdvice(say: Say, { analyst, entry, reviewer }: Viewer): string | undefined {
  const { chosen, best, game } = analyst;
  const cube = analyst.figures.value?.cube;
  if (chosen && cube) {
    const action = say("properAction", { action: describeCubeAction(say, cube.properAction) });
    return `${action} ${chosen === best ? describeReasons(say, chosen) : describeJudged(say, chosen)}`;
  }
  // With no cube to turn, a roll is no move to speak of.
  if (chosen) return game.phase === Phase.ROLL ? undefined : describeJudged(say, chosen, best);
  const { played, best: better, forced, loss = 0, grade = 0 } = reviewer.verdictOf(entry) ?? {};
  return played && !forced ? describeJudged(say, { ...played, loss, grade }, better) : undefined;
}

function describePlace(say: Say, { entry, file, places }: Viewer): string {
  if (!file) return say("earlier");
  return entry
    ? say("place", places.value.get(entry))
    : say("endOfFile", { file: file.upload.name });
}
