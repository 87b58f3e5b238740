// An embedded board in Chromium and in Firefox: whole games, and no move that nobody meant.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { type Browser, launch } from "puppeteer-core";
import type { Point } from "./support/hand";
import { embedding, pageOf } from "./support/host";
import { opening, TANDEM_START } from "./support/positions";
import { API_KEY, client, serverUrl } from "./support/server";
import { BROWSERS, SCREENS, Visitor } from "./support/visitor";

/** The pegs on d22 and d23 can both go to d25. */
const NEIGHBOURS =
  "TANDEM=4:0:4:d22d23,h17l17,n25o25,w25x25/y1y3,y5y8,w14y14,k20q20/c6c10,h1j1,p1r1,s7s9/a2a7,a12a16,d18g18,a24a25";

/** A few turns from the end. */
const ENDINGS: Record<string, string> = {
  backgammon: "XGID=-AAB-----------------baa--:0:0:1:21:0:0:0:1:0",
  tandem:
    "TANDEM=2:0:4:b25c25,e25f25,w25x25,m20m22/a3a7,a8a12,a14a18,a19a23/c1d1,f1g1,i1j1,l1m1/y3y7,y8y12,y14y18,y19y23",
};

/** Each browser, screen and game has one whole game. The other pairings skip the middle. */
const WHOLE = ["Chromium phone tandem", "Firefox desktop backgammon"];

/** The README's snippet, for our server and its key, with no pauses and the same dice each time. */
function snippet(game: string): string {
  const [, html = ""] = /```html\n(.*?)```/s.exec(readFileSync("../README.md", "utf8")) ?? [];
  return html
    .replace(/https?:\/\/[^/"]+/g, serverUrl())
    .replace('game="backgammon"', `game="${game}" api-key="${API_KEY}" pace="0" seed="1"`);
}

const TURNS: Record<string, (visitor: Visitor, state: string) => Promise<void>> = {
  /** Drags the rearmost checker as far as it goes. */
  async backgammon(visitor) {
    for (
      let [source] = await visitor.find(".source");
      source;
      [source] = await visitor.find(".source")
    ) {
      await visitor.stroke(source.at);
      await visitor.waitFor(".target");
      const target = (await visitor.find(".target")).at(-1)?.at ?? source.at;
      await visitor.stroke(source.at, [source.at[0] + 20, source.at[1]], target);
    }
    await visitor.pressPrimary();
  },
  /** Taps the AI's own choice, since a game played at random would never end. */
  async tandem(visitor, state) {
    const { move } = await client().ai.chooseMove({ state, level: 5, seed: 1n });
    const [from = "", to] = move?.notation.split("-") ?? [];
    if (!to) return visitor.pressPrimary();
    await visitor.stroke(await visitor.hole(from));
    await visitor.waitFor(".target");
    const [button] = (await visitor.find(".pad > div button")).filter(
      ({ label, bottom }) => bottom && label.endsWith(` ${to}`),
    );
    await visitor.stroke(button?.at ?? (await visitor.hole(to)));
  },
};

for (const [name, options] of Object.entries(BROWSERS)) {
  test.describe(name, () => {
    let browser: Browser;
    let visitor: Visitor;
    test.beforeAll(async () => {
      browser = await launch({ ...options(), timeout: 120_000 });
    });
    test.afterAll(() => browser?.close());
    test.afterEach(async () => {
      expect(visitor.faults).toEqual([]);
      await visitor.page.close();
    });

    async function open(screen: keyof typeof SCREENS, position: string, players = "human human") {
      const board = `<rollwright-board SERVED position="${position}" players="${players}"></rollwright-board>`;
      visitor = await Visitor.at(
        browser,
        screen,
        embedding(`${board}<div style="height:200vh"></div>`),
      );
      await visitor.settled();
    }
    const text = async (selector: string) =>
      (await visitor.find(selector)).map(({ label }) => label).join();
    const slip = ([x, y]: Point, dx: number, dy: number) =>
      visitor.stroke([x, y], [x + dx / 2, y + dy / 2], [x + dx, y + dy]);

    for (const screen of ["desktop", "phone"] as const) {
      for (const [game, takeTurn] of Object.entries(TURNS)) {
        const whole = WHOLE.includes(`${name} ${screen} ${game}`);
        // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a test's needs from it
        test(`the README's snippet plays ${whole ? "a whole game" : "the start and the end"} of ${game} on a ${screen}`, async ({}, info) => {
          visitor = await Visitor.at(browser, screen, pageOf(snippet(game)));
          const { page } = visitor;
          await page.evaluate(
            `addEventListener("rollwright-end", (event) => { window.ended = event.detail })`,
          );
          await visitor.settled();
          let turns = 0;
          for (let now = await visitor.game(); !now.result; now = await visitor.game()) {
            if (++turns === 3 && !whole)
              await visitor.setAttribute("position", ENDINGS[game] ?? "");
            else if (now.phase === "PHASE_RESPOND") await visitor.pressPrimary();
            else await takeTurn(visitor, now.state);
            const moved = `document.querySelector("rollwright-board").game?.state !== "${now.state}"`;
            await page.waitForFunction(moved, { polling: 20 });
            await visitor.settled();
          }
          await page.screenshot({ path: info.outputPath("end.png") });
          expect(turns).toBeGreaterThan(whole ? 8 : 3);
          expect(await page.evaluate("ended.result")).toEqual((await visitor.game()).result);
          expect(await text(".headline")).toMatch(/ wins/);
          for (const { bottom } of await visitor.find(".actions button")) {
            expect(bottom).toBeLessThanOrEqual(SCREENS[screen].height);
          }
        });
      }
    }

    test("a tap on a target that slips moves the peg that was lifted", async () => {
      for (const [dx, dy] of [
        [7, 0],
        [0, 15],
        [-10, -10],
      ] as const) {
        await open("phone", NEIGHBOURS, "human human human human");
        await visitor.stroke(await visitor.hole("d22"));
        await visitor.waitFor('.target[aria-label="Move to d25"]');
        await slip(await visitor.hole("d25"), dx, dy);
        await expect.poll(() => text(".status")).toContain("played d22-d25");
      }
    });

    test("taps that slip lift a checker and put it down", async () => {
      await open("phone", opening("65"));
      await slip((await visitor.find(".source"))[0]?.at ?? [0, 0], -15, 0);
      await visitor.waitFor(".target");
      await slip((await visitor.find('[aria-label="Move to 18"]'))[0]?.at ?? [0, 0], 0, 15);
      await expect.poll(() => text("desc")).toContain("1 on 24, 1 on 18");
    });

    test("a swipe from an empty part of the board moves nothing, and is left to scroll", async () => {
      const swipe = async (from: Point, to: Point) => {
        await visitor.page.evaluate(
          `addEventListener("touchmove", (event) => { window.held ||= event.defaultPrevented });
           addEventListener("scroll", () => { window.scrolled = true })`,
        );
        const before = await text("desc");
        await visitor.stroke(from, [from[0], from[1] - 20], [from[0], from[1] - 50], to);
        expect(await visitor.page.evaluate("window.held")).toBe(false);
        expect([await text("desc"), await text(".selected")]).toEqual([before, ""]);
        // Firefox does not scroll for the touches that a driver makes.
        if (name === "Chromium")
          await expect.poll(() => visitor.page.evaluate("window.scrolled")).toBe(true);
      };
      await open("phone", TANDEM_START, "human human human");
      await swipe(await visitor.hole("d3"), await visitor.hole("g5"));

      await open("phone", opening("65"));
      const [x, y] = (await visitor.find('[aria-label^="Point 8,"]'))[0]?.at ?? [0, 0];
      await swipe([x, y - 45], [x + 25, y - 130]);
    });

    test("a double Enter neither puts a peg down nor presses Done", async () => {
      const twice = async () => {
        // However slow the machine, the second then comes within half a second of the page's time.
        await visitor.page.evaluate(
          "{ const wait = setTimeout; setTimeout = (act, ms) => wait(act, ms > 100 ? 1e6 : ms) }",
        );
        await visitor.page.keyboard.press("Enter");
        await visitor.waitFor(".target:focus, .primary:focus");
        await visitor.page.keyboard.press("Enter");
      };
      await open("desktop", TANDEM_START, "human human human");
      await visitor.focus(".source");
      await twice();
      expect(await text(".selected")).toContain("Peg c1");

      await open("desktop", opening("65"));
      await visitor.stroke((await visitor.find(".source"))[0]?.at ?? [0, 0]);
      await visitor.focus('[aria-label="Move to 13"]');
      await twice();
      expect(await text('.stage[data-waiting="false"] .headline')).toBe(
        "Press Done to end the turn",
      );
    });
  });
}
