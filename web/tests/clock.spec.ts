import { expect } from "@playwright/test";
import { Ending } from "@rollwright/client";
import { test } from "./support/board";
import { opening, TANDEM_START } from "./support/positions";

test.beforeEach(({ page }) => page.clock.install());

test("only the mover's clock runs, through a pause and a reload, until they lose", async ({
  board,
  page,
}) => {
  const options = { Clock: "delay", "Minutes each": "100", "Seconds a turn": "600" };
  await board.start({ position: opening("31"), options });
  const timers = page.getByRole("timer");
  await expect(timers).toHaveText([/^100:00 \+\d+ s$/, "100:00"]);
  await page.clock.fastForward("30:01");
  await board.moving(() => board.type("8/5 6/5"));
  await expect(timers).toHaveText([/^79:\d\d$/, /^100:00 \+/]);
  await expect(board.button("Undo")).toBeDisabled();

  await board.button("New game").click();
  await page.clock.fastForward("05:00:00");
  await board.button("Back to the game").click();
  await board.settled();

  await page.clock.fastForward("50:01");
  await board.press("Pause");
  await page.clock.fastForward("05:00:00");
  await page.reload();
  await board.press("Continue");
  await expect(timers).toHaveText([/^79:/, /^59:/]);

  await page.clock.fastForward("01:00:00");
  await expect(board.status).toContainText("Player 1 wins on time");
  expect((await board.savedRecord()).record?.games[0]?.result?.ending).toBe(Ending.TIMEOUT);
});

test("at Tandem the others play on when one is out of time", async ({ board, page }) => {
  const options = { Clock: "increment", "Minutes each": "10", "Seconds a turn": "600" };
  await board.start({
    game: "Tandem",
    seats: ["person", "person", "person"],
    position: TANDEM_START,
    options,
  });
  await board.drag("c1", "c2");
  await expect(board.refusal).toContainText("c1-c2");
  await board.moving(() => board.drag("c1", "g5"));
  await board.moving(() => page.clock.fastForward("10:01"));
  await expect(board.status).toContainText(/Player 3 to play.*Player 2 ran out of time/);
  await expect(page.locator(".players li").nth(1)).toContainText("out of time");
  await expect(page.getByRole("timer").first()).toHaveText(/^(19:|20:00)/);
});
