import { useEffect, useRef } from "preact/hooks";

/**
 * The control that a keyboard player has just used often disappears. This moves their focus to the
 * first match of `selector` inside the element that is given the returned ref, once there is one.
 */
export function useFallbackFocus(selector: string) {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    const area = ref.current;
    if (!area) return;
    let byKeyboard = false;
    const note = (event: Event) => {
      const { repeat, key } = event as KeyboardEvent;
      // Not after the arrow keys: the board would take them from stepping through the moves.
      byKeyboard = (key === "Enter" || key === " ") && event.composedPath().includes(area);
      // A key that is held down would go on to press whatever gets the focus next.
      if (byKeyboard && repeat && key === "Enter") {
        event.preventDefault();
        event.stopPropagation();
      }
    };
    const observer = new MutationObserver(() => {
      const focused = (area.getRootNode() as ShadowRoot).activeElement ?? document.activeElement;
      if (byKeyboard && focused?.matches("body, :disabled")) {
        area.querySelector<HTMLElement>(selector)?.focus();
      }
    });
    observer.observe(area, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    addEventListener("keydown", note, true);
    addEventListener("pointerdown", note);
    return () => {
      observer.disconnect();
      removeEventListener("keydown", note, true);
      removeEventListener("pointerdown", note);
    };
  }, [selector]);
  return ref;
}
