import { batch, signal } from "@preact/signals";
import {
  fromJson,
  GameSchema,
  type LegalMovesResponse,
  LegalMovesResponseSchema,
  type Move,
  MoveSchema,
} from "@rollwright/client";
import type { BoardProperties, Json } from "../elements";
import { viewOf } from "../games";
import type { DrawnMove } from "../games/view";
import { fromHost } from "../server/problems";
import { wordRefusal } from "../words/say";
import { HostedGame } from "./hostedGame";

export type Given = Partial<
  Pick<BoardProperties, "moves" | "lastMove" | "elapsedMs" | "error" | "arrows">
> & {
  game?: Json;
};

// A host's server may be newer than these elements.
const LENIENT = { ignoreUnknownFields: true };

function readMove(name: string, json: Json): Move {
  return fromHost(name, () => fromJson(MoveSchema, json, LENIENT));
}

function readLegal(moves: Given["moves"]): LegalMovesResponse | undefined {
  const json = (Array.isArray(moves) ? { moves } : (moves ?? {})) as Json;
  const legal = fromHost("moves", () => fromJson(LegalMovesResponseSchema, json, LENIENT));
  return legal.stepGraph || legal.moves.length > 0 ? legal : undefined;
}

/** Keeps a board in step with the properties that its host sets. */
export class HostProperties {
  readonly given: Given = {};
  readonly hosted = signal<HostedGame | undefined>(undefined);
  readonly last = signal<Move | undefined>(undefined);
  readonly arrows = signal<readonly DrawnMove[]>([]);

  constructor(private readonly report: (move: Move) => void) {}

  /**
   * Takes the properties that were set together. A host that polls may set the same game and moves
   * again and again, which leaves a half-made turn as it is.
   */
  update(change: Given): void {
    const { given } = this;
    const differs = (name: keyof Given) =>
      name in change && JSON.stringify(change[name]) !== JSON.stringify(given[name]);
    const [newGame, newMoves] = [differs("game"), differs("moves")];
    // The moves of the last position must not be offered in this one.
    if (newGame && given.game) Object.assign(given, { moves: undefined, elapsedMs: 0 });
    Object.assign(given, change);

    batch(() => {
      this.last.value = given.lastMove && readMove("lastMove", given.lastMove);
      this.arrows.value = (given.arrows ?? []).map(({ move, tone }) => ({
        move: readMove("arrows", move),
        tone,
      }));
      if (newGame) this.showGame();
      const hosted = this.hosted.value;
      if (!hosted) return;
      const reopened = !hosted.legal.value && ("moves" in change || change.error);
      if (newGame || newMoves || reopened) {
        hosted.legal.value = readLegal(given.moves);
        // A turn that was sent stays on show until the host answers it.
        if (newGame || hosted.legal.value) hosted.setSteps([]);
      }
      if (change.error) hosted.refusal.value = wordRefusal(change.error);
      if (newGame || "elapsedMs" in change) {
        hosted.stopwatch.reset(given.elapsedMs);
        hosted.stopwatch.start(hosted.game.value);
      }
    });
  }

  private showGame(): void {
    const json = this.given.game;
    const game = json && fromHost("game", () => fromJson(GameSchema, json, LENIENT));
    // It throws for a game that has no board.
    if (game) viewOf(game);
    const hosted = this.hosted.value;
    if (game && hosted) hosted.game.value = game;
    else this.hosted.value = game && new HostedGame(game, this.report);
  }
}
