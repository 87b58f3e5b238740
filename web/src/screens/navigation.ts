// Which game is on show, and the address that leads back to it.
import { batch, effect, signal } from "@preact/signals";
import type { Game, ListGamesResponse } from "@rollwright/client";
import { pastOf } from "../play/history";
import { readLink, writeLink } from "../play/link";
import { type OpenGame, resumeGame, startGame, studyFile, studyPosition } from "../play/opening";
import type { Seat } from "../play/seats";
import { call } from "../server/connection";
import type { NewGame } from "../server/requests";
import { required, Task } from "../server/task";
import type { Upload } from "../study/file";

export const catalogue = signal<ListGamesResponse | undefined>(undefined);
export const current = signal<(OpenGame & { key: number }) | undefined>(undefined);
/** The form for a new game is on show, perhaps to play on from a position. */
export const choosing = signal<{ from?: Game } | undefined>(undefined);
/** Why a link, a position or a file did not open. */
export const refusal = signal("");

const opening = new Task((message) => {
  refusal.value = message;
  if (!current.value) choosing.value ??= {};
  else updateAddress();
});

/** A link to the game, or for a file to the position on show. */
export function linkTo({ session, viewer }: OpenGame): string {
  const { seats, studying: study } = session;
  const { state } = viewer.file ? viewer.playable.game.value : session.game.value;
  if (viewer.file) return writeLink({ state, seats, study });
  const past = pastOf(session.entries.value);
  return writeLink({ state, seats, study, paused: session.paused.value, past });
}

function updateAddress(): void {
  const game = current.value;
  if (!game) return;
  const upload = game.viewer.file?.upload;
  try {
    history.replaceState(upload, "", upload ? "#file" : linkTo(game));
  } catch {
    // Safari limits how often the address may change, which two fast AIs can exceed.
  }
}

function leave(): void {
  const { session, viewer } = current.value ?? {};
  session?.stopwatch.save(session.game.value);
  session?.pause();
  viewer?.close();
}

function open(
  work: (catalogue: ListGamesResponse, signal: AbortSignal) => Promise<OpenGame | undefined>,
  { newEntry = true } = {},
): void {
  refusal.value = "";
  opening.start(async (signal) => {
    catalogue.value ??= await call(({ engine }, o) => engine.listGames({}, o), signal);
    const game = await work(catalogue.value, signal);
    if (!game) return;
    // The browser's Back then leads to the game that this one replaces.
    if (current.value && newEntry) history.pushState(null, "");
    batch(() => {
      leave();
      current.value = { ...game, key: (current.value?.key ?? 0) + 1 };
      choosing.value = undefined;
    });
    scrollTo(0, 0);
  });
}

function followAddress(): void {
  const [{ hash }, upload] = [location, history.state as Upload | null];
  open(
    async (catalogue, signal) => {
      if (upload?.content) return studyFile(upload, signal);
      const link = readLink(
        hash,
        catalogue.levels.map(({ level }) => level),
      );
      if (link) return resumeGame(link, catalogue, signal);
      choosing.value = {};
      return undefined;
    },
    { newEntry: false },
  );
}

export function start(request: NewGame, seats: Seat[]): void {
  open((catalogue, signal) => startGame(request, seats, catalogue, signal));
}

export function openPosition(position: string): void {
  open((_, signal) => studyPosition(position, signal));
}

export function openFile(file: File): void {
  open(async ({ limits }, signal) => {
    const tooLarge = file.size > required(limits).maxRecordBytes;
    // A folder can be dropped, and cannot be read.
    const bytes = tooLarge ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (bytes) return studyFile({ name: file.name, content: new Uint8Array(bytes) }, signal);
    refusal.value = `${file.name} ${tooLarge ? "is too large for a match file" : "cannot be read"}.`;
    return undefined;
  });
}

/** Shows the form for a new game, or with nothing goes back to the game. */
export function choose(form: { from?: Game } | undefined): void {
  opening.stop();
  choosing.value = form;
  refusal.value = "";
  updateAddress();
}

export function navigate(): void {
  effect(updateAddress);
  followAddress();
  addEventListener("popstate", followAddress);
  addEventListener("pagehide", () => {
    const session = current.value?.session;
    session?.stopwatch.save(session.game.value);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    const [file] = clipboardData?.files ?? [];
    const text = clipboardData?.getData("text").trim();
    if (target instanceof Element && target.matches("input, textarea")) return;
    if (text) openPosition(text);
    else if (file) openFile(file);
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
}
