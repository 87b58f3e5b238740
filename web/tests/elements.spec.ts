// The elements in other people's pages.
import { expect, type Page } from "@playwright/test";
import { GameSchema, LegalMovesResponseSchema, toJson } from "@rollwright/client";
import type { Json, RollwrightBoard } from "../elements/elements";
import { english } from "../elements/words/english";
import { Board, test as base } from "./support/board";
import { embedding, hostUrl } from "./support/host";
import { CUBE_DECISION, LAST_CHECKER, opening, TANDEM_START } from "./support/positions";
import { client } from "./support/server";

const test = base.extend({
  board: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.addInitScript(() => {
      const heard: Json[] = [];
      Object.assign(window, { heard });
      for (const name of ["rollwright-move", "rollwright-end", "rollwright-error"] as const) {
        addEventListener(name, ({ type, detail }) => heard.push({ type, ...detail }));
      }
    });
    await use(new Board(page));
    expect(faults).toEqual([]);
  },
});

const heard = (page: Page) => page.evaluate<Json[]>("heard");

function set(page: Page, properties: Partial<RollwrightBoard> | Json) {
  return page.evaluate(
    (given) => void Object.assign(document.querySelector("rollwright-board") ?? {}, given),
    properties as Json,
  );
}

/** What a site that keeps its tokens sends to a page. */
async function viewOf(state: string, stepByStep: boolean) {
  const { game } = await client().engine.getGame({ state });
  const legal = toJson(
    LegalMovesResponseSchema,
    await client().engine.legalMoves({ state, stepByStep }),
  ) as Json;
  return {
    game: game && { ...(toJson(GameSchema, game) as Json), state: undefined },
    moves: stepByStep ? legal : legal.moves,
  };
}
const json = (value: unknown) => JSON.parse(JSON.stringify(value));

for (const stepByStep of [true, false]) {
  test(`with no server it calls nothing, and gives a move from ${stepByStep ? "a step graph" : "a list"}`, async ({
    board,
    page,
  }) => {
    await page.goto(embedding("<rollwright-board></rollwright-board>"));
    const calls: string[] = [];
    page.on("request", (request) => request.method() === "POST" && calls.push(request.url()));
    const view = json(await viewOf(opening("31"), stepByStep));
    await set(page, { ...view, names: ["Ada", "Bo"] });
    await expect(board.status).toContainText("Ada to play 3-1");
    await board.click(board.spot("Point 6"));
    await board.click(board.spot("Move to 5"));
    await expect(page.locator("[part=undo]")).toBeVisible();
    // A host that polls sets the same again.
    await set(page, view);
    await board.drag(board.spot("Point 8"), board.checkers(0, 5));
    await board.button("Done").click();

    const [{ type, move } = {}, ...more] = await heard(page);
    expect([type, more]).toEqual(["rollwright-move", []]);
    const choice = { case: "notation", value: move.notation } as const;
    const { game } = await client().engine.applyMove({ state: opening("31"), choice });
    await expect(board.sources).toHaveCount(0);

    await set(page, {
      error: { reason: "ERROR_REASON_WRONG_PLAYER", message: "it is player 1's turn" },
    });
    await expect(board.refusal).toHaveText("It is another player's turn.");
    await expect(board.spot("Point 6")).toBeVisible();
    await set(page, { game: game && toJson(GameSchema, game), lastMove: move });
    await expect(board.checkers(0, 5)).toHaveCount(2);
    await expect(board.sources).toHaveCount(0);
    expect(calls).toEqual([]);
  });
}

test("properties that are set before the script has loaded count", async ({ board, page }) => {
  const view = JSON.stringify(await viewOf(TANDEM_START, false));
  await page.goto(
    embedding(
      `<rollwright-board id="b"></rollwright-board><script>Object.assign(b, ${view})</script>`,
    ),
  );
  await board.sources.first().waitFor();
  await board.drag("c1", "g5");
  expect(await heard(page)).toMatchObject([{ move: { notation: "c1-g5" } }]);
});

test("events bubble out, and a game can be played again", async ({ board, page }) => {
  await page.goto(
    embedding(`<rollwright-board SERVED position="${LAST_CHECKER}"></rollwright-board>`),
  );
  await board.settled();
  await board.moveCheckers();
  await board.button("Done").click();
  await board.button("Play again").click();
  expect(await heard(page)).toMatchObject([
    { type: "rollwright-move", move: { notation: "1/off" }, game: { phase: "PHASE_OVER" } },
    { type: "rollwright-end", result: { winner: 0 } },
  ]);
  await expect(board.spot("Point 1")).toBeVisible();
});

test("a page on an origin that is not allowed is told the flag", async ({ board, page }) => {
  await board.page.goto(embedding("<rollwright-board SERVED></rollwright-board>", false));
  await expect(page.getByRole("alert")).toContainText(`--cors-origins ${hostUrl(false)}`);
  expect((await heard(page))[0]?.message).toContain("--cors-origins");
});

test("a bad attribute is named, and mending it starts the game", async ({ board, page }) => {
  await page.goto(embedding("<rollwright-board SERVED></rollwright-board>"));
  const element = page.locator("rollwright-board");
  const faults = [
    ["game", "chess", "plakoto"],
    ["players", "human robot", "level:N"],
    ["players", "human human human", "has 3 seats, and this game has 2"],
    ["seed", "abc", 'seed attribute cannot have "abc"'],
    ["seed", String(2n ** 63n), "64-bit"],
    ["players", "pr:99 pr:99", "2 to 35"],
    ["options", "{", "options"],
    ["options", '{"matchLength": 99}', "64"],
    ["position", "nonsense", "position"],
  ];
  for (const [name = "", value = "", told = ""] of faults) {
    await page.evaluate("heard.length = 0");
    await element.evaluate(
      (it, [name = "", value = ""]) => it.setAttribute(name, value),
      [name, value],
    );
    await expect.poll(async () => (await heard(page)).at(-1)?.message).toContain(told);
    await expect(page.locator("[role=alert], .refusal")).toContainText(told);
    await element.evaluate((it, name) => it.removeAttribute(name), name);
    await expect(board.sources.first()).toBeVisible();
  }
});

test("a missing attribute is named, and so is a server that is not ours", async ({
  board,
  page,
}) => {
  await board.page.goto(
    embedding(`<rollwright-board game="backgammon" players="human pr:12"></rollwright-board>
      <rollwright-replay SERVED></rollwright-replay>
      <rollwright-board server="${hostUrl()}"></rollwright-board>`),
  );
  await expect(page.getByRole("alert")).toContainText([
    "The server attribute is missing.",
    "The src attribute is missing.",
    `${hostUrl()}/ does not answer as a Rollwright server.`,
  ]);
});

test("the default names are whole beside a match's score", async ({ board, page }) => {
  await page.goto(
    embedding(
      `<rollwright-board SERVED options='{"matchLength": 5}' players="human pr:12"></rollwright-board>`,
    ),
  );
  await board.settled();
  for (const width of [300, 360, 700, 900, 1200]) {
    const cut = await page.locator("rollwright-board").evaluate((it, width) => {
      it.style.width = `${width}px`;
      const names = [...(it.shadowRoot?.querySelectorAll(".name bdi") ?? [])];
      return names.map((name) => name.scrollWidth > name.clientWidth);
    }, width);
    expect(cut, `at ${width} px`).toEqual([false, false]);
  }
});

test("several fill their boxes, and neither take the page's styles nor leak their own", async ({
  board,
  page,
}, info) => {
  const hostile = `html { font-size: 40px; --felt: red } body { color: red; letter-spacing: 9px; text-transform: uppercase }
    div { display: inline-block; vertical-align: top } svg, p, li { display: none }`;
  const boxes = [
    [300, 560, `position="${CUBE_DECISION}" theme="dark"`],
    [300, 560, 'game="tandem" players="human human human human" theme="dark"'],
    [640, 300, 'game="plakoto" style="--rollwright-felt: rgb(1, 2, 3)"'],
  ] as const;
  const html = boxes.map(
    ([width, height, attributes]) =>
      `<div style="width:${width}px;height:${height}px"><rollwright-board SERVED ${attributes}></rollwright-board></div>`,
  );
  await board.page.goto(
    embedding(`<style>${hostile}</style>${html.join("")}<button class="primary">Ours</button>`),
  );
  await expect(page.locator('.stage[data-waiting="false"]')).toHaveCount(3, { timeout: 120_000 });
  await page.screenshot({ path: info.outputPath("boxes.png") });
  for (const [index, [width, height]] of boxes.entries()) {
    const root = page.locator(".root").nth(index);
    const size = await root.evaluate((it) => [it.scrollWidth, it.scrollHeight]);
    expect(size[0]).toBe(width);
    expect(size[1]).toBeLessThanOrEqual(height);
    await expect(root.locator(".headline")).toHaveCSS("text-transform", "none");
    await expect(root).toHaveCSS("font-size", "15px");
  }
  await expect(page.locator(".felt").first()).toHaveCSS("fill", "rgb(28, 64, 57)");
  await expect(page.locator(".felt").last()).toHaveCSS("fill", "rgb(1, 2, 3)");
  await expect(page.getByText("Ours")).toHaveCSS("border-radius", "0px");
});

test("every word can be replaced, from right to left, refusals too", async ({
  board,
  page,
}, info) => {
  await page.goto(
    embedding(
      `<body dir="rtl"><rollwright-board SERVED position="${opening("65")}" players="human human"></rollwright-board>`,
    ),
  );
  const marked = Object.entries(english).map(([key, text]) => [
    key,
    text.replace(/(^|})[^{}]+/g, "$1 نص "),
  ]);
  const words = {
    ...Object.fromEntries(marked),
    toPlay: "دور {name}: {dice}",
    "refusal.BLOCKED": "النقطة {to} مغلقة: عليها {count} أحجار",
  };
  await board.settled();
  await set(page, { words });
  await board.drag(board.checkers(0, 24).last(), board.checkers(1, 6).first());
  await expect(board.refusal).toHaveText("النقطة \u206819\u2069 مغلقة: عليها \u20685\u2069 أحجار");
  await page.screenshot({ path: info.outputPath("rtl.png") });
  const shown = async () => {
    const labels = await page
      .locator(".root [aria-label]")
      .evaluateAll((all) => all.map((it) => it.ariaLabel));
    return `${await page.locator(".root").textContent()} ${labels}`;
  };
  expect(await shown()).not.toMatch(/[a-z]{3}/i);
  const [home, far] = [
    await board.checkers(0, 6).first().boundingBox(),
    await board.checkers(0, 8).first().boundingBox(),
  ];
  expect(home?.x).toBeGreaterThan(far?.x ?? Infinity);

  await page
    .locator("rollwright-board")
    .evaluate((it, position) => it.setAttribute("position", position), TANDEM_START);
  await page.locator(".tandem .source").first().waitFor();
  // Columns are named by single letters, above the board and below it.
  expect((await shown()).replace(/([a-y])\1/g, "")).not.toMatch(/[a-z]{3}/i);
});

test("a replay steps through a file, and shows its mistakes on request", async ({
  board,
  page,
}, info) => {
  await page.goto(embedding('<rollwright-replay SERVED src="club.mat"></rollwright-replay>'));
  await expect(board.status).toContainText(/Light played.*Game 1, turn 1/);
  await board.button("Next move").click();
  await page.keyboard.press("ArrowRight");
  await expect(board.status).toContainText("An illegal move stood");
  expect(await heard(page)).toMatchObject([
    { move: { player: 0 } },
    { move: { notation: "8/4 6/4" } },
  ]);
  await board.button("Show mistakes").click();
  await page.getByRole("list", { name: "Mistakes" }).getByRole("button").first().click();
  await expect(board.status).toContainText("Best: 8/5 6/5");
  await page.screenshot({ path: info.outputPath("replay.png") });

  await page.locator("rollwright-replay").evaluate((it) => it.setAttribute("src", "missing.mat"));
  await expect(page.getByRole("alert")).toHaveText("The file missing.mat cannot be fetched.");
});
