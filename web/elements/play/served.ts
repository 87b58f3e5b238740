import { type Game, type Move, Phase } from "@rollwright/client";
import type { Refusal } from "../elements";
import { isRefusal, refusalOf } from "../server/problems";
import type { Server } from "../server/server";
import { Task } from "../server/task";
import { type Phrase, wordRefusals } from "../words/say";
import { Playable } from "./playable";

/** A position whose legal moves and refusals come from a server. */
export abstract class Served extends Playable {
  protected readonly question = this.task();

  constructor(
    game: Game,
    readonly server: Server,
  ) {
    super(game);
  }

  /** A line of work whose refusals are shown to the player. */
  task(): Task {
    return new Task(({ phrase }) => {
      this.refusal.value = phrase;
    });
  }

  explain(tries: readonly Move[], word: (refusals: Refusal[]) => Phrase = wordRefusals): void {
    const game = this.game.value;
    this.refuse(undefined);
    if (game.phase !== Phase.MOVE) return;
    this.question.start(async (signal) => {
      const replies = await Promise.allSettled(
        tries.map((move) => this.server.tryMove(game, move, signal)),
      );
      signal.throwIfAborted();
      const errors = replies.map((reply) => reply.status === "rejected" && reply.reason);
      this.refusal.value = word(errors.filter(isRefusal).map(refusalOf));
    });
  }

  protected async listMoves(signal: AbortSignal): Promise<void> {
    const request = { state: this.game.value.state, stepByStep: true };
    this.legal.value = await this.server.call("legalMoves", request, signal);
  }

  protected override tell(refusal: Phrase | undefined): void {
    this.question.stop();
    super.tell(refusal);
  }
}
