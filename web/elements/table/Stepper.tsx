import type { ComponentChildren } from "preact";
import { useSay } from "../board/context";
import type { Viewer } from "../study/viewer";
import type { Key } from "../words/say";
import { Button } from "./Button";
import { UndoStep } from "./Turn";

/** Left and Right step through the moves, and with Shift through the mistakes. */
export function stepByKey(viewer: Viewer, event: KeyboardEvent): void {
  const { key, shiftKey, defaultPrevented, altKey, ctrlKey, metaKey } = event;
  const [target] = event.composedPath();
  if (!(target instanceof Element) || defaultPrevented || altKey || ctrlKey || metaKey) return;
  if (target.matches("input:not([type=checkbox]), select, textarea, [contenteditable]")) return;
  const forward = getComputedStyle(target).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
  if (key === "ArrowLeft" || key === "ArrowRight") viewer.step(key === forward ? 1 : -1, shiftKey);
  else if (!viewer.listed.value) return;
  else if (key === "Home") viewer.show(viewer.stops[0]);
  else if (key === "End") viewer.show(undefined);
  else return;
  event.preventDefault();
}

/** The buttons under an earlier position. */
export function Stepper({ viewer, children }: { viewer: Viewer; children: ComponentChildren }) {
  const say = useSay();
  const { playable, file } = viewer;
  const step = (label: Key, face: string, onClick: () => void) => (
    <button type="button" aria-label={say(label)} title={say(label)} onClick={onClick}>
      {face}
    </button>
  );
  return (
    <div class="actions">
      <div class="turn stepper">
        {step("firstMove", "«", () => viewer.show(viewer.stops[0]))}
        {step("previousMove", "‹", () => viewer.step(-1))}
        {step("nextMove", "›", () => viewer.step(1))}
        {step("lastPosition", "»", () => viewer.show(undefined))}
      </div>
      {playable.steps.value.length > 0 ? (
        <UndoStep playable={playable} />
      ) : (
        <Button
          again
          part="hint"
          label={say("analyse")}
          disabled={Boolean(playable.game.value.result)}
          onClick={() => viewer.analyse()}
        />
      )}
      {!file && <Button primary label={say("backToGame")} onClick={() => viewer.show(undefined)} />}
      {children}
      <slot name="actions" />
    </div>
  );
}
