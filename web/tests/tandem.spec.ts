import { expect } from "@playwright/test";
import { centre, PHONE, test } from "./support/board";
import { TANDEM_START } from "./support/positions";

const THREE_PEOPLE = ["person", "person", "person"];

test("a peg is dragged, and a wrong hole is explained", async ({ board, page }) => {
  await board.open(TANDEM_START, THREE_PEOPLE);
  await board.drag(board.spot("Peg c1"), board.spot("Peg l1"));
  await expect(page.locator(".status .refusal")).toContainText("c1-l1");
  await board.moving(() => board.drag(board.spot("Peg c1"), "g5"));
  await expect(page.locator(".board desc")).toContainText("south g1 to g5");
});

test("a peg is moved by keyboard", async ({ board, page }) => {
  await board.open(TANDEM_START, THREE_PEOPLE);
  await board.button("New game").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(board.spot("Move to g5")).toBeFocused();
  await expect(board.button("Resign")).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(board.status).toContainText("played c1-g5 with 4");
  await expect(board.sources.first()).toBeFocused();
});

test("a player who resigns leaves the board to the others", async ({ board, page }) => {
  await board.open(TANDEM_START, THREE_PEOPLE);
  await board.button("Resign").click();
  await board.press("Resign");
  await expect(page.locator(".players li").first()).toContainText("resigned");
  await expect(page.locator(".board .fence")).toHaveCount(8);
});

test("a pass by choice can be undone", async ({ board }) => {
  await board.start({ game: "Tandem", options: { "may pass": true } });
  const { state } = await board.game();
  await board.press("Pass");
  await board.button("Undo").click();
  await board.press("Take back");
  expect((await board.game()).state).toBe(state);
});

test.describe("with motion", () => {
  test.use({ contextOptions: { reducedMotion: "no-preference" } });

  test("only the lifted peg glides, and no fence does when a colour leaves", async ({
    board,
    page,
  }) => {
    const pegs = () =>
      page
        .locator(".board .peg")
        .evaluateAll((all) => all.map((it) => it.getAttribute("transform")));
    const displacedBy = async (move: string) => {
      const before = await pegs();
      await board.moving(() => board.type(move));
      await page.clock.runFor(100);
      const displaced = (await pegs()).filter((at) => !before.includes(at));
      await page.clock.runFor(500);
      return displaced.length;
    };
    await page.clock.install();
    await board.open(TANDEM_START, THREE_PEOPLE);
    await page.clock.pauseAt(Date.now() + 600_000);
    // The anchor, g1, was listed second and is now first.
    expect(await displacedBy("c1-g5")).toBe(1);
    expect(await displacedBy("resign")).toBe(0);
  });
});

test.describe("at the usual pace", () => {
  // Fast AIs could finish before a slow machine has pressed Pause.
  test.use({ fast: false });

  test("once every person has resigned, the game can be paused and the resignation undone", async ({
    board,
    page,
  }) => {
    await board.open(TANDEM_START, ["person", "1", "1"]);
    await expect(page.getByRole("tabpanel")).toContainText("Never touch another fence");
    await board.button("Resign").click();
    await board.button("Resign").click();
    await board.button("Pause").click();
    await board.button("Undo").click();
    await expect(board.status).toContainText("Taken back: Player 1 resigned");
  });

  test("four AIs play while people watch, and can be paused", async ({ board, page }) => {
    await board.fillIn({ game: "Tandem", seats: ["1", "1", "1", "1"], seed: 1 });
    await board.tab("Moves");
    await expect(page.getByLabel("Fast play")).not.toBeChecked();
    await board.button("Pause").click();
    await expect(board.status).toContainText("Paused");
    const count = await board.moves.count();
    await page.waitForTimeout(1500);
    await expect(board.moves).toHaveCount(count);
    await board.button("Continue").click();
    await expect(board.moves.nth(count)).toBeVisible();
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a tap that misses still picks the nearest peg, and large buttons move it", async ({
    board,
    page,
  }) => {
    await board.open(TANDEM_START, THREE_PEOPLE);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const [x, y] = await centre(board.spot("Peg c1"));
    await page.touchscreen.tap(x + 10, y - 20);
    const button = board.button("↑ g5");
    expect((await button.boundingBox())?.height).toBeGreaterThanOrEqual(44);
    await button.tap();
    await expect(board.status).toContainText("played c1-g5 with 4");
  });

  test("the buttons are in sight at 390 by 720, with four players or a match", async ({
    board,
    page,
  }, info) => {
    await page.setViewportSize({ width: 390, height: 720 });
    await board.start({ game: "Tandem", seats: ["person", "1", "1", "1"] });
    await page.screenshot({ path: info.outputPath("tandem.png"), caret: "initial" });
    await expect(board.button("Resign")).toBeInViewport({ ratio: 1 });
    await board.start({ options: { Stakes: "match", Clock: "delay" } });
    await page.screenshot({ path: info.outputPath("match.png"), caret: "initial" });
    await expect(board.button("Resign")).toBeInViewport({ ratio: 1 });
  });

  test("a finger drags a peg", async ({ board }) => {
    await board.open(TANDEM_START, THREE_PEOPLE);
    await board.drag("c1", "g5");
    await expect(board.status).toContainText("played c1-g5 with 4");
  });

  test("the rules are one tap from the board", async ({ board, page }) => {
    await board.open(TANDEM_START, THREE_PEOPLE);
    await expect(board.button("How to play")).toBeInViewport();
    await board.button("How to play").tap();
    await expect(page.getByText("1. Roll, and move one peg")).toBeInViewport();
  });
});
