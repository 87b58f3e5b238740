import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser that `variable` names, or else the first of `names` on PATH. */
function findBrowser(variable: string, names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found =
    process.env[variable] ??
    names
      .flatMap((name) => folders.map((folder) => join(folder, name)))
      .find((path) => existsSync(path));
  if (!found) throw new Error(`No ${names[0]} is on PATH. Install it, or name it in ${variable}.`);
  return found;
}

/** The headless shell opens a page for under half the CPU that the whole browser takes. */
export const chromiumPath = () =>
  findBrowser("CHROMIUM", [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
  ]);

export const firefoxPath = () => findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
