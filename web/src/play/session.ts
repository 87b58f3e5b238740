import { batch, type Signal, signal } from "@preact/signals";
import {
  DiceSource,
  type Game,
  type LegalMovesResponse,
  type Move,
  MoveKind,
  Phase,
  type Rollwright,
  type Step,
} from "@rollwright/client";
import { call } from "../server/connection";
import { required, Task } from "../server/task";
import { extend, type History } from "./history";
import { pause } from "./pace";
import type { Seat } from "./seats";

export type Choice = Parameters<Rollwright["engine"]["applyMove"]>[0]["choice"];

const DICE_MS = 900;
const DECISION_MS = 400;
const STEP_MS = 420;

/** The game loop, for every game and option: ask the AI or wait for a person, apply, repeat. */
export class Session {
  readonly game: Signal<Game>;
  readonly history: Signal<History>;
  /** What the person to act may do. Unset while the page waits for the server or the AI. */
  readonly legal = signal<LegalMovesResponse | undefined>(undefined);
  /** The checkers moved so far in a turn that `game` does not show yet. */
  readonly steps = signal<readonly Step[]>([]);
  /** Why the server refused the last thing asked of it. */
  readonly refusal = signal("");
  readonly paused = signal(false);

  private readonly loop = this.task();
  private readonly question = this.task();

  constructor(
    game: Game,
    history: History,
    readonly seats: readonly Seat[],
  ) {
    this.game = signal(game);
    this.history = signal(history);
  }

  /** A line of work whose refusals are shown to the player. */
  task(): Task {
    return new Task((message) => {
      this.refusal.value = message;
    });
  }

  resume(): void {
    this.paused.value = false;
    this.loop.start((signal) => this.proceed(signal));
  }

  pause(): void {
    this.loop.stop();
    this.question.stop();
    this.paused.value = true;
    this.steps.value = [];
  }

  /** Makes a person's move. If it is refused, they can go on from where they were. */
  play(choice: Choice, entropy?: string): void {
    const legal = this.legal.value;
    if (!legal) return;
    const { state } = this.game.value;
    this.question.stop();
    this.legal.value = undefined;
    this.loop.start(async (signal) => {
      try {
        const request = { state, choice, entropy };
        await this.show(
          await call(({ engine }, o) => engine.applyMove(request, o), signal),
          signal,
        );
      } catch (error) {
        if (!signal.aborted) this.legal.value = legal;
        throw error;
      }
      await this.proceed(signal);
    });
  }

  /** Has the server say what is wrong with a move. Asking changes nothing, as it stores nothing. */
  explain(choice: Choice): void {
    const request = { state: this.game.value.state, choice };
    this.question.start((signal) => call(({ engine }, o) => engine.applyMove(request, o), signal));
  }

  setSteps(steps: readonly Step[]): void {
    this.question.stop();
    batch(() => {
      this.steps.value = steps;
      this.refusal.value = "";
    });
  }

  /** The next thing to happen is up to the server or the AI. */
  get waiting(): boolean {
    return !this.legal.value && this.game.value.phase !== Phase.OVER;
  }

  get canUndo(): boolean {
    if (this.waiting) return false;
    return this.steps.value.length > 0 || this.lastDecision() >= 0;
  }

  /** Takes back the last step of this turn, or else everything since a person's last decision. */
  undo(): void {
    if (!this.canUndo) return;
    if (this.steps.value.length > 0) {
      this.setSteps(this.steps.value.slice(0, -1));
      return;
    }
    const history = this.history.value;
    const index = this.lastDecision();
    const state = required(history.entries[index]).before;
    this.legal.value = undefined;
    this.loop.start(async (signal) => {
      const { game } = await call(({ engine }, o) => engine.getGame({ state }, o), signal);
      this.advance(required(game), { ...history, entries: history.entries.slice(0, index) });
      await this.proceed(signal);
    });
  }

  isPerson(player: number): boolean {
    return this.seats[player]?.level === undefined;
  }

  name(player: number | undefined): string {
    return this.seats[player ?? 0]?.name ?? "";
  }

  private async proceed(signal: AbortSignal): Promise<void> {
    for (let game = this.game.value; game.phase !== Phase.OVER; game = this.game.value) {
      const { state } = game;
      // People start each game of a match, and bring the entropy of checkable dice.
      if (this.isPerson(game.player) || game.phase === Phase.GAME_OVER || needsEntropy(game)) {
        const request = { state, stepByStep: true };
        this.legal.value = await call(({ engine }, o) => engine.legalMoves(request, o), signal);
        return;
      }
      const request = { state, level: this.seats[game.player]?.level, apply: true };
      const [reply] = await Promise.all([
        call(({ ai }, o) => ai.chooseMove(request, o), signal),
        pause(game.phase === Phase.MOVE ? DICE_MS : DECISION_MS, signal),
      ]);
      await this.show(reply, signal);
    }
  }

  /** Moves the checkers one by one, unless a person already has, and goes on to the next game. */
  private async show(reply: { move?: Move; game?: Game }, signal: AbortSignal): Promise<void> {
    const [move, game] = [required(reply.move), required(reply.game)];
    const steps = move.structure.case === "backgammon" ? move.structure.value.steps : [];
    for (let made = this.steps.value.length + 1; made <= steps.length; made++) {
      this.steps.value = steps.slice(0, made);
      await pause(STEP_MS, signal);
    }
    signal.throwIfAborted();
    this.advance(game, extend(this.history.value, this.game.value, move, game));
  }

  private advance(game: Game, history: History): void {
    batch(() => {
      this.game.value = game;
      this.history.value = history;
      this.setSteps([]);
    });
  }

  private lastDecision(): number {
    const { diceSource, table } = this.game.value;
    // Going back would show the dice to come, which checkable dice are meant to rule out.
    if (diceSource === DiceSource.CHECKABLE) return -1;
    const mayPass = table.case === "tandem" && table.value.options?.mayPass;
    const undecided = mayPass ? [MoveKind.ROLL] : [MoveKind.ROLL, MoveKind.PASS, MoveKind.NEXT];
    return this.history.value.entries.findLastIndex(
      ({ move }) => this.isPerson(move.player ?? 0) && !undecided.includes(move.kind),
    );
  }
}

export function needsEntropy(game: Game): boolean {
  const { diceSource, diceProof, phase } = game;
  return diceSource === DiceSource.CHECKABLE && phase === Phase.ROLL && !diceProof?.entropy;
}
