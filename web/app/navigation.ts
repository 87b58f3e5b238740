// Which game is on show, and the address that leads back to it.
import { batch, effect, signal } from "@preact/signals";
import type { Game, ListGamesResponse } from "@rollwright/client";
import { pastOf } from "../elements/play/history";
import type { Seat } from "../elements/play/seats";
import { required } from "../elements/required";
import { Task } from "../elements/server/task";
import type { Upload } from "../elements/study/file";
import { openFile } from "../elements/study/openFile";
import type { Viewer } from "../elements/study/viewer";
import { linkIn, readLink, writeLink } from "./link";
import { resumeGame, startGame, studyPosition } from "./opening";
import { firstTab, tab } from "./panels/tabs";
import { settings } from "./preferences";
import { type NewGame, server } from "./server";
import { recall, remember } from "./storage";
import { stopRollout } from "./study/rollout";
import { say } from "./words";

export const catalogue = signal<ListGamesResponse | undefined>(undefined);
export const current = signal<{ viewer: Viewer; key: number } | undefined>(undefined);
/** The page of puzzles is on show, with these fields of its address. */
export const puzzle = signal<URLSearchParams | undefined>(undefined);
/** The form for a new game is on show, perhaps to play on from a position. */
export const choosing = signal<{ from?: Game } | undefined>(undefined);
/** Why a link, a position or a file did not open. */
export const refusal = signal("");

const opening = new Task(({ phrase }) => {
  refusal.value = phrase(say, []);
  if (!current.value && !puzzle.value) choosing.value ??= {};
  else updateAddress();
});

/** A link to the game, or for a file to the position on show. */
export function linkTo(viewer: Viewer): string {
  const { session } = viewer;
  const { seats, studying: study } = session;
  const { state } = viewer.file ? viewer.playable.game.value : session.game.value;
  if (viewer.file) return writeLink({ state, seats, study });
  const past = pastOf(session.entries.value);
  return writeLink({ state, seats, study, paused: session.paused.value, past });
}

function updateAddress(): void {
  const viewer = current.value?.viewer;
  if (!viewer || puzzle.value) return;
  // The browser's history keeps a file, so that it outlives a reload.
  const upload = viewer.file?.upload;
  try {
    history.replaceState(upload, "", upload ? "#file" : linkTo(viewer));
  } catch {
    // Safari limits how often the address may change, which two fast AIs can exceed.
  }
}

/** Notes the time that has gone on this turn, so that a reload wins none back. */
function saveClock(): void {
  const session = current.value?.viewer.session;
  const { state, clock } = session?.game.value ?? {};
  if (clock) remember("sessionStorage", "spent", `${state} ${session?.stopwatch.elapsedMs}`);
}

function show(viewer: Viewer): void {
  saveClock();
  stopRollout();
  current.value?.viewer.close();
  const [state, spent] = recall("sessionStorage", "spent")?.split(" ") ?? [];
  if (state === viewer.session.game.value.state) viewer.session.stopwatch.reset(Number(spent) || 0);
  if (viewer.file) viewer.review();
  viewer.onAnalyse = () => {
    tab.value = "Analysis";
  };
  batch(() => {
    current.value = { viewer, key: (current.value?.key ?? 0) + 1 };
    tab.value = firstTab(viewer);
    choosing.value = undefined;
    puzzle.value = undefined;
  });
}

function open(
  work: (catalogue: ListGamesResponse, signal: AbortSignal) => Promise<Viewer | undefined>,
  { newEntry = true } = {},
): void {
  refusal.value = "";
  opening.start(async (signal) => {
    catalogue.value ??= await server.call("listGames", {}, signal);
    const viewer = await work(catalogue.value, signal);
    if (!viewer) return;
    // The browser's Back then leads to the game or the puzzle that this one replaces.
    if ((current.value || puzzle.value) && newEntry) history.pushState(null, "");
    show(viewer);
    scrollTo(0, 0);
  });
}

function followAddress(): void {
  const [{ hash }, upload] = [location, history.state as Upload | null];
  open(
    async (catalogue, signal) => {
      if (upload?.content) return openFile(settings, upload, signal);
      const link = readLink(hash);
      if (link) return resumeGame(link, catalogue, signal);
      const fields = new URLSearchParams(hash.slice(1));
      puzzle.value = fields.has("puzzle") ? fields : undefined;
      choosing.value = fields.has("puzzle") ? undefined : {};
      return undefined;
    },
    { newEntry: false },
  );
}

export function start(request: NewGame, seats: Seat[]): void {
  open((catalogue, signal) => startGame(request, seats, catalogue, signal));
}

/** Opens a link to a game, or else studies a position. */
export function openText(text: string): void {
  const link = linkIn(text);
  open((catalogue, signal) =>
    link ? resumeGame(link, catalogue, signal) : studyPosition(text, signal),
  );
}

export function openUpload(file: File): void {
  open(async ({ limits }, signal) => {
    const tooLarge = file.size > required(limits).maxRecordBytes;
    // A folder can be dropped, and cannot be read.
    const bytes = tooLarge ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (bytes)
      return openFile(settings, { name: file.name, content: new Uint8Array(bytes) }, signal);
    refusal.value = `${file.name} ${tooLarge ? "is too large for a match file" : "cannot be read"}.`;
    return undefined;
  });
}

/** Shows the form for a new game, or with nothing goes back to the game. */
export function choose(form: { from?: Game } | undefined): void {
  opening.stop();
  if (puzzle.value) history.pushState(null, "", "#");
  puzzle.value = undefined;
  choosing.value = form;
  refusal.value = "";
  updateAddress();
}

export function navigate(): void {
  effect(updateAddress);
  followAddress();
  addEventListener("popstate", followAddress);
  addEventListener("pagehide", saveClock);
}
