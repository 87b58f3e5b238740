// No slip of the hand makes a move, and each try that fails is told why.
import { expect } from "@playwright/test";
import { type Board, PHONE, test } from "./support/board";
import { CROWDED, CUBE_DECISION, HEMMED_IN, opening, WALLED } from "./support/positions";

const BEARING_OFF = "XGID=-BB--AA-------------bbb---:0:0:1:64:0:0:0:1:0";
const ON_THE_BAR = "XGID=-b----E-C---eE---c-e----AA:0:0:1:21:0:0:0:1:0";
const BOTH_ON_THE_BAR = "XGID=aBBBBB-------------bbbbbbA:0:0:1:21:0:0:0:1:0";

/** Presses a button twice, as fast as a double click. */
type Twice = (board: Board, name: string) => Promise<void>;

async function ready(board: Board, name: string) {
  const button = board.page.locator(".actions").getByRole("button", { name, exact: true });
  await expect(button).toBeEnabled();
  return button;
}

/** The second press comes after the reply to the first, and by the page's clock 300 ms later. */
async function between(board: Board, press: (count: number) => Promise<void>) {
  await board.page.clock.pauseAt((await board.page.evaluate(() => Date.now())) + 3_600_000);
  await press(1);
  // A tap's click comes after the tap has been acknowledged.
  await board.page.locator('.actions [aria-disabled="true"]').first().waitFor();
  await board.settled();
  await board.page.clock.runFor(300);
  await press(2);
  await board.page.clock.resume();
  await board.settled();
}

const HANDS: Record<string, { use: object; twice: Twice }> = {
  mouse: {
    use: {},
    async twice(board, name) {
      await (await ready(board, name)).hover({ position: { x: 20, y: 20 } });
      await between(board, async (clickCount) => {
        await board.page.mouse.down({ clickCount });
        await board.page.mouse.up({ clickCount });
      });
    },
  },
  touch: {
    use: PHONE,
    async twice(board, name) {
      const box = await (await ready(board, name)).boundingBox();
      await between(board, () => board.hand.click([(box?.x ?? 0) + 20, (box?.y ?? 0) + 20]));
    },
  },
  keyboard: {
    use: {},
    async twice(board, name) {
      await (await ready(board, name)).focus();
      await between(board, () => board.page.keyboard.press("Enter"));
    },
  },
};

for (const [hand, { use, twice }] of Object.entries(HANDS)) {
  test.describe(`pressing twice by ${hand}`, () => {
    test.use(use);
    test.beforeEach(({ page }) => page.clock.install());
    const made = (board: Board) => new URLSearchParams(board.page.url()).get("moves");

    test("on Double does not answer it", async ({ board }) => {
      await board.open(CUBE_DECISION);
      await twice(board, "Double");
      expect(made(board)).toBe("double");
    });

    test("on Done does not roll or double for the next player", async ({ board }) => {
      await board.open(CUBE_DECISION.replace(":00:", ":65:"));
      await board.drag(board.spot("Point 24"), board.checkers(0, 13).first());
      await twice(board, "Done");
      expect(made(board)).toMatch(/^24\/[\d/]*13$/);
    });

    test("on Pass passes once", async ({ board }) => {
      await board.open(BOTH_ON_THE_BAR);
      await twice(board, "Pass");
      expect(made(board)).toBe("pass");
      await expect(board.status).toContainText("Player 2 cannot play");
    });

    test("on Resign only asks, and on the answer does not undo it", async ({ board }) => {
      await board.open(CROWDED);
      await twice(board, "Resign");
      expect(made(board)).toBeNull();
      await twice(board, "Resign");
      expect(made(board)).toBe("resign");
      await expect(board.button("Review")).toBeVisible();
    });
  });
}

for (const [hand, use] of Object.entries({ mouse: {}, touch: PHONE })) {
  test.describe(`by ${hand}`, () => {
    test.use(use);

    test("a peg put on a fence stays, and the fence's owner is named", async ({ board, page }) => {
      await board.open(WALLED);
      const address = page.url();
      await board.drag("m10", "m13");
      await expect(board.refusal).toHaveText(/m10-m13 crosses west's .* played by Player 2/);
      await board.click("n13");
      await expect(board.refusal).toContainText("m10-n13");
      await board.drag("m10", "o12");
      await expect(board.refusal).toContainText("m10-o12 does not fit a roll of 1");
      expect(page.url()).toBe(address);
    });

    test("a frozen fence says so, and its neighbour does not move", async ({ board, page }) => {
      await board.open(CROWDED);
      const address = page.url();
      await board.drag("g25", "c21");
      await expect(board.refusal).toContainText("c25g25 is frozen");
      await board.click("j14");
      await expect(board.refusal).toContainText("The west fences are played by Player 2");
      await board.click("c25");
      await expect(board.refusal).toContainText("c25g25 is frozen");
      expect(page.url()).toBe(address);
    });

    test("a double click that lifts a peg does not also put it down", async ({ board, page }) => {
      await board.open(WALLED);
      const address = page.url();
      // The middle of the fence m10m12 lifts one of its pegs, and is a target of both.
      await board.doubleClick("m11");
      await expect(board.spot("Move to m11")).toBeVisible();
      expect(page.url()).toBe(address);
      await board.drag("m10", "n12");
      await expect(board.status).toContainText("played m10-n12");
    });

    test("a peg with no move says what stops it each way", async ({ board }) => {
      await board.open(HEMMED_IN);
      await board.click("i22");
      await expect(board.refusal).toHaveText(/i22 has no move with a 3.*k25p25.*c25g25/);
    });

    test("a drag never moves the checker that was clicked before", async ({ board, page }) => {
      await board.open(BEARING_OFF);
      await board.click(board.spot("Point 6"));
      await board.drag(board.checkers(0, 2).first(), page.locator(".tray").last());
      await expect(board.refusal).toContainText("2/off cannot bear off");
      await expect(board.checkers(0, 6)).toHaveCount(1);
    });

    test("Done takes the first press after a quick drag", async ({ board }) => {
      await board.open(opening("65"));
      await board.drag(board.spot("Point 24"), board.checkers(0, 13).first());
      await board.click(board.button("Done"));
      await expect(board.moves).toHaveText([/^24\/.*13$/]);
    });

    test("a checker that cannot move, and a blocked point, say why", async ({ board }) => {
      await board.open(ON_THE_BAR);
      await board.click(board.checkers(0, 13).first());
      await expect(board.refusal).toContainText("a checker on the bar must enter first");
      await board.click(board.checkers(1, 6).first());
      await expect(board.refusal).toContainText("Point 19 is blocked");
      await board.moveCheckers();
      await board.click(board.checkers(0, 6).first());
      await expect(board.refusal).toContainText("Press Done");

      await board.open(CUBE_DECISION);
      await board.button("Double").waitFor();
      await board.click(board.checkers(0, 13).first());
      await expect(board.refusal).toHaveText("Roll first.");
    });
  });
}

test("a refusal names the move that was tried, and not one die of it", async ({ board, page }) => {
  await board.open("XGID=------BA------------bbb---:0:0:1:51:0:0:0:1:0");
  await board.drag(board.checkers(0, 6).last(), page.locator(".tray").last());
  await expect(board.refusal).toContainText(/^6\/off/);
});

test("holding Enter down makes one move", async ({ board, page }) => {
  await board.open(BOTH_ON_THE_BAR);
  await board.button("Pass").focus();
  await board.moving(() => page.keyboard.down("Enter"));
  await expect(board.button("Pass")).toBeEnabled();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await board.settled();
  await expect(board.moves).toHaveCount(1);
});

test("nobody is told to pick a piece when none can move", async ({ board }) => {
  await board.open(BOTH_ON_THE_BAR);
  await expect(board.status).toHaveText("Player 1 cannot play 2-1");
});

test("Undo asks before it takes back another person's play", async ({ board, page }) => {
  await board.open(CUBE_DECISION.replace(":00:", ":31:"));
  await board.moving(() => board.type("8/5 6/5"));
  await board.press("Roll");
  await board.button("Undo").click();
  await expect(page.getByRole("alert")).toContainText("Player 1 played 8/5 6/5 with 3-1. Take");
  await board.button("Play on").click();
  await expect(board.moves).toHaveCount(1);
  await board.button("Undo").click();
  await board.press("Take back");
  await expect(board.status).toContainText("Taken back: Player 1 played 8/5 6/5");
});

test("Undo asks before it reopens a game, even against the AI", async ({ board, page }) => {
  await board.open("XGID=-A-----------------a------:0:0:1:21:0:0:0:5:10", ["person", "5"]);
  await board.moving(() => board.type("1/off"));
  await board.press("Next game");
  await board.button("Undo").click();
  await expect(page.getByRole("alert")).toContainText("reopen the game that ended");
});

test("a move that strands its player is questioned, and then explained", async ({
  board,
  page,
}) => {
  const south = "b25h25,j25p25,r25r24,m10m12";
  await board.open(CROWDED.replace(":4:c25g25,i22i25,l25p25,m10m12", `:6:${south}`));
  await board.drag("r24", "x25");
  await expect(board.status).toContainText("It would strand you");
  await expect(board.moves).toHaveCount(0);
  await board.press("Play it anyway");
  await expect(page.locator(".notices")).toContainText("Player 1 is stranded and cannot win");
  await expect(page.locator(".players li").last()).toContainText("west, east");
});

test("the rules in force are named, and explained where they apply", async ({ board, page }) => {
  await board.open("XGID=-A-----------------o------:0:0:1:00:0:0:3:0:10");
  await expect(page.locator(".terms")).toContainText("Money game · Jacoby rule · Beavers");
  await board.button("How to play").click();
  await expect(page.getByRole("tabpanel")).toContainText("Jacoby rule. Gammons count only once");
  await board.press("Roll");
  await board.moving(() => board.type("1/off"));
  await expect(page.locator(".notices")).toContainText("Jacoby rule: the win is worth one point");

  await board.open(CUBE_DECISION);
  await board.press("Double");
  await expect(page.locator(".notices")).toContainText("Beavers are allowed");
});
