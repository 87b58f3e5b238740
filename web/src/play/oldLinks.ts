// Links of version 0.1.0 have no moves. That version kept them in the browser, where they still are.
import type { Past } from "./history";

interface Stored {
  state: string;
  entries: { before: string; move: { notation: string } }[];
}

/** The stored moves that lead to `state`, if there are any. */
export function storedPast(state: string): Past | undefined {
  try {
    for (const [item, text] of Object.entries(localStorage)) {
      if (!item.startsWith("rollwright.game.") || !text.includes(state)) continue;
      const { entries, state: last }: Stored = JSON.parse(text);
      const states = [...entries.map((entry) => entry.before), last];
      const moves = entries
        .slice(0, states.lastIndexOf(state))
        .map(({ move }) => ({ notation: move.notation, dice: [] }));
      return { from: states[0] ?? state, moves };
    }
  } catch {
    // Storage is damaged or forbidden. The game resumes without its earlier moves.
  }
  return undefined;
}
