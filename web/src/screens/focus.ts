import { useEffect, useRef } from "preact/hooks";

/**
 * The control that a keyboard player has just used often disappears. This moves their focus to the
 * first match of `selector` inside the element that is given the returned ref, once there is one.
 */
export function useFocusRescue<T extends Element>(selector: string) {
  const area = useRef<T>(null);
  useEffect(() => {
    let byKeyboard = false;
    const note = (event: Event) => {
      const { repeat, key } = event as KeyboardEvent;
      // Not after the arrow keys: the board would take them from stepping through the moves.
      byKeyboard = key === "Enter" || key === " ";
      // A key that is held down would go on to press whatever gets the focus next.
      if (repeat && key === "Enter") {
        event.preventDefault();
        event.stopPropagation();
      }
    };
    const observer = new MutationObserver(() => {
      const lost = document.activeElement?.matches("body, :disabled");
      if (byKeyboard && lost) area.current?.querySelector<HTMLElement>(selector)?.focus();
    });
    if (area.current)
      observer.observe(area.current, {
        childList: true,
        subtree: true,
        attributeFilter: ["disabled"],
      });
    addEventListener("keydown", note, true);
    addEventListener("pointerdown", note);
    return () => {
      observer.disconnect();
      removeEventListener("keydown", note, true);
      removeEventListener("pointerdown", note);
    };
  }, [selector]);
  return area;
}

/** On a phone the board and the panels are a screen apart. */
export function reveal(selector: ".board" | ".panels"): void {
  const element = document.querySelector(selector);
  const top = element?.getBoundingClientRect().top ?? 0;
  if (top >= 0 && top <= innerHeight - 240) return;
  if (selector === ".board") scrollTo(0, 0);
  else requestAnimationFrame(() => element?.scrollIntoView());
}
