// The opponent that plays like a person, and puzzles.
import { expect } from "@playwright/test";
import type { Move } from "@rollwright/client";
import { stepsOf } from "../elements/games/backgammon/table";
import { test } from "./support/board";
import { opening } from "./support/positions";
import { client } from "./support/server";

test("the slider names a strength, and the AI is asked to play at it", async ({ board, page }) => {
  await page.goto("/");
  const slider = page.getByRole("slider", { name: "Strength of player 2" });
  await expect(slider).toHaveAttribute("aria-valuetext", "Club player, PR 12");
  await slider.press("Home");
  await expect(page.getByText("Beginner, PR 35")).toBeVisible();
  await page.getByText("Position and seed").click();
  await page.getByLabel("Start from").fill(opening("31"));
  await board.button("Start game").click();
  await board.settled();
  const asked = page.waitForRequest("**/ChooseMove");
  await board.moving(() => board.type("8/5 6/5"));
  expect((await asked).postDataJSON()).toMatchObject({ pr: 35, mayResign: true });
});

test("an opponent that follows the player gets weaker after a blunder", async ({ board, page }) => {
  await board.start({ position: opening("31"), seats: ["person", "follow"] });
  await expect(page.locator(".players")).toContainText("PR 12");
  await board.moving(() => board.type("6/5 6/3"));
  await board.resign("single");
  await page.waitForFunction(() => localStorage.getItem("rollwright.pr.backgammon."));
  await board.button("New game").click();
  const [, pr] =
    /lately played at PR (\d+\.\d)/.exec(await page.locator(".setup").innerText()) ?? [];
  expect(Number(pr)).toBeGreaterThan(15);
});

test("the AI offers to resign a lost game, and plays on once that is declined", async ({
  board,
}) => {
  await board.open("XGID=-D-----------------n------:0:0:1:21:0:0:0:1:0", ["person", "7"]);
  await board.moving(() => board.type("1/off 1/off"));
  await expect(board.status).toContainText("AI offers to resign");
  await board.press("Decline");
  await expect(board.status).toContainText(/Player 1 to play.*AI played/);
});

test("a puzzle is solved on the board, with the API's reasons, and its address repeats it", async ({
  board,
  page,
}, info) => {
  const options = { case: "backgammon", value: {} } as const;
  const { candidates } = await client().ai.getPuzzle({ options, seed: 1n, difficulty: 1 });
  const [best, second] = candidates;
  const answer = async (move: Move | undefined) => {
    await board.sources.first().waitFor();
    for (const { fromPoint, toPoint } of stepsOf(move)) {
      await board.click(board.spot(fromPoint === 25 ? "Bar" : `Point ${fromPoint}`));
      await board.click(board.spot(toPoint ? `Move to ${toPoint}` : "Bear off"));
    }
    await board.button("Done").click();
  };
  await page.goto("/#puzzle=1&difficulty=1");
  await answer(best?.move);
  await expect(page.getByRole("alert")).toContainText(
    `Right!${best?.move?.notation} is the best move. ${best?.reasons[0]?.text}`,
  );

  await page.reload();
  await answer(second?.move);
  await expect(page.getByRole("alert")).toContainText("Not quite");
  await expect(page.locator(".arrow.best")).toHaveCount(stepsOf(best?.move).length);
  await page.screenshot({ path: info.outputPath("puzzle.png"), caret: "initial" });

  const address = page.url();
  await board.button("Next puzzle").click();
  await page.waitForURL((url) => url.href !== address);
  await expect(board.sources.first()).toBeVisible();
});
