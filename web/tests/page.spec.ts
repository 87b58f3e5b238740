import { expect } from "@playwright/test";
import { Board, test } from "./support/board";
import { opening } from "./support/positions";
import { API_KEY, client, serverUrl } from "./support/server";

test("a reload keeps the game and its moves, and an earlier move can be looked at", async ({
  board,
  page,
}) => {
  await board.open(opening("31"), ["person", "5"]);
  await board.moving(() => board.type("8/5 6/5"));
  const [address, moves] = [page.url(), await board.moves.allInnerTexts()];
  await page.reload();
  await expect(board.moves).toHaveText(moves);
  expect(page.url()).toBe(address);
  await board.moves.first().click();
  await expect(board.status).toContainText("An earlier position");
  await expect(board.checkers(0, 5)).toHaveCount(0);
});

test("a copied link resumes the game in another browser, which records it from there", async ({
  board,
  page,
  browser,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await board.start({ position: opening("31"), seats: ["person", "5"], names: ["A: b & c"] });
  await board.moving(() => board.type("8/5 6/5"));
  await board.button("Copy link").click();
  await expect(board.button("Copied")).toBeVisible();

  const other = new Board(await browser.newPage());
  await other.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await other.page.getByLabel("API key").fill(API_KEY);
  await other.button("Use key").click();
  await other.settled();
  await expect(other.status).toContainText(await page.locator(".headline").innerText());
  await expect(other.page.locator(".players")).toContainText(/A: b & c.*AI.*level 5/);
  const { position } = await other.game();
  while ((await other.sources.count()) > 0) {
    await other.click(other.sources.first());
    await other.click(other.targets.first());
  }
  await other.press("Done");
  const { record } = await other.savedRecord();
  expect(record?.games[0]?.turns).toHaveLength(2);
  expect(record?.games[0]?.position.split(":")[0]).toBe(position.split(":")[0]);
  await other.page.close();
});

test("a game joined while a resignation is on offer can be saved", async ({ board, page }) => {
  const { engine } = client();
  const start = await engine.newGame({ start: { case: "position", value: opening("31") } });
  const choice = { case: "notation", value: "resign single" } as const;
  const { game } = await engine.applyMove({ state: start.game?.state, choice });
  await page.goto(`/#state=${game?.state}&seat=person:&seat=person:`);
  await board.settled();
  // An offer may be answered with another, which cannot start a record either.
  await board.button("Resign").click();
  await board.press("Resign single");
  await board.press("Decline");
  await board.moving(() => board.type("8/5 6/5"));
  const { record } = await board.savedRecord();
  expect(record?.games[0]?.turns.map((turn) => turn.move?.notation)).toEqual(["8/5 6/5"]);
});

test("a link may hold position text, and a damaged one is explained", async ({ board, page }) => {
  await page.goto("/#state=HC/wATDg8+AxAA");
  await expect(board.checkers(0, 16)).toHaveCount(2);
  const address = page.url();
  await page.goto(address.replace("state=", "state=x"));
  await expect(page.getByRole("alert")).toContainText("token");
  await board.button("Back to the game").click();
  await expect(board.checkers(0, 16)).toHaveCount(2);
  expect(page.url()).toBe(address);
});

test("the browser's Back returns to the game that a new one replaced", async ({ board, page }) => {
  await board.open(opening("31"));
  await board.moving(() => board.type("8/5 6/5"));
  await board.button("New game").click();
  await board.moving(() => board.button("Start game").click());
  await page.goBack();
  await expect(board.moves).toHaveText(["8/5 6/5"]);
});

test("a new game that was given up does not start when the connection is back", async ({
  board,
  page,
}) => {
  await board.open(opening("31"));
  await page.route("**/NewGame", (route) => route.abort());
  await board.button("New game").click();
  await board.button("Start game").click();
  await expect(board.button("Retry")).toBeVisible();
  await board.button("Back to the game").click();
  await expect(board.button("Retry")).toHaveCount(0);
});

test("a move survives a lost connection", async ({ board, page }) => {
  await board.open(opening("65"));
  await board.drag(board.spot("Point 24"), board.spot("Move to 13"));
  await page.route("**/ApplyMove", (route) => route.abort());
  await board.button("Done").click();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(board.checkers(0, 13)).toHaveCount(6);
  await page.unroute("**/ApplyMove");
  await board.button("Retry").click();
  await expect(board.moves).toHaveText([/^24\/.*13$/]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a busy AI is asked again on request", async ({ board, page }) => {
  await board.open(opening("65"), ["person", "5"]);
  const json = { code: "resource_exhausted", message: "the AI is busy" };
  await page.route("**/ChooseMove", (route) => route.fulfill({ status: 429, json }), { times: 1 });
  await board.type("24/13");
  await expect(page.getByRole("alert")).toContainText(/the AI is busy/i);
  await board.button("Retry").click();
  await expect(board.moves).toHaveCount(2);
});

test("names and notation are text, never markup", async ({ board, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await board.start({ position: opening("65"), names: [name, "</p><b>&amp;"] });
  await expect(board.status).toContainText(`${name} to play 6-5`);
  await board.type("<i>24/13</i>");
  await expect(page.locator(".status .refusal")).toContainText("<i>");
  await page.reload();
  await expect(page.locator(".players bdi")).toHaveText([name, "</p><b>&amp;"]);
  await expect(page.locator("main :is(img, i), .players b")).toHaveCount(0);
});

test("the API panel shows each request and response, and never the key", async ({
  board,
  page,
}) => {
  await board.open(opening("65"));
  await board.tab("API");
  const panel = page.getByRole("tabpanel");
  await expect(panel.locator("summary code")).toHaveText(["LegalMoves", "GetGame", "ListGames"]);
  await panel.getByText("LegalMoves").click();
  await expect(panel.locator("pre")).toHaveText([/"stepByStep": true/, /"stepGraph"/]);
  expect(await page.content()).not.toContain(API_KEY);
});

test("options that the server refuses are explained, and stay in the form", async ({
  board,
  page,
}) => {
  await board.fillIn({ position: "XGID=nonsense", names: ["Kept"] });
  await expect(page.getByRole("alert")).toContainText("XGID");
  await expect(page.getByLabel("Name of player 1")).toHaveValue("Kept");
});

test.describe("without a key", () => {
  test.use({ storage: {} });

  test("the page asks until it has the right one", async ({ board, page }) => {
    await page.goto(serverUrl());
    await page.getByLabel("API key").fill("wrong");
    const refused = page.waitForResponse((response) => response.status() === 401);
    await board.button("Use key").click();
    await refused;
    await expect(page.getByLabel("API key")).toBeEmpty();
    await page.getByLabel("API key").fill(API_KEY);
    await board.button("Use key").click();
    await expect(board.button("Start game")).toBeVisible();
  });
});
