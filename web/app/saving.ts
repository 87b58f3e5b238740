import type { Viewer } from "../elements/study/viewer";
import { pagesOf } from "./games";
import { server } from "./server";
import { namesIn } from "./words";

export function saveRecord(viewer: Viewer): void {
  viewer.task().start(async (signal) => {
    const record = { ...(await viewer.record(signal)), playerNames: [...namesIn(viewer)] };
    const { content } = await server.call("writeRecord", { record }, signal);
    const game = viewer.session.game.value;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([new Uint8Array(content)], { type: "text/plain" }));
    link.download = pagesOf(game).fileName(game);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}
