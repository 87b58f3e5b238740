import { batch, type Signal, signal } from "@preact/signals";
import {
  type Game,
  type LegalMovesResponse,
  type Move,
  Phase,
  type Step,
} from "@rollwright/client";
import type { Refusal } from "../elements";
import { viewOf } from "../games";
import type { Mover } from "../games/view";
import type { Key, Phrase } from "../words/say";

const NOT_NOW: Partial<Record<Phase, Key>> = {
  [Phase.ROLL]: "rollFirst",
  [Phase.RESPOND]: "answerFirst",
  [Phase.GAME_OVER]: "gameIsOver",
};

/** What a board draws and acts on: the game in play, a host's game, or a position to try moves in. */
export abstract class Playable implements Mover {
  readonly game: Signal<Game>;
  /** What a person may do. Unset while the board waits for the server, the AI or the host. */
  readonly legal = signal<LegalMovesResponse | undefined>(undefined);
  /** The checkers moved so far in a turn that `game` does not show yet. */
  readonly steps = signal<readonly Step[]>([]);
  /** Why the last thing that was tried cannot be done. */
  readonly refusal = signal<Phrase | undefined>(undefined);

  constructor(game: Game) {
    this.game = signal(game);
  }

  abstract play(move: Move): void;
  abstract explain(tries: readonly Move[], word?: (refusals: readonly Refusal[]) => Phrase): void;

  /** The next thing to happen is not up to a person at this board. */
  abstract get waiting(): boolean;

  /** The play that `steps` amount to, once no more of the roll can be played. */
  get wholePlay(): Move | undefined {
    const legal = this.legal.value;
    return legal && viewOf(this.game.value).stepping?.wholePlay(legal, this.steps.value);
  }

  step(route: readonly Step[]): void {
    this.setSteps([...this.steps.value, ...route]);
  }

  setSteps(steps: readonly Step[]): void {
    batch(() => {
      this.steps.value = steps;
      this.tell(undefined);
    });
  }

  /** Turns down a try at the board, for `why` if it is time to move at all. */
  refuse(why: Phrase | undefined): void {
    const notNow = NOT_NOW[this.game.value.phase];
    this.tell(notNow ? (say) => say(notNow) : why);
  }

  protected tell(refusal: Phrase | undefined): void {
    this.refusal.value = refusal;
  }
}
