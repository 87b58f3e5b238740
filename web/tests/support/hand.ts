import type { CDPSession, Page } from "@playwright/test";

export type Point = [x: number, y: number];

type Act = ["down" | "move" | "up", Point];

const TOUCH = { down: "touchStart", move: "touchMove", up: "touchEnd" } as const;
const MOUSE = { down: "mousePressed", move: "mouseMoved", up: "mouseReleased" } as const;

const ACT_SECONDS = 0.03;
const REST_SECONDS = 1;

/**
 * A mouse or a finger. The browser tells a double click from two clicks, and a flick from a slow
 * drag, by the times of the events. These carry their own, so the machine's speed changes nothing.
 */
export class Hand {
  private screen: CDPSession | undefined;
  private seconds = 0;

  constructor(
    private readonly page: Page,
    private readonly touch: boolean,
  ) {}

  click(point: Point, times = 1): Promise<void> {
    const once: Act[] = [
      ["down", point],
      ["up", point],
    ];
    return this.gesture(Array.from({ length: times }, () => once).flat());
  }

  /** Quickly, and letting go while still moving. */
  drag([x, y]: Point, [toX, toY]: Point): Promise<void> {
    const moves = [0.3, 0.6, 1].map(
      (part): Act => ["move", [x + part * (toX - x), y + part * (toY - y)]],
    );
    return this.gesture([["down", [x, y]], ...moves, ["up", [toX, toY]]]);
  }

  private async gesture(acts: Act[]): Promise<void> {
    this.screen ??= await this.page.context().newCDPSession(this.page);
    const { screen } = this;
    this.seconds = Math.max(this.seconds + REST_SECONDS, Date.now() / 1000);
    let clickCount = 0;
    const send = ([act, [x, y]]: Act) => {
      this.seconds += ACT_SECONDS;
      const timestamp = this.seconds;
      if (this.touch) {
        const touchPoints = act === "up" ? [] : [{ x, y }];
        return screen.send("Input.dispatchTouchEvent", {
          type: TOUCH[act],
          touchPoints,
          timestamp,
        });
      }
      if (act === "down") clickCount++;
      const event = { type: MOUSE[act], button: "left", clickCount, x, y, timestamp } as const;
      return screen.send("Input.dispatchMouseEvent", event);
    };
    // All at once: a finger that waited for a slow reply would make a long press.
    await Promise.all(acts.map(send));
  }
}
