import type { Game, Move } from "@rollwright/client";
import { Playable } from "./playable";
import { Stopwatch } from "./stopwatch";

/** A game that the host's page keeps. A move is only reported, and the board then waits. */
export class HostedGame extends Playable {
  readonly stopwatch = new Stopwatch();

  constructor(
    game: Game,
    private readonly report: (move: Move) => void,
  ) {
    super(game);
  }

  get waiting(): boolean {
    return !this.legal.value && !this.game.value.result;
  }

  play(move: Move): void {
    if (!this.legal.value) return;
    this.legal.value = undefined;
    this.tell(undefined);
    this.report(move);
  }

  explain(): void {
    this.refuse((say) => say("notAllowed"));
  }
}
