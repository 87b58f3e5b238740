import type { Candidate, Game } from "@rollwright/client";
import type { FunctionComponent } from "preact";
import type { Key } from "../../elements/words/say";
import type { Form } from "../form/form";
import type { NewGame } from "../server";

export type Options = NewGame["options"];

/** All that the site needs to know of one game, beside its board. */
export interface GamePages {
  Rules: FunctionComponent<{ game: Game }>;
  /** What each of the board's terms means. */
  meanings: Partial<Record<Key, string>>;
  /** Few have played it before, so a new game opens with the rules. */
  unfamiliar(game: Game): boolean;

  /** A corner of the board, for the menu. */
  Picture: FunctionComponent;
  Fields: FunctionComponent<{ form: Form }>;
  /** What `Fields` asks for. Without `players`, a position says how many there are. */
  readFields(form: Form, players: number | undefined): Options;
  /** What `NewGame` needs beside a game's position text, which may lack some options. */
  optionsOf(game: Game): Options;
  /** As in `PrRange.variant`. */
  variantIn?(options: Options): string;

  exampleMove: string;
  fileName(game: Game): string;
  /** More of a candidate's chances than the chance to win. */
  describeChances?(game: Game, candidate: Candidate): string | undefined;
}
