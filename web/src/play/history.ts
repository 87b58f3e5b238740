import {
  create,
  type Game,
  GameRecordSchema,
  type Move,
  MoveKind,
  type Record,
  RecordSchema,
  type Result,
  TurnSchema,
} from "@rollwright/client";

export interface Entry {
  /** The token from before the move: all that it takes to go back. */
  before: string;
  move: Move;
  /** Set if the move ended a game. */
  result?: Result;
}

/** The moves that this page has seen. The server keeps none. */
export interface History {
  /** Where they start, unless it is the usual beginning. */
  start?: { position: string; scores: number[] };
  /** Moves were made before the page saw the game. */
  joined?: boolean;
  entries: readonly Entry[];
}

/** An empty history that starts at the position of `game`. */
export function historyFrom(game: Game, joined: boolean): History {
  const scores = game.table.case === "backgammon" ? game.table.value.scores : [];
  return { start: { position: game.position, scores }, joined, entries: [] };
}

export function extend(history: History, before: Game, move: Move, after: Game): History {
  // A record cannot start after a game's end or with an offer to resign, so it starts later.
  const resigning = before.table.case === "backgammon" && before.table.value.resignation;
  if (history.entries.length === 0 && (before.result || resigning)) return historyFrom(after, true);
  // A player who resigns leaves their roll unplayed, and checking the dice takes every roll.
  const made = move.kind === MoveKind.RESIGN ? { ...move, dice: before.dice } : move;
  const entry = { before: before.state, move: made, result: after.result };
  return { ...history, entries: [...history.entries, entry] };
}

/** What `WriteRecord` and `ReviewRecord` take: the table's options, and a turn for each move. */
export function toRecord(history: History, game: Game, playerNames: string[]): Record {
  const games = [create(GameRecordSchema, history.start)];
  for (const { move } of history.entries) {
    if (move.kind === MoveKind.NEXT) games.push(create(GameRecordSchema));
    else games.at(-1)?.turns.push(create(TurnSchema, { move }));
  }
  const { table } = game;
  return create(RecordSchema, {
    playerNames,
    games,
    options:
      table.case === "tandem"
        ? { case: "tandem", value: table.value.options ?? {} }
        : { case: "backgammon", value: table.value?.options ?? {} },
    // The proof numbers the rolls from the first, so it is no use to a part of a game.
    diceProof: history.joined ? undefined : game.diceProof,
  });
}
