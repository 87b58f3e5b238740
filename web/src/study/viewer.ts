import { batch, type Signal, signal } from "@preact/signals";
import { MoveKind, type Record } from "@rollwright/client";
import { viewOf } from "../games";
import { type Entry, isListed, recordOf } from "../play/history";
import type { Playable } from "../play/playable";
import type { Session } from "../play/session";
import type { Choice } from "../server/requests";
import { Analyst } from "./analyst";
import { type MatchFile, saveRecord } from "./file";
import { ListedPosition } from "./listedPosition";
import { isMistake, Reviewer } from "./review";

export const TABS = ["Moves", "Analysis", "Review", "Rules", "API"] as const;
export type Tab = (typeof TABS)[number];

const NO_DECISION = [MoveKind.RESIGN, MoveKind.FORFEIT, MoveKind.TIMEOUT];

/** All that looks at a game without changing it: earlier positions, analysis, review, record. */
export class Viewer {
  readonly tab = signal<Tab>("Moves");
  readonly listed = signal<ListedPosition | undefined>(undefined);
  /** For the position on show. Each position gets its own, so none shows another's figures. */
  readonly analyst: Signal<Analyst>;
  readonly reviewer: Reviewer;

  private readonly unsubscribe: () => void;

  constructor(
    private readonly session: Session,
    readonly file?: MatchFile,
  ) {
    this.analyst = signal(new Analyst(session));
    this.reviewer = new Reviewer(session.task());
    this.unsubscribe = session.game.subscribe(() => {
      const entry = this.listed.value?.entry;
      if (!entry || !session.entries.value.includes(entry)) this.show(undefined);
    });
  }

  /** The position on show. */
  get playable(): Playable {
    return this.listed.value ?? this.session;
  }

  /** The moves that stepping stops at. A roll is one if it was a cube decision of any weight. */
  get stops(): Entry[] {
    const shown = this.listed.value?.entry;
    return this.session.entries.value.filter(
      (entry) => isListed(entry) || entry === shown || this.reviewer.verdictOf(entry)?.counted,
    );
  }

  /** Shows the position in which a move was made, or with none the latest. */
  show(entry: Entry | undefined): void {
    const game = entry?.before ?? this.file?.last;
    const listed = game && new ListedPosition(game, entry, (choice) => this.analyse(choice));
    const judged =
      entry && !this.file?.illegal.has(entry) && !NO_DECISION.includes(entry.move.kind);
    this.listed.value?.close();
    this.analyst.value.stop();
    batch(() => {
      this.listed.value = listed;
      this.analyst.value = new Analyst(this.playable, judged ? [entry.move.notation] : []);
    });
  }

  /** Goes forward or back by a move, or to the next one that is a mistake. */
  step(direction: 1 | -1, toMistake = false): void {
    const { stops } = this;
    const shown = this.listed.value?.entry;
    const at = shown ? stops.indexOf(shown) : stops.length;
    const ahead = direction > 0 ? stops.slice(at + 1) : stops.slice(0, at).reverse();
    const entry = ahead.find((stop) => !toMistake || isMistake(this.reviewer.verdictOf(stop)));
    if (entry || (shown && direction > 0 && !toMistake)) this.show(entry);
  }

  /** Finds the best moves in the position on show, and how bad `move` is. */
  analyse(move?: Choice): void {
    this.playable.setSteps([]);
    this.analyst.value.analyse(move);
    this.tab.value = "Analysis";
  }

  review(): void {
    this.reviewer.start(this.session.entries.value, (signal) => this.record(signal));
    this.tab.value = "Review";
  }

  saveRecord(): void {
    const { fileName } = viewOf(this.session.game.value);
    this.playable
      .task()
      .start(async (signal) => saveRecord(await this.record(signal), fileName, signal));
  }

  close(): void {
    this.unsubscribe();
    this.listed.value?.close();
    this.analyst.value.stop();
    this.reviewer.stop();
  }

  private async record(signal: AbortSignal): Promise<Record> {
    const { entries, names } = this.session;
    return this.file?.record ?? recordOf(entries.value, names, signal);
  }
}
