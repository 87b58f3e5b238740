import type { Candidate, Game, Move, Step, StepGraph } from "@rollwright/client";
import type { FunctionComponent } from "preact";
import type { Tone } from "../board/Arrow";
import type { Form } from "../form/form";
import type { Playable } from "../play/playable";
import type { Choice, NewGame } from "../server/requests";

export type Names = readonly string[];

export interface BoardProps {
  playable: Playable;
  names: Names;
  /** The player who sits at the bottom of the screen. */
  near: number;
  /** The player for whom the board is numbered. */
  reader: number;
  /** The move that led here. */
  last: Move | undefined;
  arrows: readonly { move: Move; tone: Tone }[];
}

export interface PlayerProps {
  game: Game;
  player: number;
}

/** A rule that one game has and another may not. */
export interface Option {
  name: string;
  meaning: string;
}

/** All that the page needs to know of one game. */
export interface GameView {
  Board: FunctionComponent<BoardProps>;
  /** The roll, for a board that has no room for it. */
  Roll?: FunctionComponent<{ game: Game }>;
  /** A player's piece, small enough to stand beside a name. */
  Badge: FunctionComponent<PlayerProps>;
  /** How a player stands, under their name. */
  Standing: FunctionComponent<PlayerProps>;
  Rules: FunctionComponent;
  /** Few have played it before, so a new game opens with the rules. */
  unfamiliar?: boolean;

  /** A corner of the board, for the menu. */
  Picture: FunctionComponent;
  Fields: FunctionComponent<{ form: Form }>;
  /** What `Fields` asks for. Without `players`, a position says how many there are. */
  readFields(form: Form, players: number | undefined): NewGame["options"];
  /** What `NewGame` needs beside a game's position text, which lacks some options. */
  optionsToContinue(game: Game): NewGame["options"];

  dicePerRoll: number;
  exampleMove: string;
  fileName: string;
  players(game: Game): number;
  /** The ways to give up, as notation. */
  resignations(game: Game): string[];
  /** For a game whose turn is made a step at a time, and ended with Done. */
  stepping?: {
    stepsOf(move: Move): readonly Step[];
    /** The play that `made` amounts to, once no step is left. */
    wholePlay(graph: StepGraph, made: readonly Step[]): Choice | undefined;
  };

  options(game: Game): Option[];
  /** What players must not miss in this position. */
  notices(game: Game, names: Names): string[];
  /** Why the mover may want to think again, whether or not the tutor is on. */
  warning?(before: Game, after: Game): string | undefined;
  describeOffer?(game: Game, names: Names): string;
  /** More of a candidate's chances than the chance to win. */
  describeChances?(game: Game, candidate: Candidate): string | undefined;
  /** The plain facts that explain a play. */
  describePlay?(candidate: Candidate): string | undefined;
  /** A refusal, with what a player needs to understand its words. */
  clarify?(message: string, game: Game, names: Names): string;
}
