import { ErrorReason, type Game, type Record, type ReplayStep } from "@rollwright/client";
import type { Entry } from "../play/history";
import { required } from "../required";
import type { Server } from "../server/server";
import { type Phrase, wordRefusal } from "../words/say";

const POSITIONS_PER_CALL = 1000;

export interface Upload {
  name: string;
  content: Uint8Array;
}

export interface MatchFile {
  upload: Upload;
  record: Record;
  entries: Entry[];
  last: Game;
  /** The moves that broke the rules and stood, each with its warning. */
  illegal: ReadonlyMap<Entry, Phrase>;
}

export async function readFile(
  server: Server,
  upload: Upload,
  signal: AbortSignal,
): Promise<MatchFile> {
  const read = { content: upload.content, allowIllegalPlays: true };
  const { record, warnings } = await server.call("readRecord", read, signal);
  const [games, steps] = [[] as Game[], [] as ReplayStep[]];
  for (let total = 1; games.length < total; ) {
    const request = { record, offset: games.length, limit: POSITIONS_PER_CALL };
    const page = await server.call("replayRecord", request, signal);
    games.push(...page.games);
    steps.push(...page.steps);
    total = page.total;
  }

  const entries: Entry[] = [];
  const illegal = new Map<Entry, Phrase>();
  for (const [index, { move, ...step }] of steps.entries()) {
    if (!move) continue;
    // A game that only its result ends has a last position as it stood, and another with the result.
    const ended = !steps[index + 1]?.move && steps[index + 2]?.gameIndex === step.gameIndex;
    const after = required(games[index + (ended ? 2 : 1)]);
    const entry = { before: required(games[index]), move, after };
    entries.push(entry);
    const warning = warnings.find(
      ({ gameIndex, turnIndex }) => gameIndex === step.gameIndex && turnIndex === step.turnIndex,
    );
    if (step.illegal) {
      const { reason = 0, metadata: facts, message = "" } = warning ?? {};
      const refusal = wordRefusal({ reason: ErrorReason[reason], facts, message });
      illegal.set(entry, (say, names) => say("illegal", { refusal: refusal(say, names) }));
    }
  }
  return { upload, record: required(record), entries, last: required(games.at(-1)), illegal };
}
