import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { API_KEY } from "./tests/support/server";

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error("No Chromium is on PATH. Install it, or name it in CHROMIUM.");
  return found;
}

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
  // It listens on a free port, which reaches the tests as ROLLWRIGHT_URL.
  webServer: {
    command: "../.venv/bin/rollwright serve --grpc-port 0 --http-port 0 --workers 1",
    env: { ROLLWRIGHT_API_KEYS: API_KEY, ROLLWRIGHT_LOG_LEVEL: "error" },
    wait: { stdout: /HTTP on (?<rollwright_url>http:\/\/[\d.:]+)/ },
    timeout: 300_000,
    gracefulShutdown: { signal: "SIGTERM", timeout: 15_000 },
  },
  globalSetup: "./tests/support/warm.ts",
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? findChromium(),
      args: ["--disable-gpu"],
    },
  },
});
