import { useEffect } from "preact/hooks";
import type { Viewer } from "../study/viewer";
import { Button } from "./Button";
import { choose } from "./navigation";

/** Left and Right step through the moves, and with Shift through the mistakes. */
export function useSteppingKeys(viewer: Viewer): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const { key, shiftKey, target } = event;
      const typing =
        target instanceof Element && target.matches("input:not([type=checkbox]), select");
      if (typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey)
        return;
      if (key === "ArrowLeft") viewer.step(-1, shiftKey);
      else if (key === "ArrowRight") viewer.step(1, shiftKey);
      else if (!viewer.listed.value) return;
      else if (key === "Home") viewer.show(viewer.stops[0]);
      else if (key === "End") viewer.show(undefined);
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [viewer]);
}

/** The buttons under an earlier position. */
export function Stepper({ viewer }: { viewer: Viewer }) {
  const { playable, file } = viewer;
  const game = playable.game.value;
  const step = (label: string, key: string, face: string, onClick: () => void) => (
    <button type="button" aria-label={label} title={`${label} (${key})`} onClick={onClick}>
      {face}
    </button>
  );
  return (
    <div class="actions">
      <div class="turn stepper">
        {step("First move", "Home", "«", () => viewer.show(viewer.stops[0]))}
        {step("Previous move", "←", "‹", () => viewer.step(-1))}
        {step("Next move", "→", "›", () => viewer.step(1))}
        {step("Last position", "End", "»", () => viewer.show(undefined))}
      </div>
      {playable.steps.value.length > 0 ? (
        <Button
          repeats
          label="Undo"
          onClick={() => playable.setSteps(playable.steps.value.slice(0, -1))}
        />
      ) : (
        <Button
          repeats
          label="Analyse"
          disabled={Boolean(game.result)}
          onClick={() => viewer.analyse()}
        />
      )}
      {file ? (
        <Button
          label="Play from here"
          disabled={Boolean(game.result)}
          onClick={() => choose({ from: game })}
        />
      ) : (
        <Button primary label="Back to the game" onClick={() => viewer.show(undefined)} />
      )}
    </div>
  );
}
