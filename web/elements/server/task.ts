import { GivenUp, isRefusal, PageFault, type Problem, problemOf } from "./problems";

/** One line of work. Starting it again abandons what it was doing, so no late reply can land. */
export class Task {
  private controller = new AbortController();

  constructor(private readonly onRefusal: (problem: Problem) => void) {}

  start(work: (signal: AbortSignal) => Promise<unknown>): void {
    this.stop();
    this.controller = new AbortController();
    const { signal } = this.controller;
    work(signal).catch((error: unknown) => {
      if (signal.aborted || error instanceof GivenUp) return;
      if (!isRefusal(error) && !(error instanceof PageFault)) throw error;
      this.onRefusal(problemOf(error));
    });
  }

  stop(): void {
    this.controller.abort();
  }
}

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
