import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { type Board, PHONE, test } from "./support/board";
import {
  CROWDED,
  CUBE_DECISION,
  DOUBLE_AND_DROP,
  LAST_ROLL,
  opening,
  PROBLEM,
} from "./support/positions";
import { client, LEVEL_5_KEY } from "./support/server";

/** Two short games, with poor first plays, an illegal third one and a wrong drop. */
const MATCH = "tests/files/club.mat";

async function openFile(board: Board, file: Parameters<Board["page"]["setInputFiles"]>[1]) {
  await board.page.goto("/");
  const chooser = board.page.waitForEvent("filechooser");
  await board.button("Open a match file").click();
  await (await chooser).setFiles(file);
}

async function study(board: Board, position: string) {
  await board.page.goto("/");
  await board.page.getByLabel("Position to study").fill(position);
  await board.page.keyboard.press("Enter");
  await board.candidates.first().waitFor();
}

test("the AI leaves a pasted problem alone until it is asked to play", async ({ board, page }) => {
  await board.start({ position: PROBLEM, seats: ["person", "5"] });
  await page.reload();
  await expect(board.status).toContainText("Paused: AI to play 6-1");
  await board.button("Hint").click();
  await expect(board.candidates).toHaveCount(5);
  await expect(page.locator(".arrow.best")).toHaveCount(2);
  await board.button("Continue").click();
  await expect(board.status).toContainText(/AI played .* with 6-1/);
});

test("a pasted position keeps its rules, unless the player says otherwise", async ({
  board,
  page,
}) => {
  await board.start({ position: PROBLEM, options: { Stakes: "money" } });
  await expect(page.locator(".terms")).toContainText("Money game · Jacoby rule · Beavers");
  await board.start({ position: PROBLEM.replace(":3:0:", ":0:11:"), options: { Stakes: "match" } });
  await expect(page.locator(".terms")).toContainText("Match to 11");

  await board.button("New game").click();
  await page.getByText("Position and seed").click();
  await page.getByLabel("Start from").fill(PROBLEM);
  await expect(page.locator(".notice")).toContainText("Money game, Jacoby rule, Beavers");
  await page.getByLabel("Replace them").check();
  await board.button("Start game").click();
  await expect(page.locator(".terms")).toContainText("Match to 5");
});

test("a position pasted with the text around it is analysed, and Back returns to the game", async ({
  board,
  page,
}) => {
  await board.open(opening("65"));
  await board.paste(`What would you do?\n\n${DOUBLE_AND_DROP}\nX:Player 1   O:Player 2`);
  await expect(board.status).toContainText("Proper cube action: Double, drop");
  await page.getByLabel("Dice to roll").fill("2-1");
  await board.press("Roll");
  await page.reload();
  await expect(board.status).toContainText("Player 1 to play 2-1");
  await expect(board.candidates.first()).toContainText("off");

  await board.paste("no position here");
  await expect(page.getByRole("alert")).toContainText("position");
  await page.goBack();
  await expect(board.status).toContainText("to play 6-5");
});

test("a named move is judged beside the best, and an illegal one is refused", async ({
  board,
  page,
}) => {
  await study(board, opening("31"));
  await expect(board.candidates.first()).toContainText("8/5 6/5");
  const judge = async (move: string) => {
    await page.getByLabel("How bad is").fill(move);
    await page.keyboard.press("Enter");
  };
  await judge("6/5, 6/3");
  await expect(board.status).toContainText(/6\/. 6\/. is a blunder, 0\.\d+ behind the best/);
  await expect(board.candidates).toHaveCount(6);
  await judge("13/12 13/10");
  await expect(board.refusal).toContainText(/^13\/12 is blocked/);
  await expect(board.candidates).toHaveCount(6);
});

test("a rollout runs to its end, and goes on from there", async ({ board, page }) => {
  await study(board, DOUBLE_AND_DROP);
  await board.button("Roll out").click();
  await expect(page.locator(".rollout")).toContainText("Rolled out", { timeout: 120_000 });
  await expect(page.getByRole("row", { name: "Double, take" })).toContainText(/± 0\.\d{3}/);
  await board.button("Hint").click();
  await board.button("Roll out more").click();
  await expect(page.locator(".rollout")).toContainText("Rolled out: 1296 of 1296", {
    timeout: 120_000,
  });
  await expect(page.locator(".cube-action caption")).toContainText("Double, drop");
});

test("a rollout shows its progress, and Stop and Judge keep its figures", async ({
  board,
  page,
}) => {
  // So many trials that no machine ends them before Stop is pressed.
  await page.route("**/Rollout", (route) => {
    // A streaming call's request has a byte of flags and four of length before its JSON.
    const request = JSON.parse(route.request().postDataBuffer()?.subarray(5).toString() ?? "");
    const json = Buffer.from(JSON.stringify({ ...request, trials: 12_000 }));
    const head = Buffer.alloc(5);
    head.writeUInt32BE(json.length, 1);
    return route.continue({ postData: Buffer.concat([head, json]) });
  });
  await study(board, CROWDED);
  await board.button("Roll out").click();
  await expect(board.candidates.first()).toContainText(/to win ± \d+\.\d%/, { timeout: 120_000 });
  await expect(page.getByRole("progressbar", { name: "Rollout" })).toBeVisible();
  const ended = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/Rollout"));
  await board.button("Stop").click();
  await ended;
  const trials = async () =>
    Number(/(\d+) trials/.exec(await board.candidates.first().innerText())?.[1]);
  const before = await trials();
  expect(before).toBeGreaterThan(0);

  await page.getByLabel("How bad is").fill("m10-q12");
  await board.button("Judge").click();
  await expect(board.status).toContainText("m10-q12");
  expect(await trials()).toBe(before);
  await board.button("Roll out more").click();
  await expect.poll(trials, { timeout: 120_000 }).toBeGreaterThan(before);
  await board.button("Stop").click();
});

test("a match file is reviewed, and stepped through with the keys", async ({ board, page }) => {
  await openFile(board, MATCH);
  await expect(page.getByRole("table", { name: "Summary" })).toContainText(
    /PR.*Light\d+\.\d.*Dark\d+\.\d/,
  );
  await expect(page.locator(".review .notice")).toContainText(/illegal.*Game 1, line 6/i);
  await expect(board.status).toContainText(/Light played .* with 3-1.*Best: 8\/5 6\/5/);
  const after = async (key: string, words: string | RegExp) => {
    await board.settled();
    await page.keyboard.press(key);
    await expect(board.status).toContainText(words);
  };
  await after("ArrowRight", /Dark played 8\/4 6\/4.*behind the best/);
  await after("End", "The end of club.mat");
  await after("Shift+ArrowLeft", /Dark dropped the double.*a blunder/);
  await expect(page.locator(".review [aria-pressed=true]")).toContainText("Game 1, turn 6");
  await expect(page.locator(".review [aria-pressed=true]")).toBeInViewport();
  await after("Home", "Light played");

  await board.settled();
  await board.drag(board.spot("Point 13"), board.checkers(0, 8).first());
  await expect(board.refusal).toContainText("13/8 does not fit");
  await board.click(board.spot("Move to 9"));
  await expect(board.status).toContainText(/13\/.*9 is .* behind the best/);
  await expect(board.candidates.filter({ hasText: "played" })).toContainText("6/3");

  await board.tab("Moves");
  await expect(page.locator(".result")).toHaveText([
    /Light wins this game on a dropped/,
    /Dark wins this game by resignation/,
  ]);

  await page.reload();
  await expect(page.locator(".players")).toContainText("Light");
  await board.button("Play from here").click();
  await board.button("Start game").click();
  await expect(board.status).toContainText("Player 1 to play 3-1");
});

test("Play from here keeps the options that position text lacks", async ({ board, page }) => {
  await openFile(board, "../tests/golden/records/tandem-3-drawn.txt");
  await board.button("Play from here").click();
  await expect(page.locator(".notice")).toContainText("24 turns at most, Passing allowed");
  await board.button("Start game").click();
  await expect(page.locator(".terms")).toContainText("24 turns at most · Passing allowed");
  await expect(board.button("Play from here")).toHaveCount(0);
});

test("Play from here keeps the score of the game on show", async ({ board, page }) => {
  await openFile(board, MATCH);
  await page.getByRole("table", { name: "Summary" }).waitFor();
  await board.button("Last position").click();
  await board.button("Previous move").click();
  const scores = await page.locator(".score").allInnerTexts();
  expect(scores[0]).toMatch(/^1/);
  await board.button("Play from here").click();
  await board.button("Start game").click();
  await expect(page.locator(".score")).toHaveText(scores);
});

test("a dropped file opens, and one that cannot be read loses nothing", async ({ board, page }) => {
  const drop = async (name: string, text: string) => {
    const dataTransfer = await page.evaluateHandle(
      ([name = "", text = ""]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
  };
  await board.open(opening("65"));
  await drop("notes.txt", "Buy milk");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(board.status).toContainText("to play 6-5");
  await drop("<b>.mat", `\ufeff${readFileSync(MATCH, "utf8").replaceAll("\n", "\r\n")}`);
  await expect(page.locator(".players")).toContainText(/Light.*Dark/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a review says when the game has moved on, and drops the mistakes that are undone", async ({
  board,
  page,
}) => {
  const mistakes = page.getByRole("list", { name: "Mistakes" }).getByRole("button");
  await board.open(opening("31"));
  await board.moving(() => board.type("8/5 6/5"));
  await board.tab("Review");
  await board.button("Review the moves").click();
  await expect(page.getByText("No mistakes.")).toBeVisible();
  await board.moveCheckers();
  await board.press("Done");
  await expect(page.locator(".review")).toContainText("covers 1 of its 2 moves");
  await expect(page.getByText("No mistakes.")).toHaveCount(0);

  await board.open(opening("31"));
  await expect(page.getByRole("tab", { name: "Moves", selected: true })).toBeVisible();
  await board.moving(() => board.type("6/5 6/3"));
  await board.tab("Review");
  await board.button("Review the moves").click();
  await mistakes.click();
  await expect(board.status).toContainText("behind the best");
  await expect(page.locator(".arrow.best")).toHaveCount(2);
  await board.button("Back to the game").click();
  await board.button("Undo").click();
  await board.press("Take back");
  await expect(mistakes).toHaveCount(0);
});

test("the tutor holds back a mistake, and lets a good move through", async ({ board, page }) => {
  await board.open(CUBE_DECISION.replace(":00:", ":31:"));
  await page.getByLabel("Tutor").check();
  await board.type("6/5 6/3");
  await expect(board.status).toContainText(/are you sure.*a blunder/);
  await expect(board.moves).toHaveCount(0);
  await board.button("Show me why").click();
  await expect(board.candidates.first()).toContainText("8/5 6/5");
  await expect(board.candidates.first()).toBeInViewport({ ratio: 0.9 });
  await expect(page.locator(".arrow.played")).toHaveCount(2);
  await board.moving(() => board.button("Play 8/5 6/5").click());

  await board.button("Double").click();
  await expect(board.status).toContainText("Double: are you sure?");
  await board.button("Try again").click();
  await board.button("Double").click();
  await board.press("Play it anyway");
  await board.tab("Moves");
  await expect(board.moves).toHaveText(["8/5 6/5", "Double"]);

  await board.open(LAST_ROLL);
  await board.button("Roll").click();
  await expect(board.status).toContainText("No double: are you sure?");
});

test("the tutor gives the API's reasons", async ({ board, page }) => {
  await board.open(opening("31"));
  await page.getByLabel("Tutor").check();
  await board.type("6/5 6/3");
  const request = { state: opening("31"), moves: ["6/5 6/3"], maxCandidates: 1, explain: true };
  const [reason] = (await client().ai.analysePosition(request)).candidates[1]?.reasons ?? [];
  await expect(board.refusal).toContainText(reason?.text ?? "a reason");
});

test("a move made on a pasted position is judged", async ({ board, page }) => {
  await study(board, opening("31"));
  await board.moving(() => board.type("6/5 6/3"));
  await expect(page.locator(".notices")).toContainText(/is a blunder.*Best: 8\/5 6\/5/);
});

test("an analysis that failed and was closed can be asked for again", async ({ board, page }) => {
  const json = { code: "resource_exhausted", message: "the AI is busy" };
  await page.route("**/AnalysePosition", (route) => route.fulfill({ status: 429, json }), {
    times: 1,
  });
  await page.goto(`/#state=${opening("31")}&study=1`);
  await board.button("Close").click();
  await board.button("Analyse this position").click();
  await expect(board.candidates).toHaveCount(5);
});

test("a proper beaver is named", async ({ board }) => {
  await study(board, "XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:3:0:10");
  await expect(board.status).toContainText("Proper cube action: No double, beaver");
});

test.describe("with a key for level 5", () => {
  test.use({ storage: { "rollwright.key": LEVEL_5_KEY } });

  test("play, hints and reviews use that level, and say so", async ({ board, page }) => {
    await board.open(opening("31"), ["person", "8"]);
    await board.moving(() => board.type("8/5 6/5"));
    await expect(board.moves).toHaveCount(2);
    await expect(page.locator(".notices")).toContainText("allows level 5 at most");
    await page.reload();
    await board.button("Hint").click();
    await expect(board.candidates.first()).toBeVisible();
    await page.reload();
    await board.tab("Review");
    await board.button("Review the moves").click();
    await expect(page.getByRole("table", { name: "Summary" })).toBeVisible();
  });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a chosen mistake brings its board into view, and buttons step on", async ({
    board,
    page,
  }) => {
    await openFile(board, MATCH);
    await page.getByRole("table", { name: "Summary" }).waitFor();
    await page.getByRole("list", { name: "Mistakes" }).getByRole("button").last().tap();
    await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
    await expect(board.status).toBeInViewport();
    await board.button("First move").tap();
    await board.button("Next move").tap();
    await expect(board.status).toContainText("Dark played 8/4 6/4");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
