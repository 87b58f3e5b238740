// The npm package, as packed and installed in a project outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { Board } from "./support/board";
import { hostFolder, hostUrl, pageOf } from "./support/host";
import { opening } from "./support/positions";
import { API_KEY, serverUrl } from "./support/server";

const project = () => join(hostFolder(), "project");

function run(command: string, ...parts: string[]): string {
  return execFileSync(command, parts, { cwd: project(), encoding: "utf8" }).trim();
}

async function playTurn(page: Page, done: string) {
  const board = new Board(page);
  await board.settled();
  await board.moveCheckers();
  await board.button(done).click();
  await expect(board.status).toContainText(/AI (played|passed)/);
}

test.beforeAll(() => {
  cpSync("tests/react", project(), { recursive: true });
  const packed = run("npm", "pack", "--silent", resolve("elements"));
  run("npm", "install", "--no-audit", "--no-fund", `./${packed}`);
});

test("it plays in plain HTML", async ({ page }) => {
  const script =
    '<script type="module" src="project/node_modules/@rollwright/elements/dist/elements.js"></script>';
  const attributes = `server="${serverUrl()}" api-key="${API_KEY}" position="${opening("31")}" pace="0"`;
  await page.goto(pageOf(`${script}<rollwright-board ${attributes}></rollwright-board>`));
  await playTurn(page, "Done");
});

test("it can be imported where a page is rendered on a server", () => {
  const script = 'console.log((await import("@rollwright/elements")).english.done)';
  expect(run("node", "--input-type=module", "--eval", script)).toBe("Done");
});

test("it has types for React, and plays there", async ({ page }) => {
  run(resolve("node_modules/.bin/tsc"));
  run(resolve("node_modules/.bin/vite"), "build", "--base", "./");
  const given = new URLSearchParams({ server: serverUrl(), key: API_KEY, position: opening("31") });
  await page.goto(`${hostUrl()}/project/dist/index.html?${given}`);
  await playTurn(page, "Fertig");
  await expect(page.locator("output")).toHaveText("2 moves heard");
  await expect(page.locator(".terms")).toContainText("Gammons count");
});
