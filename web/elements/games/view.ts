import type { Game, LegalMovesResponse, Move, Step } from "@rollwright/client";
import type { FunctionComponent } from "preact";
import type { Tone } from "../board/Arrow";
import type { Facts, Json, Refusal } from "../elements";
import type { Key, Names, Phrase, Say } from "../words/say";

/** What a board tells of the player's tries. It knows no rules and no server. */
export interface Mover {
  step(route: readonly Step[]): void;
  play(move: Move): void;
  refuse(why: Phrase): void;
  /** Finds out what is wrong with each of some moves, and says it in `word`'s way. */
  explain(tries: readonly Move[], word?: (refusals: readonly Refusal[]) => Phrase): void;
}

/** A position, and how far the turn in it has come. */
export interface Turn {
  game: Game;
  legal: LegalMovesResponse | undefined;
  steps: readonly Step[];
}

export interface DrawnMove {
  move: Move;
  tone: Tone;
}

export interface BoardProps extends Turn {
  mover: Mover;
  names: Names;
  /** The player who sits at the bottom of the screen. */
  near: number;
  /** The player for whom the board is numbered. */
  reader: number;
  /** The move that led here. */
  last: Move | undefined;
  arrows: readonly DrawnMove[];
}

export interface PlayerProps {
  game: Game;
  player: number;
}

/** A rule that one game has and another may not. */
export type Term = readonly [Key, Facts?];

/** All that the elements need to know of one game. */
export interface GameView {
  Board: FunctionComponent<BoardProps>;
  /** The roll, for a board that has no room for it. */
  Roll?: FunctionComponent<{ game: Game }>;
  /** A player's piece, small enough to stand beside a name. */
  Badge: FunctionComponent<PlayerProps>;
  /** How a player stands, under their name. */
  Standing: FunctionComponent<PlayerProps>;

  /** The values of the `game` attribute that mean this game, and the options that each implies. */
  variants(players: number | undefined): Record<string, Json>;
  dicePerRoll: number;
  players(game: Game): number;
  /** They are out of a game that others play on. */
  hasLeft?(game: Game, player: number): boolean;
  /** The ways to give up. */
  resignations(game: Game): Move[];
  /** For a game whose turn is made a step at a time, and ended with Done. */
  stepping?: {
    stepsOf(move: Move): readonly Step[];
    /** The play that `made` amounts to, once no step is left. */
    wholePlay(legal: LegalMovesResponse, made: readonly Step[]): Move | undefined;
  };

  terms(game: Game): Term[];
  /** What players must not miss in this position. */
  notices(say: Say, names: Names, game: Game): string[];
  /** Why the mover may want to think again, whether or not the tutor is on. */
  warning?(before: Game, after: Game): Key | undefined;
  describeOffer?(say: Say, names: Names, game: Game): string;
}
