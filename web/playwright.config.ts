import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/support/browsers";
import { freePort } from "./tests/support/host";

// Another site, whose pages embed the elements. Workers read this file again, and inherit the port.
process.env.HOST_PORT ??= String(await freePort());

export default defineConfig({
  testDir: "tests",
  // More than two cores' worth: after each press, a test waits out the guard against double clicks.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
  // It listens on free ports, which reach the tests as ROLLWRIGHT_URL and GRPC_ADDRESS.
  // With those variables set, they use the server that they name.
  webServer: process.env.ROLLWRIGHT_URL
    ? undefined
    : {
        command: "../.venv/bin/rollwright serve --grpc-port 0 --http-port 0 --workers 1",
        env: {
          ROLLWRIGHT_API_KEYS_FILE: "tests/files/keys.txt",
          ROLLWRIGHT_CORS_ORIGINS: `http://127.0.0.1:${process.env.HOST_PORT}`,
          ROLLWRIGHT_LOG_LEVEL: "error",
          // Named, so that none is made in the user's state folder.
          ROLLWRIGHT_TOKEN_KEY_FILE: "../tests/golden/token.key",
          // The tests share the one worker, and on a slow machine none may be told that it is busy.
          ROLLWRIGHT_MAX_QUEUE_SECONDS: "30",
        },
        wait: {
          stdout: /gRPC on (?<grpc_address>[\d.:]+), HTTP on (?<rollwright_url>http:\/\/[\d.:]+)/,
        },
        timeout: 300_000,
        gracefulShutdown: { signal: "SIGTERM", timeout: 15_000 },
      },
  globalSetup: ["./tests/support/warm.ts", "./tests/support/host.ts"],
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromiumPath(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
