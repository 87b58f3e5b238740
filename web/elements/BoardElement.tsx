import { signal } from "@preact/signals";
import { GameSchema, MoveSchema, Phase, toJson } from "@rollwright/client";
import type { BoardProperties, Json } from "./elements";
import type { Entry } from "./play/history";
import { type Given, HostProperties } from "./play/hostProperties";
import type { Settings } from "./play/session";
import { startSession, type Wanted } from "./play/starting";
import { PageFault, problemOf } from "./server/problems";
import { Viewer } from "./study/viewer";
import { COMMON_ATTRIBUTES, TableElement } from "./TableElement";
import { Button } from "./table/Button";
import { HostedTable } from "./table/HostedTable";
import { ServedTable } from "./table/ServedTable";
import type { Say } from "./words/say";

/** `<rollwright-board>`: a game on a server, or with none a view of the host's own. */
export class BoardElement extends TableElement implements BoardProperties {
  static observedAttributes = [
    ...COMMON_ATTRIBUTES,
    "game",
    "players",
    "position",
    "seed",
    "options",
    "tutor",
  ];

  declare moves: Given["moves"];
  declare lastMove: Given["lastMove"];
  declare elapsedMs: Given["elapsedMs"];
  declare error: Given["error"];
  declare arrows: Given["arrows"];

  static {
    for (const name of ["moves", "lastMove", "elapsedMs", "error", "arrows"] as const) {
      Object.defineProperty(BoardElement.prototype, name, {
        get(this: BoardElement) {
          return this.#get(name);
        },
        set(this: BoardElement, value) {
          this.#set({ [name]: value ?? undefined });
        },
      });
    }
  }

  readonly #options = signal<Json | undefined>(undefined);
  readonly #host = new HostProperties((move) =>
    this.emit("rollwright-move", { move: toJson(MoveSchema, move) as Json }),
  );
  /** The properties set since the board last took them. */
  #change: Given | undefined;

  get game() {
    const game = this.viewer?.session.game.value;
    return game ? (toJson(GameSchema, game) as Json) : this.#get("game");
  }
  // React sets a property wherever there is one of the attribute's name.
  set game(game: BoardProperties["game"]) {
    if (typeof game === "string") this.setAttribute("game", game);
    else this.#set({ game: game ?? undefined });
  }

  get options() {
    return this.#options.value ?? this.text("options");
  }
  set options(options: BoardProperties["options"]) {
    if (typeof options === "string") this.setAttribute("options", options);
    this.#options.value = typeof options === "string" ? undefined : options;
  }

  protected get source(): [Wanted] {
    const [game, players, position, seed] = ["game", "players", "position", "seed"].map((name) =>
      this.text(name),
    );
    return [{ game, players, position, seed, options: this.options }];
  }

  protected async open(settings: Settings, signal: AbortSignal): Promise<Viewer> {
    return new Viewer(await startSession(this.source[0], settings, signal));
  }

  protected watch({ session }: Viewer): () => void {
    const listener = ({ move, after }: Entry) => this.emitMove(move, after);
    session.listeners.add(listener);
    return () => session.listeners.delete(listener);
  }

  protected draw(viewer: Viewer | undefined, say: Say) {
    const shared = { names: this.names ?? [], viewpoint: this.number("viewpoint") };
    if (viewer) {
      const again = this.text("server") && viewer.playable.game.value.phase === Phase.OVER;
      return (
        <ServedTable viewer={viewer} {...shared}>
          {again && (
            <Button primary part="again" label={say("playAgain")} onClick={() => this.reopen()} />
          )}
        </ServedTable>
      );
    }
    const { hosted, last, arrows } = this.#host;
    return (
      hosted.value && (
        <HostedTable hosted={hosted.value} last={last.value} arrows={arrows.value} {...shared} />
      )
    );
  }

  #get<Name extends keyof Given>(name: Name): Given[Name] {
    return { ...this.#host.given, ...this.#change }[name];
  }

  #set(change: Given): void {
    if (!this.#change) queueMicrotask(() => this.#take());
    this.#change = { ...this.#change, ...change };
  }

  #take(): void {
    const change = this.#change ?? {};
    this.#change = undefined;
    const { hosted, given } = this.#host;
    const wasOn = hosted.value && hosted.value.game.value.phase !== Phase.OVER;
    try {
      this.#host.update(change);
    } catch (error) {
      if (!(error instanceof PageFault)) throw error;
      this.fail(problemOf(error));
      return;
    }
    if (!this.text("server")) this.fail(undefined);
    if (wasOn && given.game && hosted.value?.game.value.phase === Phase.OVER) {
      this.emit("rollwright-end", { result: given.game.result, game: given.game });
    }
  }
}
