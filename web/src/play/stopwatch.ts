import type { Game } from "@rollwright/client";
import { recall, remember } from "../storage";

/** The time that a person has taken since the last move. The server reads no clock of its own. */
export class Stopwatch {
  private spent = 0;
  private since: number | undefined;
  private alarm: ReturnType<typeof setTimeout> | undefined;

  /** Takes over the time that this tab had spent on `game`, so that a reload wins none back. */
  constructor(game: Game) {
    const [state, spent] = recall("sessionStorage", "spent")?.split(" ") ?? [];
    if (state === game.state) this.spent = Number(spent) || 0;
  }

  get elapsedMs(): number {
    return Math.round(this.spent + (this.since === undefined ? 0 : performance.now() - this.since));
  }

  start({ clock }: Game, onTimeout: () => void): void {
    this.stop();
    if (clock?.running === undefined) return;
    this.since = performance.now();
    const check = () => {
      const left = clock.timeoutAfterMs - this.elapsedMs;
      if (left < 0) onTimeout();
      else this.alarm = setTimeout(check, left + 1);
    };
    this.alarm = setTimeout(check);
  }

  stop(): void {
    clearTimeout(this.alarm);
    this.spent = this.elapsedMs;
    this.since = undefined;
  }

  reset(): void {
    this.stop();
    this.spent = 0;
  }

  save({ state, clock }: Game): void {
    if (clock) remember("sessionStorage", "spent", `${state} ${this.elapsedMs}`);
  }
}
