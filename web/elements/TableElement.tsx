import { computed, effect, type Signal, signal, untracked } from "@preact/signals";
import { type Game, GameSchema, type Move, MoveSchema, Phase, toJson } from "@rollwright/client";
import { type ComponentChildren, render } from "preact";
import { ElementContext } from "./board/context";
import { PressGuard } from "./board/pressGuard";
import type { Json, RollwrightEvents, TableProperties, Words } from "./elements";
import type { Settings } from "./play/session";
import { PageFault, type Problem } from "./server/problems";
import { Server } from "./server/server";
import { Task } from "./server/task";
import type { Viewer } from "./study/viewer";
import { sheet } from "./styles/sheet";
import { StalledCalls } from "./table/StalledCalls";
import { type Say, sayIn } from "./words/say";

// A page that is rendered on a server imports this where there is no DOM.
const Base = globalThis.HTMLElement ?? Object;

export const COMMON_ATTRIBUTES = ["server", "api-key", "pace", "viewpoint"];

/** What both elements do: keep a shadow root drawn, and open a game on a server if one is named. */
export abstract class TableElement extends Base implements TableProperties {
  readonly #attributes = signal<Readonly<Record<string, string | null>>>({});
  readonly #names = signal<readonly string[] | undefined>(undefined);
  readonly #words = signal<Words | undefined>(undefined);
  readonly #siteViewer = signal<Viewer | undefined>(undefined);
  readonly #opened = signal<Viewer | undefined>(undefined);
  readonly #server = signal<Server | undefined>(undefined);
  readonly #problem: Signal<Problem | undefined> = signal(undefined);
  readonly #guard = new PressGuard();
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #opening = new Task((problem) => this.fail(problem));
  readonly #pace = computed(() => Math.max(0, this.number("pace") ?? 1));
  /** What the game on show, or the one on its way, was opened from. */
  #openedFrom: string | undefined;
  #unmount: (() => void)[] | undefined;

  /** All the attributes and properties that say which game to open. */
  protected abstract get source(): unknown[];
  protected abstract open(settings: Settings, signal: AbortSignal): Promise<Viewer>;
  protected abstract draw(viewer: Viewer | undefined, say: Say): ComponentChildren;
  /** Passes on what happens in a game as events, until the function returned is called. */
  protected abstract watch(viewer: Viewer): () => void;

  get names() {
    return this.#names.value;
  }
  set names(names) {
    this.#names.value = names;
  }

  get words() {
    return this.#words.value;
  }
  set words(words) {
    this.#words.value = words;
  }

  /** Our own site opens its games itself, to share them with its panels. */
  get viewer() {
    return this.#siteViewer.value ?? this.#opened.value;
  }
  set viewer(viewer) {
    this.#siteViewer.value = viewer;
  }

  attributeChangedCallback(name: string, _: string | null, value: string | null): void {
    this.#attributes.value = { ...this.#attributes.peek(), [name]: value };
  }

  // A moment later, so that an element which is only moved goes on undisturbed.
  connectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected && !this.#unmount) this.#mount();
    });
  }

  disconnectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected) return;
      for (const stop of this.#unmount ?? []) stop();
      this.#unmount = undefined;
    });
  }

  /** An attribute's text, unless it is missing or blank. */
  protected text(name: string): string | undefined {
    return this.#attributes.value[name]?.trim() || undefined;
  }

  protected needed(name: string): string {
    const text = this.text(name);
    if (!text) throw new PageFault("noAttribute", { name });
    return text;
  }

  protected number(name: string): number | undefined {
    const number = Number(this.text(name));
    return Number.isFinite(number) ? number : undefined;
  }

  protected flag(name: string): boolean {
    return typeof this.#attributes.value[name] === "string";
  }

  protected emit<Name extends keyof RollwrightEvents>(
    name: Name,
    detail: RollwrightEvents[Name]["detail"],
  ): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }

  protected emitMove(move: Move, after: Game): void {
    const game = toJson(GameSchema, after) as Json;
    this.emit("rollwright-move", { move: toJson(MoveSchema, move) as Json, game });
    if (after.phase === Phase.OVER) this.emit("rollwright-end", { result: game.result, game });
  }

  /** Shows why there is no game, or with nothing takes that away. */
  protected fail(problem: Problem | undefined): void {
    this.#problem.value = problem;
    if (problem) this.#report(problem);
  }

  /** Opens the game afresh. */
  protected reopen(): void {
    this.#opened.value?.close();
    this.#opened.value = undefined;
    this.#server.value = undefined;
    this.#opening.stop();
    if (!["server", "src", "position", "players"].some((name) => this.text(name))) return;
    this.fail(undefined);
    this.#opening.start(async (signal) => {
      const server = this.#connect();
      const tutor = computed(() => this.flag("tutor"));
      this.#server.value = server;
      this.#opened.value = await this.open({ server, pace: this.#pace, tutor }, signal);
    });
  }

  #connect(): Server {
    const value = this.needed("server");
    const url = URL.canParse(value, document.baseURI) && new URL(value, document.baseURI);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new PageFault("badAttribute", { name: "server", value, wanted: "https://HOST" });
    }
    const apiKey = this.text("api-key");
    if (apiKey && !/^[!-~]+$/.test(apiKey)) {
      throw new PageFault("badAttribute", { name: "api-key", value: "…", wanted: "ASCII" });
    }
    return new Server(url.href, { apiKey, onProblem: (problem) => this.#report(problem) });
  }

  #report({ phrase, ...cause }: Problem): void {
    this.emit("rollwright-error", { ...cause, message: phrase(sayIn(this.words ?? {}), []) });
  }

  #mount(): void {
    // A property that was set before the element was defined hides its accessor.
    for (const [name, value] of Object.entries(this)) {
      if (name in Object.getPrototypeOf(this) && Reflect.deleteProperty(this, name))
        Reflect.set(this, name, value);
    }
    this.#root.adoptedStyleSheets = [sheet()];
    const Root = () => this.#drawRoot();
    render(<Root />, this.#root);
    this.#unmount = [
      effect(() => {
        const source = JSON.stringify([this.text("server"), this.text("api-key"), this.source]);
        // A host may change several at once.
        queueMicrotask(() => this.#follow(source));
      }),
      effect(() => {
        const { viewer } = this;
        return viewer && untracked(() => this.#run(viewer));
      }),
      () => render(null, this.#root),
    ];
  }

  #follow(source: string): void {
    if (source === this.#openedFrom) return;
    this.#openedFrom = source;
    this.reopen();
  }

  #run(viewer: Viewer): () => void {
    const unwatch = this.watch(viewer);
    viewer.session.wake();
    return () => {
      unwatch();
      viewer.session.suspend();
    };
  }

  #drawRoot() {
    const say = sayIn(this.words ?? {}, getComputedStyle(this).direction === "rtl");
    const [server, problem, viewer] = [this.#server.value, this.#problem.value, this.viewer];
    return (
      <ElementContext.Provider value={{ say, pace: this.#pace.value, guard: this.#guard }}>
        <div class="root" part="root">
          {server && <StalledCalls server={server} />}
          {problem ? (
            <div class="problem">
              <p role="alert">{problem.phrase(say, [])}</p>
            </div>
          ) : server && !viewer ? (
            server.stalled.value.length === 0 && <p class="empty">{say("loading")}</p>
          ) : (
            this.draw(viewer, say)
          )}
        </div>
      </ElementContext.Provider>
    );
  }
}
