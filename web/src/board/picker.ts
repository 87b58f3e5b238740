import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { distance, type Point } from "./motion";

/** What may be moved where. A place is a number that means something to the board. */
export interface Choices {
  sources: readonly number[];
  targets(source: number): readonly number[];
  /** Called for places that are not targets too, so that the player can be told why not. */
  move(source: number, place: number): void;
}

export interface Picker {
  selected: number | undefined;
  sources: readonly number[];
  targets: readonly number[];
  /** Where the selected piece is being dragged. */
  pointer: Point | undefined;
  /** What a click on a place does. */
  pick(place: number | undefined): void;
  select(source: number | undefined): void;
  /** For the board's `svg` element. */
  handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerMove(event: PointerEvent): void;
    onPointerUp(event: PointerEvent): void;
    onPointerCancel(): void;
  };
}

/** The place at a point of the board. It may favour the places on offer, to forgive a finger. */
export type Locate = (point: Point, offered: readonly number[]) => number | undefined;

const DRAG_PIXELS = 6;

/** Choosing a piece and then its target, by two clicks or by one drag. */
export function usePicker(choices: Choices | undefined, locate: Locate): Picker {
  const [selection, select] = useState<number | undefined>(undefined);
  const [pointer, setPointer] = useState<Point | undefined>(undefined);
  const press = useRef<{ screen: Point; source?: number; dragging?: boolean }>(undefined);

  const release = () => {
    press.current = undefined;
    setPointer(undefined);
  };
  useLayoutEffect(() => {
    select(undefined);
    release();
  }, [choices]);

  const sources = choices?.sources ?? [];
  const selected = sources.find((source) => source === selection);
  const targets = selected === undefined ? [] : (choices?.targets(selected) ?? []);

  const pick = (place: number | undefined) => {
    if (place === undefined || place === selected) select(undefined);
    else if (sources.includes(place) && !targets.includes(place)) select(place);
    else if (selected !== undefined) choices?.move(selected, place);
  };

  const handlers: Picker["handlers"] = {
    onPointerDown(event) {
      if (!choices || !event.isPrimary || event.button !== 0) return;
      const place = locate(onBoard(event), sources);
      press.current = { screen: onScreen(event), source: sources.find((one) => one === place) };
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      const held = press.current;
      if (held?.source === undefined || !event.isPrimary) return;
      held.dragging ||= distance(held.screen, onScreen(event)) > DRAG_PIXELS;
      if (!held.dragging) return;
      select(held.source);
      setPointer(onBoard(event));
    },
    onPointerUp(event) {
      const held = press.current;
      if (!held || !event.isPrimary) return;
      release();
      if (held.source === undefined || !held.dragging) {
        pick(locate(onBoard(event), [...targets, ...sources]));
        return;
      }
      const place = locate(onBoard(event), [...(choices?.targets(held.source) ?? []), held.source]);
      if (place !== undefined && place !== held.source) choices?.move(held.source, place);
    },
    onPointerCancel: release,
  };

  return { selected, sources, targets, pointer, pick, select, handlers };
}

function onScreen(event: PointerEvent): Point {
  return { x: event.clientX, y: event.clientY };
}

function onBoard(event: PointerEvent): Point {
  const toScreen = (event.currentTarget as SVGSVGElement).getScreenCTM();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen?.inverse());
  return { x, y };
}
