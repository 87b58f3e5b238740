// Plakoto, Fevga, Long Nardi, Portes and Tavli.
import { expect } from "@playwright/test";
import { BackgammonVariant, Phase } from "@rollwright/client";
import { type Board, test } from "./support/board";

test("a pinned checker lies under the one that pins it, and says why it cannot move", async ({
  board,
  page,
}, info) => {
  await board.open("PLAKOTO=24x14,12/24x14,19:on_roll=0:dice=6-1");
  await board.click(board.spot("Point 12"));
  await board.click(board.spot("Move to 6, pinning"));
  await expect(board.checkers(1, 19)).toHaveClass(/pinned/);
  const [under, over] = [
    await board.checkers(1, 19).boundingBox(),
    await board.checkers(0, 6).boundingBox(),
  ];
  expect(under?.x).toBeCloseTo(over?.x ?? 0, 0);
  expect(under?.y).toBeGreaterThan(over?.y ?? Infinity);
  await board.click(board.spot("Point 24"));
  await board.click(board.spot("Move to 23"));
  await board.press("Done");
  await board.click(board.checkers(1, 19));
  await expect(board.refusal).toContainText("pinned");
  await expect(page.getByRole("tabpanel")).toContainText("mother");
  await page.screenshot({ path: info.outputPath("plakoto.png"), caret: "initial" });
});

test("with both mothers pinned the game is a draw", async ({ board }) => {
  await board.open("PLAKOTO=24p,10x13,3/24,10x13,1:on_roll=0:dice=2-1");
  await board.moving(() => board.type("3/1 10/9"));
  await expect(board.status).toContainText("A draw");
});

test("in Long Nardi both sides move the same way round, each by their own numbers", async ({
  board,
  page,
}, info) => {
  await board.open("LONG_NARDI=24x15/24x15:on_roll=1:dice=6-5");
  const box = async (player: number, point: number) =>
    (await board.checkers(player, point).first().boundingBox()) ?? { x: 0, y: 0 };
  const [light, dark] = [await box(0, 24), await box(1, 24)];
  expect([dark.x < light.x, dark.y > light.y]).toEqual([true, true]);
  await board.click(board.spot("Point 24"));
  await board.click(board.spot("Move to 18"));
  expect((await box(1, 18)).x).toBeGreaterThan(dark.x);
  await board.click(board.checkers(1, 24).last());
  await expect(board.refusal).toContainText("head");
  await page.screenshot({ path: info.outputPath("nardi.png"), caret: "initial" });
});

async function saveAndReview(board: Board, variant: BackgammonVariant) {
  const { record } = await board.savedRecord();
  expect(record?.options).toMatchObject({ value: { variant } });
  await board.button("Review").click();
  await expect(board.page.getByRole("table", { name: "Summary" })).toBeVisible();
}

test("Long Nardi is borne off against the AI, saved and reviewed", async ({ board }) => {
  await board.open("LONG_NARDI=9,7,4,2x2/8,7,5,1x2:on_roll=0:dice=4-3", ["person", "5"]);
  while ((await board.game()).phase !== Phase.OVER) await board.takeTurn();
  await expect(board.status).toContainText("wins");
  await saveAndReview(board, BackgammonVariant.LONG_NARDI);
});

test("a Tavli match goes through its three games, and is saved and reviewed", async ({
  board,
  page,
}) => {
  const options = { Variant: String(BackgammonVariant.TAVLI), "Match length": "5" };
  await board.start({ seats: ["person", "5"], options });
  for (const game of ["Portes", "Plakoto", "Fevga"]) {
    if (game !== "Portes") await board.press("Next game");
    await expect(page.locator(".prose h2")).toHaveText(game);
    await board.takeTurn();
    await board.resign("gammon");
  }
  await expect(board.status).toContainText("and the match");
  await saveAndReview(board, BackgammonVariant.TAVLI);
});
