import { batch, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import {
  create,
  DiceSource,
  type Game,
  type Move,
  MoveKind,
  MoveSchema,
  Phase,
  type Step,
} from "@rollwright/client";
import { viewOf } from "../games";
import { required } from "../required";
import { isRefusal, problemOf } from "../server/problems";
import { LOWEST_JUDGING_LEVEL, type Server } from "../server/server";
import { sleep } from "../server/task";
import { describeJudged } from "../words/describe";
import type { Phrase } from "../words/say";
import { type Entry, lastGame } from "./history";
import type { Seat, Strength } from "./seats";
import { Served } from "./served";
import { Stopwatch } from "./stopwatch";
import { isMistake, type Judgement, judge } from "./tutor";

const DICE_MS = 900;
const DECISION_MS = 400;
const STEP_MS = 420;

export interface Settings {
  server: Server;
  /** Scales the pauses that make the AI's turn easy to follow. */
  pace: ReadonlySignal<number>;
  /** A person's mistake is held back until they confirm it. */
  tutor: ReadonlySignal<boolean>;
  /** Makes the AI's choices repeatable. */
  seed?: bigint;
}

/** What a `roll` may bring. */
interface Roll {
  entropy?: string;
  dice?: number[];
}

/** A move that is not made until the player has seen a warning. */
export interface Held {
  move: Move;
  warning: Phrase;
  confirm(): void;
}

/** The game loop, for every game and option: ask the AI or wait for a person, apply, repeat. */
export class Session extends Served {
  readonly entries: Signal<readonly Entry[]>;
  readonly paused = signal(false);
  readonly held = signal<Held | undefined>(undefined);
  /** The move that was taken back, until something else happens. */
  readonly undone = signal<Move | undefined>(undefined);
  /** In a position that is being studied, how good the last move was. */
  readonly judged = signal<Judgement | undefined>(undefined);
  /** Each is told of every move as it is made. */
  readonly listeners = new Set<(entry: Entry) => void>();
  readonly stopwatch = new Stopwatch();

  private readonly loop = this.task();
  private readonly judging = this.task();

  constructor(
    game: Game,
    entries: readonly Entry[],
    readonly seats: readonly Seat[],
    private readonly settings: Settings,
  ) {
    super(game, settings.server);
    this.entries = signal(entries);
  }

  /** Nobody moves and no clock runs until an element shows the game, and calls this. */
  wake(): void {
    if (!this.paused.value) this.loop.start((signal) => this.proceed(signal));
  }

  suspend(): void {
    this.loop.stop();
    this.stopwatch.stop();
    batch(() => {
      this.legal.value = undefined;
      this.setSteps([]);
    });
  }

  resume(): void {
    this.paused.value = false;
    this.tell(undefined);
    this.wake();
  }

  pause(): void {
    this.suspend();
    this.paused.value = true;
  }

  play(move: Move, roll: Roll = {}): void {
    this.make(move, roll, true);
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
    return !this.seats[player ?? 0]?.ai;
  }

  /** No person is in the game, or is still in it. */
  get onlyWatched(): boolean {
    const game = this.game.value;
    return this.seats.every(({ ai }, player) => ai || viewOf(game).hasLeft?.(game, player));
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
  private make(move: Move, roll: Roll, warn: boolean): void {
    const [game, legal] = [this.game.value, this.legal.value];
    if (!legal) return;
    this.stopwatch.stop();
    const request = {
      ...roll,
      state: game.state,
      choice: { case: "move", value: move } as const,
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
        const reply = await this.server.call("applyMove", request, signal);
        const entry = this.entryOf(reply);
        const warning = warn && (await this.warningOf(entry, signal));
        if (warning) {
          this.held.value = {
            move: entry.move,
            warning,
            confirm: () => this.make(move, roll, false),
          };
          return goBack();
        }
        await this.show(entry, signal);
        if (this.studying) this.judgeLater(entry);
      } catch (error) {
        if (!signal.aborted) goBack();
        throw error;
      }
      await this.proceed(signal);
    });
  }

  /** Why a person might not want the move that the server has just made for them on a copy. */
  private async warningOf(entry: Entry, signal: AbortSignal): Promise<Phrase | undefined> {
    const key = viewOf(entry.before).warning?.(entry.before, entry.after);
    if (key) return (say) => say(key);
    const played = (await judge(this.server, entry, signal, () => this.settings.tutor.value))
      ?.played;
    return played && isMistake(played) ? (say) => describeJudged(say, played) : undefined;
  }

  private judgeLater(entry: Entry): void {
    this.judging.start(async (signal) => {
      this.judged.value = await judge(this.server, entry, signal);
    });
  }

  private async proceed(signal: AbortSignal): Promise<void> {
    for (let game = this.game.value; game.phase !== Phase.OVER; game = this.game.value) {
      const strength = this.seats[game.player]?.ai;
      // People start each game of a match, and bring the entropy of checkable dice.
      if (!strength || game.phase === Phase.GAME_OVER || needsEntropy(game)) {
        await this.listMoves(signal);
        return this.startClock();
      }
      const [reply] = await Promise.all([
        this.askAi(strength, signal),
        this.linger(game.phase === Phase.MOVE ? DICE_MS : DECISION_MS, signal),
      ]).catch((error: unknown) => {
        if (!signal.aborted) this.paused.value = true;
        if (isRefusal(error)) this.server.options.onProblem?.(problemOf(error));
        throw error;
      });
      await this.show(this.entryOf(reply), signal);
    }
  }

  private askAi({ level, pr }: Strength, signal: AbortSignal) {
    const { state, clock } = this.game.value;
    const mayResign = lastGame(this.entries.value).every(
      ({ move }) => move.kind !== MoveKind.DECLINE,
    );
    const first = this.settings.seed;
    const seed =
      first === undefined ? first : BigInt.asIntN(64, first + BigInt(this.entries.value.length));
    const request = { state, seed, mayResign, apply: true, elapsedMs: clock && 0 };
    return this.server.callAi(({ ai }, o) => {
      const max = this.server.maxLevel.value;
      const allowed = max ? { level: Math.min(level ?? max, max) } : { level };
      const likePerson = pr !== undefined && (!max || max >= LOWEST_JUDGING_LEVEL);
      return ai.chooseMove({ ...request, ...(likePerson ? { pr } : allowed) }, o);
    }, signal);
  }

  private linger(milliseconds: number, signal: AbortSignal): Promise<void> {
    return sleep(milliseconds * this.settings.pace.value, signal);
  }

  private startClock(): void {
    const timeout = create(MoveSchema, { kind: MoveKind.TIMEOUT });
    this.stopwatch.start(this.game.value, () => this.make(timeout, {}, false));
  }

  private entryOf(reply: { move?: Move; game?: Game }): Entry {
    return { before: this.game.value, move: required(reply.move), after: required(reply.game) };
  }

  /** Moves the checkers one by one, unless a person already has, and goes on to the next game. */
  private async show(entry: Entry, signal: AbortSignal): Promise<void> {
    const steps = viewOf(entry.before).stepping?.stepsOf(entry.move) ?? [];
    for (let made = this.steps.value.length + 1; made <= steps.length; made++) {
      this.steps.value = steps.slice(0, made);
      await this.linger(STEP_MS, signal);
    }
    signal.throwIfAborted();
    this.advance(entry.after, [...this.entries.value, entry]);
    for (const listener of this.listeners) listener(entry);
  }

  private advance(game: Game, entries: readonly Entry[]): void {
    this.stopwatch.reset();
    this.judging.stop();
    batch(() => {
      this.game.value = game;
      this.entries.value = entries;
      this.legal.value = undefined;
      this.judged.value = undefined;
      this.setSteps([]);
    });
  }
}

/** Only the first roll takes entropy, and in a game begun through the API it may have had none. */
export function needsEntropy({ diceSource, diceProof, phase, turn }: Game): boolean {
  const first = phase === Phase.ROLL && turn === 0;
  return first && diceSource === DiceSource.CHECKABLE && !diceProof?.entropy;
}
