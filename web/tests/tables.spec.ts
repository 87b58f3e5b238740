// Plakoto, Fevga, Long Nardi, Portes and Tavli.
import { expect } from "@playwright/test";
import { BackgammonVariant, Phase } from "@rollwright/client";
import { test } from "./support/board";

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

const WHOLE = [
  { variant: BackgammonVariant.LONG_NARDI, games: ["Long Nardi"] },
  { variant: BackgammonVariant.TAVLI, games: ["Portes", "Plakoto", "Fevga"] },
];

for (const { variant, games } of WHOLE) {
  test(`${BackgammonVariant[variant]} is played to the end, saved and reviewed`, async ({
    board,
    page,
  }) => {
    const length = games.length > 1 ? { "Match length": "5" } : undefined;
    await board.start({ seats: ["person", "5"], options: { Variant: String(variant), ...length } });
    const seen = new Set<string>();
    for (let game = await board.game(); game.phase !== Phase.OVER; game = await board.game()) {
      seen.add(await page.locator(".prose h2").innerText());
      await board.moveCheckers();
      await board.moving(() => page.locator(".actions .primary").click());
    }
    expect([...seen]).toEqual(games);
    await expect(board.status).toContainText(games.length > 1 ? "and the match" : "wins");
    const { record } = await board.savedRecord();
    expect(record?.options).toMatchObject({ value: { variant } });
    await board.button("Review").click();
    await expect(page.getByRole("table", { name: "Summary" })).toBeVisible({ timeout: 200_000 });
  });
}
