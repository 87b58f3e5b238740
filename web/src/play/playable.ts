import { batch, type Signal, signal } from "@preact/signals";
import { type Game, type LegalMovesResponse, Phase, type Step } from "@rollwright/client";
import { viewOf } from "../games";
import { call, isRefusal } from "../server/connection";
import { type Choice, dryRun } from "../server/requests";
import { Task } from "../server/task";
import { describeRefusals } from "../server/wording";
import { allowPresses } from "./repeats";

const NOT_NOW: Partial<Record<Phase, string>> = {
  [Phase.ROLL]: "Roll first.",
  [Phase.RESPOND]: "Answer the offer first.",
  [Phase.GAME_OVER]: "This game is over.",
};

/** What a board draws and acts on: the game in play, or a position to try moves in. */
export abstract class Playable {
  readonly game: Signal<Game>;
  /** What a person may do. Unset while the page waits for the server or the AI. */
  readonly legal = signal<LegalMovesResponse | undefined>(undefined);
  /** The checkers moved so far in a turn that `game` does not show yet. */
  readonly steps = signal<readonly Step[]>([]);
  /** Why the last thing that was tried cannot be done. */
  readonly refusal = signal("");

  protected readonly question = this.task();

  constructor(game: Game) {
    this.game = signal(game);
  }

  abstract play(choice: Choice): void;

  /** The next thing to happen is up to the server or the AI. */
  abstract get waiting(): boolean;

  /** The play that `steps` amount to, once no more of the roll can be played. */
  get wholePlay(): Choice | undefined {
    const graph = this.legal.value?.stepGraph;
    return graph && viewOf(this.game.value).stepping?.wholePlay(graph, this.steps.value);
  }

  /** A line of work whose refusals are shown to the player. */
  task(): Task {
    return new Task((message) => {
      this.refusal.value = message;
    });
  }

  /** A person moves a checker. That takes two acts, so what they press next is no repeat. */
  step(route: readonly Step[]): void {
    allowPresses();
    this.setSteps([...this.steps.value, ...route]);
  }

  setSteps(steps: readonly Step[]): void {
    batch(() => {
      this.steps.value = steps;
      this.say("");
    });
  }

  /** Turns down a try at the board, for `reason` if it is time to move at all. */
  refuse(reason: string): void {
    this.say(NOT_NOW[this.game.value.phase] ?? reason);
  }

  /** Has the server say what is wrong with each of some moves, and puts that into words. */
  explain(tries: readonly Choice[], word = describeRefusals): void {
    const game = this.game.value;
    this.refuse("");
    if (game.phase !== Phase.MOVE) return;
    this.question.start(async (signal) => {
      const replies = await Promise.allSettled(
        tries.map((choice) =>
          call(({ engine }, o) => engine.applyMove(dryRun(game, choice), o), signal),
        ),
      );
      signal.throwIfAborted();
      const errors = replies.map((reply) => reply.status === "rejected" && reply.reason);
      this.refusal.value = word(errors.filter(isRefusal));
    });
  }

  protected async listMoves(signal: AbortSignal): Promise<void> {
    const request = { state: this.game.value.state, stepByStep: true };
    this.legal.value = await call(({ engine }, o) => engine.legalMoves(request, o), signal);
  }

  private say(refusal: string): void {
    this.question.stop();
    this.refusal.value = refusal;
  }
}
