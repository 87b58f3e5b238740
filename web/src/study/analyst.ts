import { batch, signal } from "@preact/signals";
import type { Candidate, CubeAnalysis } from "@rollwright/client";
import type { Playable } from "../play/playable";
import { call, callAi } from "../server/connection";
import { type Choice, dryRun } from "../server/requests";
import { required, sleep, type Task } from "../server/task";

/** The server takes 16, and one of those may be the move that was played. */
const MAX_TRIED = 15;
const TRIALS = 648;

export interface Figures {
  candidates: readonly Candidate[];
  cube?: CubeAnalysis;
}

export interface Rollout {
  running: boolean;
  trials: number;
  totalTrials: number;
}

/** The AI's view of one position. */
export class Analyst {
  readonly figures = signal<Figures | undefined>(undefined);
  /** The candidate that is drawn on the board. */
  readonly chosen = signal<Candidate | undefined>(undefined);
  readonly thinking = signal(false);
  /** Set once `figures` are those of a rollout, or soon will be. */
  readonly rollout = signal<Rollout | undefined>(undefined);

  private readonly task: Task;
  private tried: string[] = [];

  constructor(
    private readonly playable: Playable,
    /** The move that was made here, which is always judged. */
    private readonly played: readonly string[] = [],
  ) {
    this.task = playable.task();
  }

  /** Finds the best moves, and chooses `move` if there is one. */
  analyse(move?: Choice, delayMs = 0): void {
    const game = this.playable.game.value;
    this.start(async (signal) => {
      this.thinking.value = true;
      await sleep(delayMs, signal);
      const asked = move ? [await this.notationOf(move, signal)] : [];
      const tried = [...asked, ...this.tried].slice(0, MAX_TRIED);
      const request = { state: game.state, moves: [...tried, ...this.played] };
      const reply = await callAi(({ ai }, o) => ai.analysePosition(request, o), signal);
      this.tried = tried;
      batch(() => {
        this.figures.value = reply;
        this.chosen.value = reply.candidates[move ? required(reply.named[0]) : 0];
        this.rollout.value = undefined;
      });
    });
  }

  /** Rolls out the moves on show. Those that are clearly beaten stop early. */
  rollOut(): void {
    const candidates = this.figures.value?.candidates ?? [];
    const moves = candidates.slice(0, MAX_TRIED + 1).map(({ move }) => required(move).notation);
    const request = { state: this.playable.game.value.state, moves, trials: TRIALS };
    this.start((signal) =>
      callAi(async ({ ai }, o) => {
        this.rollout.value = { running: true, trials: 0, totalTrials: TRIALS };
        for await (const reply of ai.rollout(request, { ...o, timeoutMs: 0 })) {
          signal.throwIfAborted();
          if (reply.trials === 0) continue;
          // The board follows the best move, unless the player has picked another.
          const picked = this.chosen.value !== this.figures.value?.candidates[0];
          const chosen = (picked ? this.chosen.value : reply.candidates[0])?.move?.notation;
          batch(() => {
            this.figures.value = reply;
            this.chosen.value = reply.candidates.find(({ move }) => move?.notation === chosen);
            this.rollout.value = {
              running: true,
              trials: reply.trials,
              totalTrials: reply.totalTrials,
            };
          });
        }
      }, signal),
    );
  }

  /** Leaves the figures so far on show. */
  stop(): void {
    this.task.stop();
    this.finish();
  }

  private start(work: (signal: AbortSignal) => Promise<void>): void {
    this.stop();
    this.task.start((signal) => work(signal).finally(() => signal.aborted || this.finish()));
  }

  private finish(): void {
    const rollout = this.rollout.peek();
    const begun = this.figures.peek()?.candidates[0]?.trials;
    this.rollout.value = rollout && begun ? { ...rollout, running: false } : undefined;
    this.thinking.value = false;
  }

  private async notationOf(choice: NonNullable<Choice>, signal: AbortSignal): Promise<string> {
    if (choice.case === "notation") return choice.value;
    const request = dryRun(this.playable.game.value, choice);
    const { move } = await call(({ engine }, o) => engine.applyMove(request, o), signal);
    return required(move).notation;
  }
}
