import { signal } from "@preact/signals";
import type { Record, ReviewRecordResponse, ReviewSummary, Verdict } from "@rollwright/client";
import type { Entry } from "../play/history";
import type { Server } from "../server/server";
import type { Task } from "../server/task";

export interface Review {
  /** The moves that it was made of. The game may since have gone on, or back. */
  entries: readonly Entry[];
  verdicts: ReadonlyMap<Entry, Verdict>;
  total: number;
  summary?: ReviewSummary;
}

export class Reviewer {
  readonly review = signal<Review | undefined>(undefined);

  constructor(
    private readonly server: Server,
    private readonly task: Task,
  ) {}

  start(entries: readonly Entry[], getRecord: (signal: AbortSignal) => Promise<Record>): void {
    this.review.value = { entries, verdicts: new Map(), total: 0 };
    this.task.start(async (signal) => {
      try {
        const record = await getRecord(signal);
        await this.server.callAi(({ ai }, o) => {
          const request = { record, explain: true, level: this.server.judgingLevel };
          return this.read(entries, ai.reviewRecord(request, o), signal);
        }, signal);
      } catch (error) {
        if (!signal.aborted) this.review.value = undefined;
        throw error;
      }
    });
  }

  verdictOf(entry: Entry | undefined): Verdict | undefined {
    return entry && this.review.value?.verdicts.get(entry);
  }

  stop(): void {
    this.task.stop();
  }

  private async read(
    entries: readonly Entry[],
    stream: AsyncIterable<ReviewRecordResponse>,
    signal: AbortSignal,
  ): Promise<void> {
    const verdicts = new Map<Entry, Verdict>();
    let next = 0;
    for await (const { item, totalVerdicts } of stream) {
      signal.throwIfAborted();
      if (item.case === "verdict") {
        // Verdicts come in the order of the moves, and skip those that decide nothing.
        const { player, played } = item.value;
        const index = entries.findIndex(
          ({ move }, at) =>
            at >= next && move.player === player && move.notation === played?.move?.notation,
        );
        const entry = entries[index];
        if (entry) verdicts.set(entry, item.value);
        next = Math.max(next, index + 1);
      }
      const summary = item.case === "summary" ? item.value : undefined;
      this.review.value = { entries, verdicts, total: totalVerdicts, summary };
    }
  }
}
