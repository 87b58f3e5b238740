import { execFileSync } from "node:child_process";
import { connect } from "@rollwright/client";

// As in files/keys.txt.
export const API_KEY = "key-of-the-browser-tests";
export const LEVEL_5_KEY = "key-for-level-5";

export function serverUrl(): string {
  return process.env.ROLLWRIGHT_URL ?? "";
}

export function client() {
  return connect(serverUrl(), { apiKey: API_KEY, timeoutMs: 30_000 });
}

/** Throws unless the saved record proves its dice. */
export function checkDice(path: string, entropy: string): void {
  execFileSync("../.venv/bin/rollwright", ["check-dice", path, "--entropy", entropy]);
}
