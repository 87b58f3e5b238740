import { execSync } from "node:child_process";
import { expect } from "@playwright/test";
import { test } from "./support/board";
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

test("a game joined while a resignation is on offer can be saved", async ({ board, page }) => {
  const { engine } = client();
  const start = await engine.newGame({ start: { case: "position", value: opening("31") } });
  const choice = { case: "notation", value: "resign single" } as const;
  const { game } = await engine.applyMove({ state: start.game?.state, choice });
  await page.goto(`/#state=${game?.state}&seat=person:&seat=person:`);
  await board.settled();
  // An offer may be answered with another, which cannot start a record either.
  await board.resign("single");
  await board.press("Decline");
  await board.moving(() => board.type("8/5 6/5"));
  const { record } = await board.savedRecord();
  expect(record?.games[0]?.turns.map((turn) => turn.move?.notation)).toContain("8/5 6/5");
});

test("a link may hold position text, and a damaged one is explained", async ({ board, page }) => {
  await page.goto("/#state=HC/wATDg8+AxAA");
  await expect(board.checkers(0, 16)).toHaveCount(2);
  await board.settled();
  const address = page.url();
  await page.goto(address.replace("state=", "state=x"));
  await expect(page.getByRole("alert")).toContainText("This link does not hold a game");
  await board.button("Close").click();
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
  await board.drag(board.spot("Point 24"), board.checkers(0, 13).first());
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

test("a call that the AI cannot answer may be given up", async ({ board, page }) => {
  await board.open(opening("65"), ["person", "5"]);
  const json = { code: "resource_exhausted", message: "the AI is busy" };
  await page.route("**/{AnalysePosition,ChooseMove}", (route) =>
    route.fulfill({ status: 429, json }),
  );
  await board.button("Hint").click();
  await board.button("Close").click();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await board.type("24/13");
  await board.button("Close").click();
  await expect(board.status).toContainText("Paused");
  await page.unroute("**/{AnalysePosition,ChooseMove}");
  await board.press("Continue");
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

test("a call copied as curl gets the same reply in a shell", async ({ board, page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await board.start({ position: opening("31"), names: ["O'Hara $HOME `id`"] });
  await board.moving(() => board.type("8/5 6/5"));
  await board.tab("Review");
  await board.button("Review the moves").click();
  await expect(page.getByRole("table", { name: "Summary" })).toBeVisible();
  await board.tab("API");
  const run = async (method: string) => {
    const call = page.locator(".calls details", { has: page.getByText(method, { exact: true }) });
    await call.locator("summary").click();
    await call.getByRole("button", { name: "Copy as curl" }).click();
    await call.getByText("Copied").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(command).not.toContain(API_KEY);
    const env = { ...process.env, ROLLWRIGHT_API_KEY: API_KEY };
    return execSync(command, { env, encoding: "utf8", stdio: "pipe" });
  };
  expect(JSON.parse(await run("ApplyMove")).game.state).toBe((await board.game()).state);
  expect(await run("ReviewRecord")).toContain("O'Hara $HOME `id`");
});

test("New game offers the last game, its seats and its options", async ({ board, page }) => {
  await board.start({
    game: "Tandem",
    seats: ["person", "2", "3"],
    names: ["Ada"],
    options: { "may pass": true },
  });
  const offered = async () => {
    await expect(page.getByRole("radio", { name: "Tandem" })).toBeChecked();
    await expect(page.getByLabel("Name of player 1")).toHaveValue("Ada");
    await expect(page.getByLabel("Who plays seat 3")).toHaveValue("3");
    await expect(page.getByLabel("may pass")).toBeChecked();
  };
  await board.button("New game").click();
  await offered();
  await page.goto("/");
  await offered();
});

test("a seed cannot be given with checkable dice", async ({ board, page }) => {
  await page.goto("/");
  await page.getByText("Position and seed").click();
  await page.getByLabel("Seed").fill("7");
  await page.getByLabel("Dice that you can check").check();
  await expect(page.getByLabel("Seed")).toBeDisabled();
  await board.button("Start game").click();
  await expect(page.getByLabel("Your words for the dice")).toBeVisible();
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
    await expect(page.getByRole("alert")).toHaveText(
      /needs an API key. That one was not accepted.$/,
    );
    await expect(page.getByLabel("API key")).toBeEmpty();
    await page.getByLabel("API key").fill(API_KEY);
    await board.button("Use key").click();
    await expect(board.button("Start game")).toBeVisible();
  });
});
