import { GivenUp, isRefusal } from "./connection";
import { describeRefusal } from "./wording";

/** One line of work. Starting it again abandons what it was doing, so no late reply can land. */
export class Task {
  private controller = new AbortController();

  constructor(private readonly onRefusal: (message: string) => void) {}

  start(work: (signal: AbortSignal) => Promise<unknown>): void {
    this.stop();
    this.controller = new AbortController();
    const { signal } = this.controller;
    work(signal).catch((error: unknown) => {
      if (signal.aborted || error instanceof GivenUp) return;
      if (!isRefusal(error)) throw error;
      this.onRefusal(describeRefusal(error));
    });
  }

  stop(): void {
    this.controller.abort();
  }
}

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** A field that the API always sets, although protobuf lets any message be missing. */
export function required<T>(field: T | undefined): T {
  if (field === undefined) throw new Error("The server's reply lacks a field");
  return field;
}
