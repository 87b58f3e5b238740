import { readFile } from "node:fs/promises";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Hand, type Point } from "./hand";
import { API_KEY, client, serverUrl } from "./server";

interface Setup {
  game?: "Backgammon" | "Tandem";
  /** `person`, or an AI level. */
  seats?: string[];
  names?: string[];
  position?: string;
  seed?: number;
  /** Menus to set and boxes to tick, by their labels. */
  options?: Record<string, string | true>;
}

/** Something on the page, or a Tandem hole by its name. */
type Where = Locator | string;

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The page, as a player uses it. */
export class Board {
  readonly status: Locator;
  readonly sources: Locator;
  readonly targets: Locator;
  readonly moves: Locator;
  readonly refusal: Locator;
  readonly candidates: Locator;
  readonly hand: Hand;

  constructor(
    readonly page: Page,
    touch = false,
  ) {
    this.hand = new Hand(page, touch);
    this.refusal = page.locator(".status .refusal");
    this.candidates = page.getByRole("list", { name: "Candidates" }).getByRole("button");
    this.status = page.locator(".status");
    this.sources = page.locator(".spot.source");
    this.targets = page.locator(".spot.target");
    this.moves = page.locator(".moves .notation");
  }

  async fillIn({ game = "Backgammon", seats = ["person", "person"], names = [], ...setup }: Setup) {
    const { page } = this;
    await page.goto("/");
    await page.getByRole("radio", { name: game }).check();
    if (seats.length > 2)
      await page.getByLabel("Number of players").selectOption(`${seats.length}`);
    for (const [player, seat] of seats.entries()) {
      await page.getByLabel(`Who plays seat ${player + 1}`).selectOption(seat);
      await page.getByLabel(`Name of player ${player + 1}`).fill(names[player] ?? "");
    }
    for (const [label, value] of Object.entries(setup.options ?? {})) {
      if (value === true) await page.getByLabel(label).check();
      else if (/Match length|Minutes|Seconds/.test(label)) await page.getByLabel(label).fill(value);
      else await page.getByRole("combobox", { name: label }).selectOption(value);
    }
    await page.getByText("Position and seed").click();
    await page.getByLabel("Start from").fill(setup.position ?? "");
    if (setup.seed) await page.getByLabel("Seed").fill(String(setup.seed));
    await this.button("Start game").click();
  }

  async start(setup: Setup) {
    await this.fillIn({ seed: 1, ...setup });
    await this.settled();
  }

  /** Opens a seeded game from `position` by its link, which is quicker than the form. */
  async open(position: string, seats = ["person", "person"]) {
    const start = { case: "position", value: position } as const;
    const { game } = await client().engine.newGame({ start, seed: 1n });
    // Otherwise the last game would stay on show, and look settled, while this one loads.
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(`/#state=${game?.state}${seats.map((seat) => `&seat=${seat}:`).join("")}`);
    await this.settled();
  }

  /** Waits until a person must act or the game is over. A game may have to be compiled first. */
  async settled() {
    await this.page.locator('.stage[data-waiting="false"]').waitFor({ timeout: 120_000 });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Presses a button under the board that makes a move, and waits for what follows. */
  async press(name: string) {
    await this.moving(() => this.page.locator(".actions").getByText(name, { exact: true }).click());
  }

  async moving(act: () => Promise<unknown>) {
    const before = this.page.url();
    await act();
    await this.page.waitForURL((url) => url.href !== before);
    await this.settled();
  }

  /** A piece that can move or a target, by the start of what a screen reader calls it. */
  spot(label: string): Locator {
    return this.page.locator(`.spot[aria-label="${label}"], .spot[aria-label^="${label},"]`);
  }

  /** Clicks, or on a touch screen taps. */
  async click(where: Where) {
    await this.hand.click(await this.pointOf(where));
  }

  async doubleClick(where: Where) {
    await this.hand.click(await this.pointOf(where), 2);
  }

  async drag(from: Where, to: Where) {
    await this.hand.drag(await this.pointOf(from), await this.pointOf(to));
  }

  /** Makes the first play on offer, without pressing Done. */
  async moveCheckers() {
    while ((await this.sources.count()) > 0) {
      await this.click(this.sources.first());
      await this.click(this.targets.first());
    }
  }

  /** Offers the most that the game is worth, which any AI accepts. */
  async resign(size: "single" | "gammon") {
    await this.button("Resign").click();
    await this.press(`Resign ${size}`);
  }

  /** Makes a whole turn, or else a move that is on the leading button. */
  async takeTurn() {
    await this.moveCheckers();
    await this.moving(() => this.page.locator(".actions .primary").click());
  }

  /** Pastes text on the page, outside any field. */
  async paste(text: string) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  private pointOf(where: Where): Promise<Point> {
    if (typeof where !== "string") return centre(where);
    return this.page.locator("svg.board").evaluate(holeOnScreen, where);
  }

  async type(notation: string) {
    await this.tab("Moves");
    await this.page.getByLabel("Type a move").fill(notation);
    await this.page.keyboard.press("Enter");
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name }).click();
  }

  checkers(player: number, place: number): Locator {
    return this.page.locator(`.board .checker.side-${player}[data-place="${place}"]`);
  }

  /** The game that the page's address resumes. */
  async game() {
    const state = new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get("state") ?? "";
    const { game } = await client().engine.getGame({ state });
    if (!game) throw new Error("No game");
    return game;
  }

  /** Saves the record, and has the server read the file back. */
  async savedRecord() {
    const download = this.page.waitForEvent("download");
    await this.button("Save record").first().click();
    const path = await (await download).path();
    const { record } = await client().records.readRecord({ content: await readFile(path) });
    return { path, record };
  }
}

/** Finds a hole as a player does, by the letter of its column and the number of its row. */
export function holeOnScreen(board: Element, hole: string): Point {
  const labels = [...board.querySelectorAll<SVGTextElement>(".number text")];
  const at = (text: string, axis: string) =>
    Number(labels.find((label) => label.textContent === text)?.getAttribute(axis));
  const point = new DOMPoint(at(hole.charAt(0), "x"), at(hole.slice(1), "y"));
  const { x, y } = point.matrixTransform((board as SVGSVGElement).getScreenCTM() ?? undefined);
  return [x, y];
}

export function centre(locator: Locator): Promise<Point> {
  return locator.evaluate((element): Point => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

/** Every test also checks for script errors, breaches of the CSP and requests to other hosts. */
export const test = base.extend<{ board: Board; storage: Record<string, string>; fast: boolean }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  baseURL: ({}, use) => use(serverUrl()),
  storage: [{ "rollwright.key": API_KEY }, { option: true }],
  fast: [true, { option: true }],
  board: async ({ page, storage, fast, hasTouch }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== serverUrl()) faults.push(request.url());
    });
    await page.addInitScript(
      ([items, fast]) => {
        if (location.protocol === "about:") return;
        Object.assign(sessionStorage, items);
        localStorage.setItem("rollwright.fast", String(fast));
      },
      [storage, fast] as const,
    );
    await use(new Board(page, hasTouch));
    expect(faults).toEqual([]);
    expect(await page.locator("#app [style]").count()).toBe(0);
  },
});
