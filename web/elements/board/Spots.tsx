import { useLayoutEffect, useRef } from "preact/hooks";
import { usePressGuard } from "./context";
import { type Point, translate } from "./motion";
import type { Picker } from "./picker";

interface Props {
  picker: Picker;
  radius: number;
  position(place: number, target: boolean): Point;
  label(place: number, target: boolean): string;
}

const ARROW_KEYS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
};

/** Marks the pieces that can move and the selected one's targets, and makes buttons of them. */
export function Spots({ picker, radius, position, label }: Props) {
  const { selected, targets } = picker;
  const guard = usePressGuard();
  const group = useRef<SVGGElement>(null);
  const byKeyboard = useRef(false);
  const all = (selector: string) => [
    ...(group.current?.querySelectorAll<SVGElement>(selector) ?? []),
  ];

  useLayoutEffect(() => {
    if (byKeyboard.current && selected !== undefined) all(".target")[0]?.focus();
    byKeyboard.current = false;
  });

  const onKeyDown = (event: KeyboardEvent, place: number) => {
    const shift = ARROW_KEYS[event.key];
    if (shift) {
      guard.allow();
      const peers = all(selected === undefined ? ".source" : ".target");
      const index = peers.indexOf(event.currentTarget as SVGElement);
      peers.at((index + shift) % peers.length)?.focus();
    } else if (event.key === "Escape") {
      guard.allow();
      all(".selected")[0]?.focus();
      picker.select(undefined);
    } else if (event.key === "Enter" || event.key === " ") {
      byKeyboard.current = true;
      if (!event.repeat) picker.press(place);
    } else return;
    event.preventDefault();
  };

  const places = [...new Set([...targets, ...picker.sources])];
  return (
    <g ref={group} class={selected === undefined ? "spots" : "spots choosing"}>
      {places.map((place, index) => {
        const target = targets.includes(place);
        return (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
          <g
            key={place}
            class={`spot ${target ? "target" : "source"}${place === selected ? " selected" : ""}`}
            transform={translate(position(place, target))}
            role="button"
            tabindex={index === 0 ? 0 : -1}
            aria-label={label(place, target)}
            aria-pressed={target ? undefined : place === selected}
            onKeyDown={(event) => onKeyDown(event, place)}
            // Only a screen reader's click has no detail. The board itself follows pointers.
            onClick={(event) => event.detail === 0 && picker.press(place)}
          >
            <circle class="focus" r={radius + 6} />
            <circle class="ring" r={radius} />
            {target && <circle class="dot" r={radius / 4} />}
          </g>
        );
      })}
    </g>
  );
}
