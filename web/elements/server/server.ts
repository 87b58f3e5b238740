import { computed, signal } from "@preact/signals";
import {
  Code,
  connect,
  ErrorReason,
  type Game,
  type Interceptor,
  type Move,
  type Rollwright,
  RollwrightError,
} from "@rollwright/client";
import { required } from "../required";
import { GivenUp, isRefusal, PageFault, type Problem, problemOf } from "./problems";

/** A game's first call waits while the server compiles it. */
const TIMEOUT_MS = 120_000;
/** Analysis, reviews and playing like a person all need this level. */
export const LOWEST_JUDGING_LEVEL = 5;

export interface Stalled {
  problem: Problem;
  needsKey: boolean;
  retry(): void;
  /** Set if the page can do without the answer. */
  giveUp?(): void;
}

type Send<T> = (client: Rollwright, options: { signal: AbortSignal }) => Promise<T>;

interface Options {
  apiKey?: string;
  interceptors?: Interceptor[];
  /** Hears of each failure that holds up the game. */
  onProblem?(problem: Problem): void;
}

export class Server {
  readonly apiKey = signal<string | undefined>(undefined);
  /** The calls that failed through no fault of their own, and wait to be tried again. */
  readonly stalled = signal<readonly Stalled[]>([]);
  /** The highest level that the API key allows, once a call has asked for more. */
  readonly maxLevel = signal<number | undefined>(undefined);

  private readonly client = computed(() =>
    connect(this.url, {
      apiKey: this.apiKey.value,
      json: true,
      timeoutMs: TIMEOUT_MS,
      interceptors: this.options.interceptors,
    }),
  );

  constructor(
    private readonly url: string,
    readonly options: Options,
  ) {
    this.apiKey.value = options.apiKey;
  }

  /** The `level` of an analysis or a review: the default, unless the key allows only less. */
  get judgingLevel(): number | undefined {
    const max = this.maxLevel.peek();
    return max && Math.max(max, LOWEST_JUDGING_LEVEL);
  }

  setApiKey(key: string): void {
    this.apiKey.value = key;
    this.maxLevel.value = undefined;
    this.retryAll();
  }

  retryAll(): void {
    for (const call of this.stalled.value) call.retry();
  }

  /**
   * Makes a call. A lost connection, a busy AI or a missing key only stalls it until the player
   * retries, so callers handle nothing but refusals. The server stores no games, which makes every
   * call safe to repeat. One that asked for too high a level is made again with `maxLevel` set.
   */
  async call<T>(request: Send<T>, signal: AbortSignal, optional = false): Promise<T> {
    for (;;) {
      const maxLevel = this.maxLevel.peek();
      try {
        const response = await request(this.client.peek(), { signal });
        signal.throwIfAborted();
        return response;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof RollwrightError)) throw error;
        if (error.reason === ErrorReason.LEVEL_NOT_ALLOWED && maxLevel === undefined) {
          this.maxLevel.value = Number(error.facts.max_level);
        } else if (isRefusal(error)) throw error;
        else await this.stall(error, signal, optional);
        signal.throwIfAborted();
      }
    }
  }

  /** A `call` that may also throw `GivenUp`: people can play on while the AI is down. */
  callAi<T>(request: Send<T>, signal: AbortSignal): Promise<T> {
    return this.call(request, signal, true);
  }

  /** A move as the server would make it, or its refusal. That changes nothing: it stores nothing. */
  async tryMove({ state, clock }: Game, value: Move, signal: AbortSignal): Promise<Move> {
    const request = { state, choice: { case: "move", value }, elapsedMs: clock && 0 } as const;
    return required(
      (await this.call(({ engine }, o) => engine.applyMove(request, o), signal)).move,
    );
  }

  private async stall(error: RollwrightError, signal: AbortSignal, optional: boolean) {
    const silent = error.code === Code.Unavailable && error.reason === ErrorReason.UNSPECIFIED;
    const barred = silent && (await this.barsThisPage(signal));
    signal.throwIfAborted();
    const { origin } = location;
    const problem = problemOf(barred ? new PageFault("originNotAllowed", { origin }) : error);
    this.options.onProblem?.(problem);
    await new Promise<void>((resolve, reject) => {
      const end = (settle: () => void) => {
        signal.removeEventListener("abort", retry);
        removeEventListener("online", retry);
        this.stalled.value = this.stalled.value.filter((call) => call.retry !== retry);
        settle();
      };
      const retry = () => end(resolve);
      const giveUp = optional ? () => end(() => reject(new GivenUp())) : undefined;
      signal.addEventListener("abort", retry);
      addEventListener("online", retry);
      const needsKey = error.code === Code.Unauthenticated;
      this.stalled.value = [...this.stalled.value, { problem, needsKey, retry, giveUp }];
    });
  }

  /** A browser reports a CORS refusal as a lost connection, but lets a blind request through. */
  private async barsThisPage(signal: AbortSignal): Promise<boolean> {
    const reaches = (mode: RequestMode) =>
      fetch(`${this.url.replace(/\/$/, "")}/healthz`, { mode, signal }).then(Boolean, () => false);
    return (await reaches("no-cors")) && !(await reaches("cors"));
  }
}
