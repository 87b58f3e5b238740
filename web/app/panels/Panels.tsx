import { viewOf } from "../../elements/games";
import type { Viewer } from "../../elements/study/viewer";
import { pagesOf } from "../games";
import { say } from "../words";
import { Analysis } from "./Analysis";
import { Calls } from "./Calls";
import { Moves } from "./Moves";
import { Review } from "./Review";
import { TABS, tab } from "./tabs";

export function Panels(props: { viewer: Viewer }) {
  const onKeyDown = (event: KeyboardEvent) => {
    const shift = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = shift && TABS.at((TABS.indexOf(tab.value) + shift) % TABS.length);
    if (!next) return;
    event.preventDefault();
    tab.value = next;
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
            aria-selected={name === tab.value}
            tabIndex={name === tab.value ? 0 : -1}
            onClick={(event) => {
              tab.value = name;
              // After a click, the arrow keys should step through the moves and not the tabs.
              if (event.detail > 0) event.currentTarget.blur();
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={tab.value} class="panel" role="tabpanel" aria-labelledby={`tab-${tab.value}`}>
        {tab.value === "Moves" && <Moves {...props} />}
        {tab.value === "Analysis" && <Analysis {...props} />}
        {tab.value === "Review" && <Review {...props} />}
        {tab.value === "Rules" && <Help {...props} />}
        {tab.value === "API" && <Calls />}
      </div>
    </aside>
  );
}

function Help({ viewer }: { viewer: Viewer }) {
  const game = viewer.playable.game.value;
  const { Rules, meanings } = pagesOf(game);
  const terms = viewOf(game)
    .terms(game)
    .filter(([key]) => meanings[key]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which takes focus
    <div class="prose" tabIndex={0}>
      <Rules game={game} />
      <h3>In this game</h3>
      <ul>
        {terms.map(([key, facts]) => (
          <li key={key}>
            <b>{say(key, facts)}.</b> {meanings[key]}
          </li>
        ))}
      </ul>
      <h3>Moving</h3>
      <p>
        Pieces that can move have a ring. Click one and then a dotted target, or drag it there. Try
        any other piece or place, and you are told which rule forbids it.
      </p>
      <p>
        By keyboard, <kbd>Tab</kbd> to the board, choose with the arrow keys, and press{" "}
        <kbd>Enter</kbd> to lift and to put down. <kbd>Esc</kbd> puts a piece back. You can also
        type a move under Moves.
      </p>
      <h3>Looking back</h3>
      <p>
        Away from the board, <kbd>←</kbd> and <kbd>→</kbd> step through the moves, and with{" "}
        <kbd>Shift</kbd> through the mistakes of a review. Make a move in an earlier position to
        have it judged.
      </p>
    </div>
  );
}
