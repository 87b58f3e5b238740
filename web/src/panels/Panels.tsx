import { BackgammonRules } from "../backgammon/BackgammonRules";
import type { Coach } from "../play/coach";
import type { Session } from "../play/session";
import { TandemRules } from "../tandem/TandemRules";
import { Calls } from "./Calls";
import { Hints } from "./Hints";
import { Moves } from "./Moves";
import { Review } from "./Review";

const TABS = ["Moves", "Hints", "Review", "Rules", "API"] as const;
export type Tab = (typeof TABS)[number];

export interface PanelProps {
  session: Session;
  coach: Coach;
}

export function Panels({ tab, onTab, ...props }: PanelProps & { tab: Tab; onTab(tab: Tab): void }) {
  const onKeyDown = (event: KeyboardEvent) => {
    const shift = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = shift && TABS.at((TABS.indexOf(tab) + shift) % TABS.length);
    if (!next) return;
    onTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <aside class="panels">
      <div role="tablist" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => onTab(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={tab} class="panel" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "Moves" && <Moves {...props} />}
        {tab === "Hints" && <Hints {...props} />}
        {tab === "Review" && <Review {...props} />}
        {tab === "Rules" && <Rules {...props} />}
        {tab === "API" && <Calls />}
      </div>
    </aside>
  );
}

function Rules({ session }: PanelProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which takes focus
    <div class="prose" tabIndex={0}>
      {session.game.value.table.case === "tandem" ? <TandemRules /> : <BackgammonRules />}
      <h3>Moving</h3>
      <p>
        Pieces that can move have a ring. Click one and then a dotted target, or drag it there. Try
        any other place, and you are told which rule forbids it.
      </p>
      <p>
        By keyboard, <kbd>Tab</kbd> to the board, choose with the arrow keys, and press{" "}
        <kbd>Enter</kbd> to lift and to put down. <kbd>Esc</kbd> puts a piece back. You can also
        type a move under Moves.
      </p>
    </div>
  );
}
