// A link holds the whole game.
import { expect } from "@playwright/test";
import { DiceSource } from "@rollwright/client";
import { Board, test } from "./support/board";
import { CUBE_DECISION, opening } from "./support/positions";
import { API_KEY, checkDice, client } from "./support/server";

test("a checkable game goes to another browser and back with its moves and its proof", async ({
  board,
  page,
  browser,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await board.fillIn({
    game: "Tandem",
    names: ["A: b & c"],
    options: { "Dice that you can check": true },
  });
  await board.settled();
  await expect(
    page.getByText((await board.game()).diceProof?.commitment ?? "none"),
  ).toBeInViewport();
  await page.getByLabel("Your words for the dice").fill("ours");
  await board.press("Roll");
  const move = async (on: Board) => {
    await on.click(on.sources.first());
    await on.moving(() => on.click(on.targets.first()));
  };
  await move(board);
  await board.button("Copy link").click();
  await expect(board.button("Copied")).toBeVisible();

  const other = new Board(await browser.newPage());
  await other.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await other.page.getByLabel("API key").fill(API_KEY);
  await other.button("Use key").click();
  await other.settled();
  await expect(other.page.locator(".players")).toContainText("A: b & c");
  await move(other);
  await page.goto(other.page.url());
  await other.page.close();

  await expect(board.moves).toHaveCount(2);
  await board.button("Resign").click();
  await board.press("Resign");
  checkDice((await board.savedRecord()).path, "ours");
});

test("a checkable game whose first roll had no words does not ask for them later", async ({
  board,
  page,
}) => {
  const { engine, ai } = client();
  const start = { case: "position", value: CUBE_DECISION } as const;
  const begun = await engine.newGame({ start, diceSource: DiceSource.CHECKABLE });
  const choice = { case: "notation", value: "roll" } as const;
  const rolled = await engine.applyMove({ state: begun.game?.state, choice });
  const { game } = await ai.chooseMove({ state: rolled.game?.state, level: 5, apply: true });
  await page.goto(`/#state=${game?.state}&seat=person:&seat=person:`);
  await board.settled();
  await expect(board.button("Double")).toBeVisible();
  await expect(page.getByLabel("Your words for the dice")).toHaveCount(0);
});

test("two tabs that go different ways each keep their moves", async ({ board, page, context }) => {
  await board.open(opening("31"));
  await board.moving(() => board.type("8/5 6/5"));
  const other = new Board(await context.newPage());
  await other.page.addInitScript((key) => sessionStorage.setItem("rollwright.key", key), API_KEY);
  await other.page.goto(page.url());
  await other.settled();
  await board.moveCheckers();
  await board.press("Done");
  await other.button("Undo").click();
  await other.press("Take back");
  await other.moving(() => other.type("24/20"));

  await page.reload();
  await other.page.reload();
  await expect(board.moves).toHaveText(["8/5 6/5", /./]);
  await expect(other.moves).toHaveText([/^24\/.*20$/]);
});

test("a link to a long game shows its latest move", async ({ board, page }) => {
  const { engine } = client();
  const options = { case: "tandem", value: { mayPass: true } } as const;
  const from = (await engine.newGame({ options })).game?.state;
  const passes = Array<string>(30).fill("pass");
  const moves = passes.map((notation) => ({ notation }));
  const { game } = await engine.applyMoves({ state: from, moves });
  await page.goto(`/#state=${game?.state}&seat=person:&seat=person:&from=${from}&moves=${passes}`);
  await expect(board.moves.nth(29)).toBeInViewport();
});

test("a link that was cut short resumes the game, and says what it lacks", async ({
  board,
  page,
}) => {
  await board.open(opening("31"));
  await board.moving(() => board.type("8/5 6/5"));
  const { state } = await board.game();
  await page.goto(page.url().slice(0, -3));
  await expect(page.locator(".history")).toContainText("without the earlier moves");
  expect((await board.game()).state).toBe(state);
});

test("a link that is pasted on the page opens its game", async ({ board, page }) => {
  await board.open(opening("31"), ["person", "pr12"]);
  await board.moving(() => board.type("8/5 6/5"));
  const link = page.url();
  await board.open(CUBE_DECISION);
  await board.paste(`Your move: ${link}`);
  await expect(board.moves).toHaveText(["8/5 6/5", /./]);
  await expect(page.locator(".players")).toContainText("PR 12");
});
