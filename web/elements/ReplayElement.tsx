import { effect, untracked } from "@preact/signals";
import { useSay } from "./board/context";
import type { Settings } from "./play/session";
import { PageFault } from "./server/problems";
import { openFile } from "./study/openFile";
import type { Viewer } from "./study/viewer";
import { COMMON_ATTRIBUTES, TableElement } from "./TableElement";
import { Button } from "./table/Button";
import { Mistakes } from "./table/Mistakes";
import { ServedTable } from "./table/ServedTable";
import { usePressedInView } from "./table/scrolling";
import type { Say } from "./words/say";

/** `<rollwright-replay>`: steps through a match file, with its mistakes on request. */
export class ReplayElement extends TableElement {
  static observedAttributes = [...COMMON_ATTRIBUTES, "src", "mistakes"];

  protected get source(): unknown[] {
    return [this.text("src")];
  }

  protected async open(settings: Settings, signal: AbortSignal): Promise<Viewer> {
    const src = this.needed("src");
    const bytes = await fetch(src, { signal })
      .then((response) => (response.ok ? response.arrayBuffer() : undefined))
      .catch(() => undefined);
    if (!bytes) throw new PageFault("noFile", { file: src });
    const name = src.replace(/[?#].*/, "").replace(/.*\//, "");
    return openFile(settings, { name, content: new Uint8Array(bytes) }, signal);
  }

  /** A step forward shows what a move led to, so that is when the move is told of. */
  protected watch(viewer: Viewer): () => void {
    let left = viewer.entry;
    const stopStepping = viewer.listed.subscribe(() => {
      const { stops, entry } = viewer;
      const index = entry ? stops.indexOf(entry) : stops.length;
      const passed = stops[index - 1];
      if (passed && entry !== left) this.emitMove(passed.move, passed.after);
      left = entry;
    });
    const stopReviewing = effect(() => {
      if (this.flag("mistakes")) untracked(() => viewer.reviewer.review.value ?? viewer.review());
    });
    return () => {
      stopStepping();
      stopReviewing();
    };
  }

  protected draw(viewer: Viewer | undefined, say: Say) {
    if (!viewer) return null;
    const own = this.text("server");
    const reviewed = viewer.reviewer.review.value;
    return (
      <ServedTable
        viewer={viewer}
        names={this.names ?? []}
        viewpoint={this.number("viewpoint")}
        footer={own && reviewed && <ReplayReview viewer={viewer} />}
      >
        {own && !reviewed && (
          <Button part="mistakes" label={say("showMistakes")} onClick={() => viewer.review()} />
        )}
      </ServedTable>
    );
  }
}

function ReplayReview({ viewer }: { viewer: Viewer }) {
  const say = useSay();
  const list = usePressedInView(viewer.entry);
  const { summary, verdicts, total } = viewer.reviewer.review.value ?? {};
  return (
    <div ref={list} class="replay-review" part="mistakes">
      {!summary && (
        <progress aria-label={say("reviewed")} value={verdicts?.size} max={total || 1} />
      )}
      <Mistakes viewer={viewer} />
    </div>
  );
}
