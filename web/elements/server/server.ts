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

interface Stalled {
  problem: Problem;
  needsKey: boolean;
  retry(): void;
  /** Set if the page can do without the answer. */
  giveUp?(): void;
}

/** The calls that need no AI. */
type Calls = Rollwright["engine"] & Rollwright["records"];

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

  call<Name extends keyof Calls>(
    name: Name,
    request: Parameters<Calls[Name]>[0],
    signal: AbortSignal,
  ): ReturnType<Calls[Name]> {
    const send: Send<unknown> = ({ engine, records }, options) =>
      ({ ...engine, ...records })[name](request as never, options);
    return this.send(send, signal, false) as ReturnType<Calls[Name]>;
  }

  /** Unlike `call`, it may throw `GivenUp`: people can play on while the AI is down. */
  callAi<T>(request: Send<T>, signal: AbortSignal): Promise<T> {
    return this.send(request, signal, true);
  }

  /** A move as the server would make it, or its refusal. That changes nothing: it stores nothing. */
  async tryMove({ state, clock }: Game, value: Move, signal: AbortSignal): Promise<Move> {
    const request = { state, choice: { case: "move", value }, elapsedMs: clock && 0 } as const;
    return required((await this.call("applyMove", request, signal)).move);
  }

  /**
   * A lost connection, a busy AI or a missing key only stalls it until the player
   * retries, so callers handle nothing but refusals. The server stores no games, which makes every
   * call safe to repeat. One that asked for too high a level is made again with `maxLevel` set.
   */
  private async send<T>(request: Send<T>, signal: AbortSignal, optional: boolean): Promise<T> {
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

  private async stall(error: RollwrightError, signal: AbortSignal, optional: boolean) {
    const problem = problemOf((await this.setupFault(error, signal)) ?? error);
    signal.throwIfAborted();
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

  /** Why a call got no answer from Rollwright, if the page or the server is set up wrongly. */
  private async setupFault({ code, reason }: RollwrightError, signal: AbortSignal) {
    if (reason !== ErrorReason.UNSPECIFIED) return undefined;
    if (code === Code.Unknown || code === Code.Unimplemented) {
      return new PageFault("notRollwright", { url: this.url });
    }
    // A browser reports a CORS refusal as a lost connection, but lets a blind request through.
    const reaches = (mode: RequestMode) =>
      fetch(`${this.url.replace(/\/$/, "")}/healthz`, { mode, signal }).then(Boolean, () => false);
    const barred =
      code === Code.Unavailable && (await reaches("no-cors")) && !(await reaches("cors"));
    return barred ? new PageFault("originNotAllowed", { origin: location.origin }) : undefined;
  }
}
