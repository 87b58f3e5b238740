import { batch, signal } from "@preact/signals";
import type {
  ChooseMoveResponse,
  Game,
  Move,
  Record,
  ReviewSummary,
  Verdict,
} from "@rollwright/client";
import { call } from "../server/connection";
import { required, type Task } from "../server/task";
import { type Entry, toRecord } from "./history";
import type { Session } from "./session";

const HINTS = 5;

export interface Review {
  verdicts: readonly Verdict[];
  total: number;
  summary?: ReviewSummary;
}

/** An earlier position, shown in place of the game. */
export interface Flashback {
  game: Game;
  played: Move;
  best?: Move;
}

/** All that looks at a game without changing it: hints, earlier positions, the review, the record. */
export class Coach {
  readonly hints = signal<ChooseMoveResponse | "thinking" | undefined>(undefined);
  /** The hint that is drawn on the board. */
  readonly suggestion = signal<Move | undefined>(undefined);
  readonly flashback = signal<Flashback | undefined>(undefined);
  readonly review = signal<Review | undefined>(undefined);

  private readonly hinting: Task;
  private readonly looking: Task;
  private readonly reviewing: Task;

  constructor(private readonly session: Session) {
    this.hinting = session.task();
    this.looking = session.task();
    this.reviewing = session.task();
  }

  hint(): void {
    const request = { state: this.session.game.value.state, maxCandidates: HINTS };
    this.backToTurn();
    this.hints.value = "thinking";
    this.hinting.start(async (signal) => {
      const hints = await call(({ ai }, o) => ai.chooseMove(request, o), signal);
      batch(() => {
        this.hints.value = hints;
        this.suggestion.value = hints.move;
      });
    });
  }

  /** Shows the game in play, with no checker of this turn moved yet. */
  backToTurn(): void {
    this.show(undefined);
    this.session.setSteps([]);
  }

  dropHints(): void {
    this.hinting.stop();
    this.hints.value = undefined;
    this.suggestion.value = undefined;
  }

  lookBack({ before, move }: Entry): void {
    this.looking.start(async (signal) => {
      const { game } = await call(({ engine }, o) => engine.getGame({ state: before }, o), signal);
      this.flashback.value = { game: required(game), played: move };
    });
  }

  show(flashback: Flashback | undefined): void {
    this.looking.stop();
    this.flashback.value = flashback;
  }

  startReview(): void {
    const record = this.record();
    this.reviewing.start(async (signal) => {
      try {
        await call(async ({ ai }, o) => {
          let review: Review = { verdicts: [], total: 0 };
          this.review.value = review;
          for await (const { item, totalVerdicts } of ai.reviewRecord({ record }, o)) {
            review = { ...review, total: totalVerdicts };
            if (item.case === "verdict") review.verdicts = [...review.verdicts, item.value];
            else review.summary = item.value;
            this.review.value = review;
          }
        }, signal);
      } catch (error) {
        if (!signal.aborted) this.review.value = undefined;
        throw error;
      }
    });
  }

  saveRecord(): void {
    const record = this.record();
    this.session.task().start(async (signal) => {
      const { content } = await call(
        ({ records }, o) => records.writeRecord({ record }, o),
        signal,
      );
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([new Uint8Array(content)], { type: "text/plain" }));
      link.download = record.options.case === "backgammon" ? "backgammon.mat" : "tandem.txt";
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    });
  }

  stop(): void {
    for (const task of [this.hinting, this.looking, this.reviewing]) task.stop();
  }

  private record(): Record {
    const { history, game, seats } = this.session;
    return toRecord(
      history.value,
      game.value,
      seats.map((seat) => seat.name),
    );
  }
}
