import { computed, signal } from "@preact/signals";
import type { Move, Record } from "@rollwright/client";
import { type Entry, isJudged, isListed, numbered, recordOf } from "../play/history";
import type { Served } from "../play/served";
import type { Session } from "../play/session";
import { isMistake } from "../play/tutor";
import { Task } from "../server/task";
import { Analyst } from "./analyst";
import type { MatchFile } from "./file";
import { ListedPosition } from "./listedPosition";
import { Reviewer } from "./review";

/** A game, and all that looks at it without changing it: earlier positions, analysis and review. */
export class Viewer {
  readonly listed = signal<ListedPosition | undefined>(undefined);
  readonly reviewer: Reviewer;
  /** Each move's game and turn. */
  readonly places = computed(() => numbered(this.session.entries.value));
  /** Called when the player asks for an analysis. */
  onAnalyse: (() => void) | undefined;

  /** By token. A position keeps its own, so that coming back to it loses no figures. */
  private readonly analysts = new Map<string, Analyst>();
  private readonly unsubscribe: () => void;

  constructor(
    readonly session: Session,
    readonly file?: MatchFile,
  ) {
    this.reviewer = new Reviewer(session.server, this.task());
    this.unsubscribe = session.game.subscribe(() => {
      const entry = this.listed.value?.entry;
      if (!entry || !session.entries.value.includes(entry)) this.show(undefined);
    });
  }

  /** The position on show. */
  get playable(): Served {
    return this.listed.value ?? this.session;
  }

  /** The move that was made in it, unless it is the latest. */
  get entry(): Entry | undefined {
    return this.listed.value?.entry;
  }

  /** That move, if the AI can judge it. */
  get played(): Move | undefined {
    const { entry } = this;
    return entry && !this.file?.illegal.has(entry) && isJudged(entry.move) ? entry.move : undefined;
  }

  get analyst(): Analyst {
    const game = this.playable.game.value;
    const analyst =
      this.analysts.get(game.state) ?? new Analyst(this.session.server, game, this.task());
    this.analysts.set(game.state, analyst);
    return analyst;
  }

  /** The moves that stepping stops at. A roll is one if it was a cube decision of any weight. */
  get stops(): Entry[] {
    const shown = this.entry;
    return this.session.entries.value.filter(
      (entry) => isListed(entry) || entry === shown || this.reviewer.verdictOf(entry)?.counted,
    );
  }

  /** A line of work whose refusals are shown under whichever position is then on show. */
  task(): Task {
    return new Task(({ phrase }) => {
      this.playable.refusal.value = phrase;
    });
  }

  /** Shows the position in which a move was made, or with none the latest. */
  show(entry: Entry | undefined): void {
    const game = entry?.before ?? this.file?.last;
    this.stopAnalysing();
    this.listed.value =
      game && new ListedPosition(game, this.session.server, entry, (move) => this.analyse(move));
    if (this.played) this.analyst.include(this.played.notation);
  }

  /** Goes forward or back by a move, or to the next one that is a mistake. */
  step(direction: 1 | -1, toMistake = false): void {
    const { stops, entry: shown } = this;
    const at = shown ? stops.indexOf(shown) : stops.length;
    const ahead = direction > 0 ? stops.slice(at + 1) : stops.slice(0, at).reverse();
    const entry = ahead.find((stop) => !toMistake || isMistake(this.reviewer.verdictOf(stop)));
    if (entry || (shown && direction > 0 && !toMistake)) this.show(entry);
  }

  /** Finds the best moves in the position on show, and how bad `move` is. */
  analyse(move?: Move): void {
    this.playable.setSteps([]);
    this.analyst.analyse(move);
    this.onAnalyse?.();
  }

  review(): void {
    this.reviewer.start(this.session.entries.value, (signal) => this.record(signal));
  }

  async record(signal: AbortSignal): Promise<Record> {
    if (this.file) return this.file.record;
    const { server, entries, seats } = this.session;
    const record = await recordOf(server, entries.value, signal);
    return { ...record, playerNames: seats.map(({ name }) => name) };
  }

  close(): void {
    this.unsubscribe();
    this.stopAnalysing();
    this.reviewer.stop();
  }

  private stopAnalysing(): void {
    this.listed.value?.close();
    for (const analyst of this.analysts.values()) analyst.stop();
  }
}
