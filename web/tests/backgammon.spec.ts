import { expect } from "@playwright/test";
import { Phase } from "@rollwright/client";
import { type Board, test } from "./support/board";
import { CUBE_DECISION, LAST_CHECKER, opening } from "./support/positions";
import { checkDice } from "./support/server";

const BAR = 25;
const OFF = 0;

/** With 6-1, the first player's rearmost checker hits on its way. */
const LATE_HIT = "XGID=-BBa------A-----------bb--:0:0:1:61:0:0:0:1:0";

/** Plays to the end by clicks, with the rearmost checker as far as it goes. Returns what it clicked. */
async function playOut(board: Board, onHit: () => Promise<void>) {
  const clicked: string[] = [];
  const labels = (kind: string) =>
    board.page.$$eval(`.spot.${kind}`, (spots) => spots.map((spot) => spot.ariaLabel ?? ""));
  for (;;) {
    const [source] = await labels("source");
    if (!source) {
      if (await board.button("Review").count()) return clicked;
      await board.press(await board.page.locator(".actions .primary").innerText());
      continue;
    }
    await board.click(board.spot(source));
    const target = (await labels("target")).at(-1) ?? "";
    await board.click(board.spot(target));
    clicked.push(source, target);
    if (target.endsWith("hitting")) await onHit();
  }
}

test("two people click through a hit and a bear-off, and save and review the game", async ({
  board,
  page,
}) => {
  await board.start({ position: LATE_HIT, names: ["Light", "Dark"] });
  let hitsUndone = 0;
  const clicked = await playOut(board, async () => {
    if (hitsUndone++ > 0) return;
    const mover = (await board.game()).player;
    await expect(board.checkers(1 - mover, BAR)).toHaveCount(1);
    await board.button("Undo").click();
    await expect(board.checkers(1 - mover, BAR)).toHaveCount(0);
  });
  expect(hitsUndone).toBeGreaterThan(0);
  expect(clicked).toContain("Bar, 1 of yours");
  expect(clicked).toContain("Bear off");

  const { phase, result, turn } = await board.game();
  expect(phase).toBe(Phase.OVER);
  await expect(board.status).toContainText(`${result?.winner ? "Dark" : "Light"} wins`);
  await expect(board.checkers(result?.winner ?? 0, OFF)).toHaveCount(15);

  const { record } = await board.savedRecord();
  expect(record?.playerNames).toEqual(["Light", "Dark"]);
  expect(record?.games[0]?.turns).toHaveLength(turn);
  expect(record?.games[0]?.result?.winner).toBe(result?.winner);

  await board.button("Review").click();
  await expect(page.getByRole("table", { name: "Summary" })).toContainText("Blunders");
});

test("a game against the AI with checkable dice gives a record that passes the check", async ({
  board,
  page,
}) => {
  await board.fillIn({
    seats: ["5", "person"],
    options: { Variant: "Hypergammon", "Dice that you can check": true },
  });
  await expect(page.locator(".proof")).toContainText(/commitment[0-9a-f]{64}/);
  await page.getByLabel("Your words for the dice").fill(" our own\u00a0words ");
  await board.press("Roll");
  await board.takeTurn();
  await board.resign("single");
  await expect(board.button("Undo")).toBeDisabled();
  await expect(page.locator(".proof")).toContainText(/our own words.*secret[0-9a-f]{32}/);
  const { path, record } = await board.savedRecord();
  expect(record?.diceProof?.entropy).toBe("our own words");
  checkDice(path, "our own words");
  await page.getByText("Check the dice").click();
  expect((await page.locator(".history").boundingBox())?.height).toBeGreaterThan(200);
});

test("a checker is dragged over both dice, and undone a step at a time", async ({ board }) => {
  await board.open(opening("65"));
  await board.drag(board.spot("Point 24"), board.checkers(0, 13).first());
  await expect(board.checkers(0, 13)).toHaveCount(6);
  await expect(board.button("Done")).toBeEnabled();
  await board.button("Undo").click();
  await expect(board.checkers(0, 18)).toHaveCount(1);
  await expect(board.button("Done")).toBeDisabled();
});

test("a checker dropped on a blocked point goes back, and the rule is named", async ({ board }) => {
  await board.open(opening("65"));
  await board.drag(board.spot("Point 24"), board.checkers(1, 6).first());
  await expect(board.status).toContainText("24/19 is blocked");
  await expect(board.checkers(0, 24)).toHaveCount(2);
});

test("turns are played by keyboard alone", async ({ board, page }) => {
  await board.open(opening("31"), ["person", "5"]);
  const keys = async (...names: string[]) => {
    for (const name of names) {
      // A second Enter that comes at once is ignored.
      if (name === "Enter") await expect(page.locator(".actions [aria-disabled]")).toHaveCount(0);
      await page.keyboard.press(name);
    }
  };
  await board.button("New game").focus();
  await keys("Tab", "Enter", "Escape");
  await expect(board.spot("Point 24")).toBeFocused();
  await keys("ArrowRight", "ArrowRight", "Enter", "ArrowRight");
  await expect(board.spot("Move to 5")).toBeFocused();
  await keys("Enter");
  await expect(board.spot("Point 24")).toBeFocused();
  await keys("ArrowLeft", "ArrowLeft", "Enter", "Enter");
  await expect(board.button("Done")).toBeFocused();
  await keys("Enter");
  await expect(board.moves.first()).toHaveText("8/5 6/5");
  await expect(board.moves).toHaveCount(2);
  await expect(board.sources.first()).toBeFocused();
});

test("a hint is drawn and played, and Undo takes back the AI's answer with it", async ({
  board,
  page,
}) => {
  await board.open(opening("31"), ["person", "5"]);
  const start = await board.game();
  await board.button("Hint").click();
  const hints = board.candidates;
  await expect(hints).toHaveText(Array(5).fill(/\d+\.\d% to win/));
  await hints.nth(1).click();
  const notation = (await hints.nth(1).locator(".notation").innerText()).trim();
  await expect(page.locator(".arrow.played")).toHaveCount(2);
  await board.moving(() => board.button(`Play ${notation}`).click());
  await board.tab("Moves");
  await expect(board.moves).toHaveText([notation, /./]);
  await board.press("Undo");
  await expect(board.status).toContainText(`Taken back: Player 1 played ${notation}`);
  await expect(board.moves).toHaveCount(0);
  expect((await board.game()).state).toBe(start.state);
});

test("the plain game does not speak of gammons", async ({ board, page }) => {
  await board.open(LAST_CHECKER);
  await board.button("Hint").click();
  await expect(board.candidates).toHaveText(/\+1.000\s*100.0% to win$/);
  await board.moving(() => board.button("Play 1/off").click());
  await expect(page.locator(".headline")).toHaveText("Player 1 wins");
});

test("a double is offered, weighed and beavered", async ({ board, page }) => {
  await board.open(CUBE_DECISION);
  await board.press("Double");
  await expect(board.status).toContainText("Player 1 doubles to 2");
  await board.button("Hint").click();
  await expect(page.getByRole("row", { name: "Double, take" })).toBeVisible();
  await expect(board.candidates.first()).toContainText("gammons");
  await board.press("Beaver");
  await expect(page.locator(".cube text")).toHaveText("4");
  await expect(page.locator(".cube title")).toHaveText("Player 2 owns the cube");
});

test("a match goes through a drop and a resignation to its end", async ({ board, page }) => {
  await board.start({ options: { Stakes: "match", "Match length": "2" } });
  await board.moveCheckers();
  await board.press("Done");
  const doubler = (await board.game()).player;
  await board.press("Double");
  await board.press("Drop");
  await expect(board.status).toContainText(
    `Player ${doubler + 1} wins this game on a dropped double`,
  );
  await expect(page.locator(".score").nth(doubler)).toHaveText("1/2");

  await board.press("Next game");
  await expect(page.locator(".notices")).toContainText("Crawford game. Nobody may double");
  await board.resign("gammon");
  await expect(board.status).toContainText("offers to resign a gammon");
  await board.press("Accept");
  await expect(board.status).toContainText("and the match");
  const { record } = await board.savedRecord();
  expect(record?.games.map((game) => game.result?.points)).toEqual([1, 2]);
});

test.describe("with motion", () => {
  test.use({ contextOptions: { reducedMotion: "no-preference" } });

  test("a checker glides to its target", async ({ board, page }) => {
    await page.clock.install();
    await board.open(opening("65"));
    await board.click(board.spot("Point 24"));
    const goal = await board.spot("Move to 18").getAttribute("transform");
    await page.clock.pauseAt(Date.now() + 600_000);
    await board.click(board.spot("Move to 18"));
    const checker = board.checkers(0, 18);
    const start = await checker.getAttribute("transform");
    await page.clock.runFor(100);
    expect([start, goal]).not.toContain(await checker.getAttribute("transform"));
    await page.clock.runFor(500);
    await expect(checker).toHaveAttribute("transform", goal ?? "");
  });
});
