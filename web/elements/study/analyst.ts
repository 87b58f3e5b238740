import { batch, computed, signal } from "@preact/signals";
import type { Candidate, CubeAnalysis, Game, Move } from "@rollwright/client";
import { MoveKind } from "@rollwright/client";
import { required } from "../required";
import type { Server } from "../server/server";
import { sleep, type Task } from "../server/task";

/** The most that one call may name. */
export const MAX_NAMED = 16;

export interface Figures {
  /** Best first. */
  candidates: readonly Candidate[];
  cube?: CubeAnalysis;
}

export function sameMove(a: Candidate, b: Candidate): boolean {
  return a.move?.notation === b.move?.notation;
}

/** The AI's view of one position. */
export class Analyst {
  /** What rollouts have shown so far. It outranks the search, and no analysis replaces it. */
  readonly rolledOut = signal<Figures | undefined>(undefined);
  readonly thinking = signal(false);
  /** The notation of the move to compare with the best. */
  readonly compared = signal<string | undefined>(undefined);

  private readonly searched = signal<Figures | undefined>(undefined);
  private named: string[] = [];

  readonly figures = computed((): Figures | undefined => {
    const [searched, rolled] = [this.searched.value, this.rolledOut.value];
    if (!searched || !rolled) return searched;
    const explained = rolled.candidates.map((candidate) => {
      // A reason compares two moves, so it holds only while the same one is best.
      const agree = sameMove(required(rolled.candidates[0]), required(searched.candidates[0]));
      const reasons = searched.candidates.find((each) => sameMove(each, candidate))?.reasons;
      return { ...candidate, reasons: (agree && reasons) || [] };
    });
    const others = searched.candidates.filter((a) => !explained.some((b) => sameMove(a, b)));
    return { candidates: [...explained, ...others], cube: rolled.cube };
  });

  constructor(
    readonly server: Server,
    readonly game: Game,
    private readonly task: Task,
  ) {}

  get best(): Candidate | undefined {
    return this.figures.value?.candidates[0];
  }

  /** The candidate that is compared with the best, or else the best. */
  get chosen(): Candidate | undefined {
    return this.candidateOf(this.compared.value) ?? this.best;
  }

  candidateOf(notation: string | undefined): Candidate | undefined {
    return this.figures.value?.candidates.find(({ move }) => move?.notation === notation);
  }

  /** Finds the best moves, and how `move` compares with them. */
  analyse(move?: Move, delayMs = 0): void {
    this.thinking.value = true;
    this.task.start((signal) =>
      this.ask(move, delayMs, signal).finally(() => {
        if (!signal.aborted) this.thinking.value = false;
      }),
    );
  }

  /** Has every later analysis judge a move that is known to be legal. */
  include(notation: string): void {
    this.named = [...new Set([notation, ...this.named])].slice(0, MAX_NAMED);
  }

  stop(): void {
    this.task.stop();
    this.thinking.value = false;
  }

  private async ask(move: Move | undefined, delayMs: number, signal: AbortSignal): Promise<void> {
    const { server, game } = this;
    await sleep(delayMs, signal);
    // Trying it first spells it as the analysis will, and refuses it in a player's words.
    const tried =
      move?.kind === MoveKind.ROLL ? move : move && (await server.tryMove(game, move, signal));
    const moves = [...new Set([tried?.notation ?? [], this.named].flat())].slice(0, MAX_NAMED);
    const request = { state: game.state, moves, explain: true };
    const reply = await server.callAi(
      ({ ai }, o) => ai.analysePosition({ ...request, level: server.judgingLevel }, o),
      signal,
    );
    this.named = moves;
    batch(() => {
      this.searched.value = reply;
      this.compared.value = tried && reply.candidates[required(reply.named[0])]?.move?.notation;
    });
  }
}
