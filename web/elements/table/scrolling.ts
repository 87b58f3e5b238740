import { useLayoutEffect, useRef } from "preact/hooks";

/** Keeps a list's pressed row in view. `scrollIntoView` would scroll a phone's board away. */
export function usePressedInView(pressed: unknown) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector('[aria-pressed="true"]')?.getBoundingClientRect();
    const box = list.current?.getBoundingClientRect();
    if (!row || !box) return;
    // A first row that sticks to the top hides what scrolls under it.
    const stuck = list.current?.querySelector(".sticky")?.getBoundingClientRect().height ?? 0;
    list.current?.scrollBy(
      0,
      Math.min(row.top - box.top - stuck, Math.max(0, row.bottom - box.bottom)),
    );
  }, [pressed]);
  return list;
}
