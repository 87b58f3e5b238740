import { Phase } from "@rollwright/client";
import { useEffect } from "preact/hooks";
import type { Viewer } from "../../elements/study/viewer";
import { Button } from "../../elements/table/Button";
import { stepByKey } from "../../elements/table/Stepper";
import { choose } from "../navigation";
import { Panels } from "../panels/Panels";
import { reveal, type Tab, tab } from "../panels/tabs";
import { saveRecord } from "../saving";

function showPanel(name: Tab): void {
  tab.value = name;
  reveal(".panels");
}

/** The element that anyone can use, with the site's buttons and panels in its slots. */
export function Table({ viewer }: { viewer: Viewer }) {
  const { session, playable, file } = viewer;
  const game = playable.game.value;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => stepByKey(viewer, event);
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [viewer]);

  const review = () => {
    viewer.review();
    showPanel("Review");
  };
  const recorded =
    playable === session && game.phase === Phase.OVER && session.entries.value.length > 0;
  const Element = file ? "rollwright-replay" : "rollwright-board";
  return (
    <main class="table">
      <Element viewer={viewer}>
        <button slot="terms" type="button" class="link" onClick={() => showPanel("Rules")}>
          How to play
        </button>
        {recorded && <Button slot="actions" primary label="Review" onClick={review} />}
        {recorded && (
          <Button slot="actions" label="Save record" onClick={() => saveRecord(viewer)} />
        )}
        {file && (
          <Button
            slot="actions"
            label="Play from here"
            disabled={Boolean(game.result)}
            onClick={() => choose({ from: game })}
          />
        )}
        <Panels viewer={viewer} />
      </Element>
    </main>
  );
}
