// examples/site, which keeps its tokens and uses the board as a pure view.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "@playwright/test";
import { Board } from "./support/board";
import { API_KEY } from "./support/server";

test("two strangers play by dragging, through an outage, to a forfeit and its review", async ({
  browser,
}, info) => {
  const flags = ["--port", "0", "--database", info.outputPath("db")];
  const site = spawn(
    "../.venv/bin/python",
    ["../examples/site", ...flags, "--engine", process.env.GRPC_ADDRESS ?? ""],
    { env: { ...process.env, ROLLWRIGHT_API_KEY: API_KEY } },
  );
  try {
    const url = /http\S+/.exec(String(await once(site.stdout, "data")))?.[0];
    const [ann, bo] = [new Board(await browser.newPage()), new Board(await browser.newPage())];
    await ann.page.goto(`${url}`);
    await ann.page.getByLabel("Game").selectOption("backgammon 5");
    await ann.button("Make the links").click();
    await expect(ann.page.locator("#links a")).toHaveCount(3);
    const links = await ann.page.locator("#links a").allInnerTexts();
    for (const [seat, { page }] of [ann, bo].entries()) {
      await page.goto("about:blank");
      await page.goto(links[seat] ?? "");
      await expect(page.locator("#waiting")).toContainText(
        seat ? "of Player 2." : "of Player 1, Player 2.",
      );
      await page.getByLabel("Your name").fill(seat ? "Bo" : "<b>Ann");
      await page.getByRole("button", { name: "Ready" }).click();
    }
    await expect(ann.page.locator("#you")).toHaveText(
      "You are <b>Ann, and play the light checkers.",
    );
    await expect(bo.status).toContainText("to play");
    const [mover, other] = (await bo.status.innerText()).startsWith("Bo") ? [bo, ann] : [ann, bo];

    await mover.page.route("**/links/*", (route) => route.abort());
    await expect(mover.page.locator("#error")).toContainText("No connection");
    await mover.page.unroute("**/links/*");
    await expect(mover.page.locator("#error")).toBeEmpty();

    mover.page.on("dialog", (dialog) => dialog.accept());
    await mover.button("Resign single").click();
    await expect(other.button("Accept")).toBeVisible();
    await expect(mover.page.locator("#alarm")).toContainText("Your clock still runs");
    // From the home board, which is nearly always a blunder.
    while (await mover.sources.count()) {
      await mover.click(mover.sources.last());
      await mover.drag(mover.page.locator(".spot.selected"), mover.targets.first());
    }
    await mover.button("Done").click();
    await other.button("Roll").dblclick();
    await expect(other.sources.first().or(other.button("Pass"))).toBeVisible();
    await expect(other.page.locator("#played li")).toHaveCount(4);

    await mover.button("Forfeit").click();
    await expect(other.status).toContainText("and the match");
    const reviewed = other.page.waitForResponse("**/review", { timeout: 200_000 });
    await other.button("Review it").click();
    const { blunders } = await (await reviewed).json();
    await expect(other.page.locator("#ratings")).toContainText("made no decision");
    await expect(other.page.locator("figure .arrow.played")).toHaveCount(2 * blunders.length);
    await expect(other.page.locator("#check")).toContainText(
      /check-dice match.txt --commitment \w{64} --entropy/,
    );
    await other.page.screenshot({ path: info.outputPath("site.png"), fullPage: true });
  } finally {
    site.kill();
    await once(site, "exit");
  }
});
