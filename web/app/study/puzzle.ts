import { signal } from "@preact/signals";
import {
  type Candidate,
  fromJson,
  GetPuzzleRequestSchema,
  type GetPuzzleResponse,
  type LegalMovesResponse,
  type Move,
} from "@rollwright/client";
import { readOptions } from "../../elements/play/starting";
import { required } from "../../elements/required";
import { fromHost } from "../../elements/server/problems";
import { Task } from "../../elements/server/task";
import { refusal } from "../navigation";
import { server } from "../server";
import { say } from "../words";

export interface Wanted {
  /** As in the board's `game` attribute. */
  game: string;
  difficulty: string;
  seed: string;
}

/** One puzzle, and the player's answer to it. */
export class Puzzle {
  readonly posed = signal<(GetPuzzleResponse & { legal: LegalMovesResponse }) | undefined>(
    undefined,
  );
  /** The move on show, and the one that the player made unless they gave up. */
  readonly answer = signal<{ judged: Candidate; played?: Candidate } | undefined>(undefined);
  readonly busy = signal(false);

  private readonly task = new Task(({ phrase }) => {
    refusal.value = phrase(say, []);
  });

  pose({ game, difficulty, seed }: Wanted): void {
    this.posed.value = undefined;
    this.answer.value = undefined;
    this.start(async (signal) => {
      const json = { ...readOptions({ game }, 0), difficulty, seed: seed || null };
      const request = fromHost("address", () => fromJson(GetPuzzleRequestSchema, json));
      const reply = await server.callAi(({ ai }, o) => ai.getPuzzle(request, o), signal);
      const listing = { state: reply.game?.state, stepByStep: true };
      const legal = await server.call("legalMoves", listing, signal);
      this.posed.value = { ...reply, legal };
    });
  }

  judge(move: Move): void {
    const { game, candidates } = required(this.posed.value);
    this.start(async (signal) => {
      const { notation } = await server.tryMove(required(game), move, signal);
      // Another order of the same steps is spelt differently, and only an analysis says which it is.
      const request = {
        state: game?.state,
        moves: [notation, ...candidates.map((each) => required(each.move).notation)],
        explain: true,
      };
      const known = candidates.find((each) => each.move?.notation === notation);
      if (known) return this.settle(known);
      const { named, candidates: judged } = await server.callAi(
        ({ ai }, o) => ai.analysePosition({ ...request, level: server.judgingLevel }, o),
        signal,
      );
      const [own = 0, ...others] = named;
      this.settle(candidates[others.indexOf(own)] ?? required(judged[own]));
    });
  }

  giveUp(): void {
    this.answer.value = { judged: required(this.posed.value?.candidates[0]) };
  }

  stop(): void {
    this.task.stop();
  }

  private settle(judged: Candidate): void {
    this.answer.value = { judged, played: judged };
  }

  private start(work: (signal: AbortSignal) => Promise<void>): void {
    this.busy.value = true;
    this.task.start((signal) =>
      work(signal).finally(() => {
        if (!signal.aborted) this.busy.value = false;
      }),
    );
  }
}
