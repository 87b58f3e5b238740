import type { Move } from "@rollwright/client";
import { useSay } from "../board/context";
import type { DrawnMove } from "../games/view";
import type { HostedGame } from "../play/hostedGame";
import { fillSeats, namesOf } from "../play/seats";
import { Stage } from "./Stage";
import {
  buttonMoves,
  Done,
  describeLast,
  describeTask,
  hasPlays,
  MoveButton,
  UndoStep,
} from "./Turn";

interface Props {
  hosted: HostedGame;
  names: readonly string[];
  viewpoint: number | undefined;
  last: Move | undefined;
  arrows: readonly DrawnMove[];
}

/** A host's game: it is drawn, and its legal moves are offered. */
export function HostedTable({ hosted, viewpoint, last, arrows, ...given }: Props) {
  const say = useSay();
  const game = hosted.game.value;
  const seats = fillSeats(
    game,
    given.names.map((name) => ({ name })),
  );
  const names = namesOf(say, seats);
  const near = viewpoint ?? 0;
  return (
    <Stage
      playable={hosted}
      {...{ seats, names, near, last, arrows }}
      reader={hosted.legal.value ? game.player : (viewpoint ?? game.player)}
      clock={game.clock}
      stopwatch={hosted.stopwatch}
      headline={describeTask(say, names, hosted)}
      detail={describeLast(say, names, hosted, last)}
    >
      <div class="actions">
        <div class="turn">
          {hasPlays(hosted) && <Done playable={hosted} />}
          {buttonMoves(hosted).map((move) => (
            <MoveButton key={`${move.kind} ${move.notation}`} playable={hosted} move={move} />
          ))}
        </div>
        {hosted.steps.value.length > 0 && hosted.legal.value && <UndoStep playable={hosted} />}
        <slot name="actions" />
      </div>
    </Stage>
  );
}
