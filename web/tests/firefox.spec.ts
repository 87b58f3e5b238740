// Playwright drives only its own patched Firefox, so this drives the usual one over WebDriver BiDi.
import { expect, test } from "@playwright/test";
import { Ending, Phase } from "@rollwright/client";
import { type Browser, launch, type Page } from "puppeteer-core";
import { findBrowser } from "./support/browsers";
import { API_KEY, client, serverUrl } from "./support/server";

let browser: Browser;
let page: Page;
let faults: unknown[];

test.beforeAll(async () => {
  browser = await launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    defaultViewport: { width: 1280, height: 800 },
    timeout: 120_000,
    extraPrefsFirefox: {
      "ui.prefersReducedMotion": 1,
      // The server has a numeric address, and Firefox then reaches nothing else.
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  });
});

test.afterAll(() => browser?.close());

test.beforeEach(async () => {
  faults = [];
  page = await browser.newPage();
  page.on("pageerror", (error) => faults.push(error));
  // With a seed, the AI's weaker levels make the same mistakes in every run.
  await page.evaluateOnNewDocument(() => {
    const send = fetch;
    window.fetch = async (url, init) => {
      if (!String(url).endsWith("/ChooseMove")) return send(url, init);
      const request = await new Response(init?.body).json();
      return send(url, { ...init, body: JSON.stringify({ ...request, seed: "1" }) });
    };
  });
  await page.goto(serverUrl());
  await (await page.waitForSelector('[aria-label="API key"]'))?.type(`${API_KEY}\n`);
  await page.waitForSelector(".setup");
});

test.afterEach(async () => {
  expect(faults).toEqual([]);
  await page.close();
});

const settled = () => page.waitForSelector('.stage[data-waiting="false"]');

async function centreOf(selector: string): Promise<[number, number]> {
  await page.waitForSelector(selector);
  return page.$eval(selector, (element): [number, number] => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

async function click(selector: string) {
  await page.mouse.click(...(await centreOf(selector)));
}

async function moving(act: () => Promise<unknown>) {
  const before = await page.evaluate(() => location.hash);
  // Two passes in a row are not a double click.
  await page.mouse.move(0, 0);
  await act();
  await page.waitForFunction((hash) => location.hash !== hash, { polling: 20 }, before);
  await settled();
}

const PRIMARY = ".actions .primary:enabled:not([aria-disabled])";

async function game() {
  const hash = await page.evaluate(() => location.hash.slice(1));
  return (await client().engine.getGame({ state: new URLSearchParams(hash).get("state") ?? "" }))
    .game;
}

async function start(card: number) {
  await click(`.games label:nth-of-type(${card})`);
  await page.select('[aria-label="Who plays seat 2"]', "1");
  await page.click(".setup summary");
  await page.type('[inputmode="numeric"]', "1\n");
  await settled();
  await click("#tab-Moves");
  const fast = await page.waitForSelector('[title^="The AI moves"] input');
  if (!(await fast?.evaluate((box) => box.checked))) await fast?.click();
}

/** The review is the one call here that streams. */
async function review() {
  await click(PRIMARY);
  await page.waitForSelector('[aria-label="Summary"]', { timeout: 120_000 });
}

test("a whole game of backgammon is dragged and reviewed in Firefox", async () => {
  await start(1);
  while ((await game())?.phase !== Phase.OVER) {
    while (await page.$(".spot.source")) {
      const [x, y] = await centreOf(".spot.source");
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + 10, y);
      await page.mouse.move(...(await centreOf(".spot.target")));
      await page.mouse.up();
    }
    await moving(() => click(PRIMARY));
  }
  expect((await game())?.result?.ending).toBe(Ending.FINISHED);
  expect(await page.$eval(".headline", (line) => line.textContent)).toMatch(/ wins$/);
  await review();
});

test("a whole game of Tandem is clicked in Firefox", async () => {
  await start(2);
  for (let now = await game(); now?.phase !== Phase.OVER; now = await game()) {
    const { move } = await client().ai.chooseMove({ state: now?.state, level: 5, seed: 1n });
    const [from, to] = move?.notation.split("-") ?? [];
    if (to) await click(`.spot[aria-label^="Peg ${from},"]`);
    await moving(() => click(to ? `.spot[aria-label="Move to ${to}"]` : PRIMARY));
  }
  expect((await game())?.result?.ending).toBe(Ending.FINISHED);
  expect(await page.$eval(".headline", (line) => line.textContent)).toMatch(/ wins$/);
});
