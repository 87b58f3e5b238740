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
      byKeyboard = event.type === "keydown";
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
    addEventListener("keydown", note);
    addEventListener("pointerdown", note);
    return () => {
      observer.disconnect();
      removeEventListener("keydown", note);
      removeEventListener("pointerdown", note);
    };
  }, [selector]);
  return area;
}
