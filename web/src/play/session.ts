import { batch, type Signal, signal } from "@preact/signals";
import { DiceSource, type Game, type Move, MoveKind, Phase, type Step } from "@rollwright/client";
import { viewOf } from "../games";
import { call, callAi, GivenUp } from "../server/connection";
import type { ApplyMove, Choice } from "../server/requests";
import { required, sleep } from "../server/task";
import type { Entry } from "./history";
import { Playable } from "./playable";
import { fast } from "./preferences";
import { ignoreRepeats } from "./repeats";
import type { Seat } from "./seats";
import { Stopwatch } from "./stopwatch";
import { warningOf } from "./tutor";

const DICE_MS = 900;
const DECISION_MS = 400;
const STEP_MS = 420;

type Request = Pick<ApplyMove, "choice" | "entropy" | "dice">;

/** A move that is not made until the player has seen a warning. */
export interface Held {
  move: Move;
  warning: string;
  confirm(): void;
}

/** The game loop, for every game and option: ask the AI or wait for a person, apply, repeat. */
export class Session extends Playable {
  readonly entries: Signal<readonly Entry[]>;
  readonly paused = signal(false);
  readonly held = signal<Held | undefined>(undefined);
  /** The move that was taken back, until something else happens. */
  readonly undone = signal<Move | undefined>(undefined);
  readonly stopwatch: Stopwatch;
  readonly names: readonly string[];

  private readonly loop = this.task();

  constructor(
    game: Game,
    entries: readonly Entry[],
    readonly seats: readonly Seat[],
  ) {
    super(game);
    this.entries = signal(entries);
    this.stopwatch = new Stopwatch(game);
    this.names = seats.map((seat) => seat.name);
  }

  resume(): void {
    this.paused.value = false;
    this.loop.start((signal) => this.proceed(signal));
  }

  pause(): void {
    this.loop.stop();
    this.stopwatch.stop();
    batch(() => {
      this.paused.value = true;
      this.legal.value = undefined;
      this.setSteps([]);
    });
  }

  play(choice: Choice, roll: Omit<Request, "choice"> = {}): void {
    ignoreRepeats();
    this.make({ choice, ...roll }, true);
  }

  override setSteps(steps: readonly Step[]): void {
    batch(() => {
      super.setSteps(steps);
      this.held.value = undefined;
      this.undone.value = undefined;
    });
  }

  get waiting(): boolean {
    return !this.legal.value && !this.paused.value && this.game.value.phase !== Phase.OVER;
  }

  /** A position or a file is being studied: nobody plays to win, and people choose the dice. */
  get studying(): boolean {
    return this.game.value.diceSource === DiceSource.CALLER;
  }

  isPerson(player: number | undefined): boolean {
    return this.seats[player ?? 0]?.level === undefined;
  }

  /** The last thing that a person chose to do, if it may be taken back. */
  get lastDecision(): Entry | undefined {
    const { diceSource, clock } = this.game.value;
    // Going back would show the dice to come, or win back time.
    if (diceSource === DiceSource.CHECKABLE || clock) return undefined;
    const chosen = ({ before, move }: Entry) =>
      move.kind === MoveKind.PASS
        ? !before.forced
        : move.kind !== MoveKind.NEXT && move.kind !== MoveKind.ROLL;
    return this.entries.value.findLast(
      (entry) => this.studying || (this.isPerson(entry.move.player) && chosen(entry)),
    );
  }

  /** Takes back a move, and all that followed it. */
  takeBack(entry: Entry): void {
    const entries = this.entries.value;
    this.advance(entry.before, entries.slice(0, entries.indexOf(entry)));
    this.undone.value = entry.move;
    this.resume();
  }

  /** Makes a person's move. If it is refused or held back, they go on from where they were. */
  private make(request: Request, warn: boolean): void {
    const [game, legal] = [this.game.value, this.legal.value];
    if (!legal) return;
    this.stopwatch.stop();
    const sent = {
      ...request,
      state: game.state,
      elapsedMs: game.clock && this.stopwatch.elapsedMs,
    };
    const goBack = () => {
      this.legal.value = legal;
      this.startClock();
    };
    batch(() => {
      this.setSteps(this.steps.value);
      this.legal.value = undefined;
    });
    this.loop.start(async (signal) => {
      try {
        const reply = await call(({ engine }, o) => engine.applyMove(sent, o), signal);
        const entry = this.entryOf(reply);
        const warning = warn && (await warningOf(entry, signal));
        if (warning) {
          this.held.value = { move: entry.move, warning, confirm: () => this.make(request, false) };
          return goBack();
        }
        await this.show(entry, signal);
      } catch (error) {
        if (!signal.aborted) goBack();
        throw error;
      }
      await this.proceed(signal);
    });
  }

  private async proceed(signal: AbortSignal): Promise<void> {
    for (let game = this.game.value; game.phase !== Phase.OVER; game = this.game.value) {
      // People start each game of a match, and bring the entropy of checkable dice.
      if (this.isPerson(game.player) || game.phase === Phase.GAME_OVER || needsEntropy(game)) {
        await this.listMoves(signal);
        return this.startClock();
      }
      const { level } = required(this.seats[game.player]);
      const request = { state: game.state, level, apply: true, elapsedMs: game.clock && 0 };
      const [reply] = await Promise.all([
        callAi(({ ai }, o) => ai.chooseMove(request, o), signal),
        sleepUnlessFast(game.phase === Phase.MOVE ? DICE_MS : DECISION_MS, signal),
      ]).catch((error: unknown) => {
        if (error instanceof GivenUp) this.pause();
        throw error;
      });
      await this.show(this.entryOf(reply), signal);
    }
  }

  private startClock(): void {
    const choice = { case: "notation", value: "timeout" } as const;
    this.stopwatch.start(this.game.value, () => this.make({ choice }, false));
  }

  private entryOf(reply: { move?: Move; game?: Game }): Entry {
    return { before: this.game.value, move: required(reply.move), after: required(reply.game) };
  }

  /** Moves the checkers one by one, unless a person already has, and goes on to the next game. */
  private async show(entry: Entry, signal: AbortSignal): Promise<void> {
    const steps = viewOf(entry.before).stepping?.stepsOf(entry.move) ?? [];
    for (let made = this.steps.value.length + 1; made <= steps.length; made++) {
      this.steps.value = steps.slice(0, made);
      await sleepUnlessFast(STEP_MS, signal);
    }
    signal.throwIfAborted();
    this.advance(entry.after, [...this.entries.value, entry]);
  }

  private advance(game: Game, entries: readonly Entry[]): void {
    this.stopwatch.reset();
    batch(() => {
      this.game.value = game;
      this.entries.value = entries;
      this.legal.value = undefined;
      this.setSteps([]);
    });
  }
}

async function sleepUnlessFast(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (!fast.value) await sleep(milliseconds, signal);
}

/** Only the first roll takes entropy, and in a game begun through the API it may have had none. */
export function needsEntropy({ diceSource, diceProof, phase, turn }: Game): boolean {
  const first = phase === Phase.ROLL && turn === 0;
  return first && diceSource === DiceSource.CHECKABLE && !diceProof?.entropy;
}
