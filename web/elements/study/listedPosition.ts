import { type Game, type Move, Phase, type Step } from "@rollwright/client";
import type { Entry } from "../play/history";
import { Served } from "../play/served";
import type { Server } from "../server/server";
import { sleep } from "../server/task";

/** Long enough that holding down an arrow key asks the server for nothing. */
export const STEPPING_MS = 150;

/** A position of the move list, shown in place of the game. A move made in it is only judged. */
export class ListedPosition extends Served {
  private readonly listing = this.task();

  constructor(
    game: Game,
    server: Server,
    /** What was played here. Unset in the last position of a file. */
    readonly entry: Entry | undefined,
    private readonly judge: (move: Move) => void,
  ) {
    super(game, server);
    if (game.phase !== Phase.MOVE) return;
    this.listing.start(async (signal) => {
      await sleep(STEPPING_MS, signal);
      await this.listMoves(signal);
    });
  }

  get waiting(): boolean {
    return !this.legal.value && this.game.value.phase === Phase.MOVE;
  }

  play(move: Move): void {
    this.judge(move);
  }

  override setSteps(steps: readonly Step[]): void {
    super.setSteps(steps);
    const play = this.wholePlay;
    if (play) this.play(play);
  }

  close(): void {
    this.listing.stop();
    this.question.stop();
  }
}
