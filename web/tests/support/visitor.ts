// Playwright drives only its own patched Firefox. Puppeteer drives the usual one, and Chromium too.
import type { Browser, LaunchOptions, Page } from "puppeteer-core";
import type { Json } from "../../elements/elements";
import { holeOnScreen } from "./board";
import { chromiumPath, firefoxPath } from "./browsers";
import type { Point } from "./hand";

export const BROWSERS: Record<string, () => LaunchOptions> = {
  Chromium: () => ({
    executablePath: chromiumPath(),
    headless: "shell",
    // As Playwright starts it.
    args: ["--no-sandbox", "--disable-gpu"],
  }),
  Firefox: () => ({
    browser: "firefox",
    executablePath: firefoxPath(),
    extraPrefsFirefox: {
      "dom.w3c_touch_events.enabled": 1,
      // The servers have numeric addresses, and Firefox then reaches nothing else.
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  }),
};

export const SCREENS = {
  desktop: { width: 1280, height: 800 },
  phone: { width: 390, height: 720 },
};

/** Someone at a page with one board: with a mouse at a desktop, and a finger on a phone. */
export class Visitor {
  readonly faults: unknown[] = [];

  private constructor(
    readonly page: Page,
    private readonly touch: boolean,
  ) {
    page.on("pageerror", (error) => this.faults.push(error));
  }

  static async at(browser: Browser, screen: keyof typeof SCREENS, url: string): Promise<Visitor> {
    const touch = screen === "phone";
    const visitor = new Visitor(await browser.newPage(), touch);
    const emulated = touch && (await browser.version()).includes("Chrome");
    await visitor.page.setViewport({ ...SCREENS[screen], ...(emulated && { hasTouch: true }) });
    await visitor.page.goto(url);
    return visitor;
  }

  /** Runs in the page, on the board's shadow root. */
  private inBoard<T>(script: string): Promise<T> {
    const root = 'document.querySelector("rollwright-board")?.shadowRoot';
    return this.page.evaluate(`(async (root) => ${script})(${root})`) as Promise<T>;
  }

  async waitFor(selector: string): Promise<void> {
    const found = `document.querySelector("rollwright-board")?.shadowRoot?.querySelector(${JSON.stringify(selector)})`;
    await this.page.waitForFunction(`Boolean(${found})`, { polling: 20, timeout: 120_000 });
  }

  settled(): Promise<void> {
    return this.waitFor('.stage[data-waiting="false"]');
  }

  /** The centres of all that match, with their labels or else their text. */
  find(selector: string): Promise<{ at: Point; bottom: number; label: string }[]> {
    return this.inBoard(`[...root.querySelectorAll(${JSON.stringify(selector)})].map((each) => {
      const { x, y, width, height, bottom } = each.getBoundingClientRect();
      return { at: [x + width / 2, y + height / 2], bottom, label: each.ariaLabel ?? each.textContent };
    })`);
  }

  hole(name: string): Promise<Point> {
    return this.inBoard(`(${holeOnScreen})(root.querySelector("svg.board"), "${name}")`);
  }

  game(): Promise<Json> {
    return this.inBoard("root.host.game");
  }

  setAttribute(name: string, value: string): Promise<void> {
    return this.inBoard(`root.host.setAttribute("${name}", "${value}")`);
  }

  focus(selector: string): Promise<void> {
    return this.inBoard(`root.querySelector(${JSON.stringify(selector)}).focus()`);
  }

  /** Comes down on the first point, passes through the others and lets go. */
  async stroke(first: Point, ...path: Point[]): Promise<void> {
    const { mouse, touchscreen } = this.page;
    if (this.touch) {
      await touchscreen.touchStart(...first);
      for (const point of path) await touchscreen.touchMove(...point);
      return touchscreen.touchEnd();
    }
    await mouse.move(...first);
    await mouse.down();
    for (const point of path) await mouse.move(...point);
    await mouse.up();
  }

  /** Presses the leading button, once it would not be taken for a repeat. */
  async pressPrimary(): Promise<void> {
    const selector = ".actions .primary:enabled:not([aria-disabled])";
    await this.waitFor(selector);
    await this.stroke((await this.find(selector))[0]?.at ?? [0, 0]);
  }
}
