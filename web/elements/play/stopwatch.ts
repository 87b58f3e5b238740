import type { Game } from "@rollwright/client";

/** The time that a person has taken since the last move. The server reads no clock of its own. */
export class Stopwatch {
  private spent = 0;
  private since: number | undefined;
  private alarm: ReturnType<typeof setTimeout> | undefined;

  get elapsedMs(): number {
    return Math.round(this.spent + (this.since === undefined ? 0 : performance.now() - this.since));
  }

  start({ clock }: Game, onTimeout?: () => void): void {
    this.stop();
    if (clock?.running === undefined) return;
    this.since = performance.now();
    if (!onTimeout) return;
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

  reset(spent = 0): void {
    this.stop();
    this.spent = spent;
  }
}
