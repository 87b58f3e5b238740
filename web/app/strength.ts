// The opponent that plays like a person, and the one that follows the player's own PR.
import type { GameInfo, PrRange } from "@rollwright/client";
import { nameOfGame } from "../elements/games";
import { type Entry, lastGame, recordOf } from "../elements/play/history";
import type { Seat } from "../elements/play/seats";
import type { Session } from "../elements/play/session";
import { Task } from "../elements/server/task";
import { pagesOf } from "./games";
import { server } from "./server";
import { recall, remember } from "./storage";

export interface SiteSeat extends Seat {
  /** Its PR was the player's own when the game began. */
  follows?: boolean;
}

/** Older decisions fade once there are this many: about ten games of backgammon. */
const RECENT_DECISIONS = 200;
/** A first guess counts for this many, so that one short game does not decide alone. */
const GUESSED_DECISIONS = 10;

/** Each word, from how far along the range it starts. On backgammon's they start at PR 2, 5, 8, 12, 17 and 24. */
const WORDS = [
  [0.66, "Beginner"],
  [0.45, "Casual player"],
  [0.3, "Club player"],
  [0.18, "Advanced"],
  [0.09, "Expert"],
  [0, "World class"],
] as const;

export function rangeOf({ prRanges }: GameInfo, variant: string): PrRange | undefined {
  return prRanges.find((range) => range.variant === variant) ?? prRanges[0];
}

export function within({ min, max }: PrRange, pr: number | undefined): number {
  const clubPlayer = Math.ceil(min + 0.3 * (max - min));
  return Math.min(max, Math.max(min, Math.round(2 * (pr ?? clubPlayer)) / 2));
}

export function describeStrength({ min, max }: PrRange, pr: number): string {
  return `${WORDS.find(([from]) => (pr - min) / (max - min) >= from)?.[1]}, PR ${pr}`;
}

function recalled(game: string, variant: string): { pr: number; decisions: number } | undefined {
  const [pr = NaN, decisions = NaN] =
    recall("localStorage", `pr.${game}.${variant}`)?.split(" ").map(Number) ?? [];
  return pr >= 0 && decisions > 0 ? { pr, decisions } : undefined;
}

export function recentPr(game: string, variant: string): number | undefined {
  return recalled(game, variant)?.pr;
}

/** Has each game that ends against a following AI reviewed, and keeps the people's PR. */
export function followPr(session: Session): void {
  const seats: readonly SiteSeat[] = session.seats;
  const guess = seats.find((seat) => seat.follows)?.ai?.pr;
  if (guess === undefined) return;
  const counted = new Set<Entry | undefined>();
  session.listeners.add(({ after }) => {
    const entries = lastGame(session.entries.value);
    // A game that is reopened by Undo and ended again counts once.
    if (!after.result || counted.has(entries[0])) return;
    counted.add(entries[0]);
    const { optionsOf, variantIn } = pagesOf(after);
    const [game, variant] = [nameOfGame(after), variantIn?.(optionsOf(after)) ?? ""];
    // If the review is refused, the PR stays as it was.
    new Task(() => {}).start(async (signal) => {
      const players = await summaryOf(entries, signal);
      let { pr, decisions } = recalled(game, variant) ?? {
        pr: guess,
        decisions: GUESSED_DECISIONS,
      };
      for (const own of players.filter((_, player) => session.isPerson(player))) {
        pr = (pr * decisions + own.pr * own.decisions) / (decisions + own.decisions);
        decisions = Math.min(RECENT_DECISIONS, decisions + own.decisions);
      }
      remember("localStorage", `pr.${game}.${variant}`, `${pr} ${decisions}`);
    });
  });
}

async function summaryOf(entries: readonly Entry[], signal: AbortSignal) {
  const record = await recordOf(server, entries, signal);
  return server.callAi(async ({ ai }, o) => {
    for await (const { item } of ai.reviewRecord({ record, level: server.judgingLevel }, o)) {
      if (item.case === "summary") return item.value.players;
    }
    return [];
  }, signal);
}
