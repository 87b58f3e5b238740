import { openText, openUpload } from "./navigation";

/** Opens a position, a link or a file that is pasted or dropped anywhere on the page. */
export function acceptPasteAndDrop(): void {
  addEventListener("paste", (event) => {
    const [target] = event.composedPath();
    const [file] = event.clipboardData?.files ?? [];
    const text = event.clipboardData?.getData("text").trim();
    if (target instanceof Element && target.matches("input, textarea")) return;
    if (text) openText(text);
    else if (file) openUpload(file);
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    openUpload(file);
  });
}
