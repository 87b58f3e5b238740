import type { Game, Record, ReplayStep } from "@rollwright/client";
import type { Entry } from "../play/history";
import { call } from "../server/connection";
import { required } from "../server/task";
import { sentence } from "../text";

const POSITIONS_PER_CALL = 1000;

/** A file as the player gave it. The browser's history keeps it, so it outlives a reload. */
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
  illegal: ReadonlyMap<Entry, string>;
}

export async function readFile(upload: Upload, signal: AbortSignal): Promise<MatchFile> {
  const read = { content: upload.content, allowIllegalPlays: true };
  const { record, warnings } = await call(({ records }, o) => records.readRecord(read, o), signal);
  const [games, steps] = [[] as Game[], [] as ReplayStep[]];
  for (let total = 1; games.length < total; ) {
    const request = { record, offset: games.length, limit: POSITIONS_PER_CALL };
    const page = await call(({ records }, o) => records.replayRecord(request, o), signal);
    games.push(...page.games);
    steps.push(...page.steps);
    total = page.total;
  }

  const entries: Entry[] = [];
  const illegal = new Map<Entry, string>();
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
    if (step.illegal) illegal.set(entry, sentence(warning?.message ?? "this broke the rules"));
  }
  return { upload, record: required(record), entries, last: required(games.at(-1)), illegal };
}

export async function saveRecord(record: Record, name: string, signal: AbortSignal): Promise<void> {
  const { content } = await call(({ records }, o) => records.writeRecord({ record }, o), signal);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new Uint8Array(content)], { type: "text/plain" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
