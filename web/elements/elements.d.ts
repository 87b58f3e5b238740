// The public face of the elements, and the types of the npm package.

/** A message of the API, in its JSON. */
// biome-ignore lint/suspicious/noExplicitAny: the protos describe the fields
export type Json = { [field: string]: any };

export type Facts = Readonly<Record<string, string | number | undefined>>;

/** Words by their keys in `english`: text with `{facts}` in it, or a function of the facts. */
export type Words = Readonly<Record<string, string | ((facts: Facts) => string) | undefined>>;

/** A failed call: its sentence, and the `reason` and `metadata` of its `ErrorInfo`. */
export interface Refusal {
  message: string;
  reason?: string;
  facts?: Readonly<Record<string, string>>;
}

export interface Arrow {
  move: Json;
  /** `best` is solid, and `played` dashed. */
  tone: "best" | "played";
}

export interface TableProperties {
  /** Indexed by player. */
  names: readonly string[] | undefined;
  words: Words | undefined;
}

export interface BoardProperties extends TableProperties {
  /** The `Game` on show. Set it where there is no `server`. Text sets the attribute. */
  game: Json | string | undefined;
  /** What may be played: a `LegalMoves` reply, best with `stepByStep`, or a list of `Move`. */
  moves: Json | readonly Json[] | undefined;
  /** The `Move` that led to `game`. */
  lastMove: Json | undefined;
  /** With a clock, the time that had passed since that move when this was set. */
  elapsedMs: number | undefined;
  /** Why the host turned down the move that it heard. The player may then try another. */
  error: Refusal | undefined;
  arrows: readonly Arrow[] | undefined;
  /** With a `server`, the game's options as for `NewGame`. Text sets the attribute. */
  options: Json | string | undefined;
}

export interface RollwrightEvents {
  /** `game` follows the move. With no `server` there is none: the move is the host's to make. */
  "rollwright-move": CustomEvent<{ move: Json; game?: Json }>;
  "rollwright-end": CustomEvent<{ result?: Json; game: Json }>;
  "rollwright-error": CustomEvent<Refusal>;
}

export interface RollwrightBoard extends HTMLElement, BoardProperties {}
export interface RollwrightReplay extends HTMLElement, TableProperties {}

/** Every word that the elements show, to translate from. */
export const english: Readonly<Record<string, string>>;

declare global {
  interface HTMLElementTagNameMap {
    "rollwright-board": RollwrightBoard;
    "rollwright-replay": RollwrightReplay;
  }
  interface GlobalEventHandlersEventMap extends RollwrightEvents {}
}
