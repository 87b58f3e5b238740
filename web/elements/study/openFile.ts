import { fillSeats } from "../play/seats";
import { Session, type Settings } from "../play/session";
import { readFile, type Upload } from "./file";
import { Viewer } from "./viewer";

/** A match file, at its first move. */
export async function openFile(
  settings: Settings,
  upload: Upload,
  signal: AbortSignal,
): Promise<Viewer> {
  const file = await readFile(settings.server, upload, signal);
  const seats = fillSeats(
    file.last,
    file.record.playerNames.map((name) => ({ name })),
  );
  const session = new Session(file.last, file.entries, seats, settings);
  session.pause();
  const viewer = new Viewer(session, file);
  viewer.show(viewer.stops[0]);
  return viewer;
}
