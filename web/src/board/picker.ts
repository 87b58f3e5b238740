import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { DOUBLE_CLICK_MS } from "../play/repeats";
import { distance, type Point } from "./motion";

/** What may be moved where. A place is a number that means something to the board. */
export interface Choices {
  sources: readonly number[];
  targets(source: number): readonly number[];
  /** The piece that a pointer means. Lifting one does no harm, so this may forgive a finger. */
  pieceAt(point: Point): number | undefined;
  /** Where a pointer means to put `piece`. This makes a move, so it must not guess. */
  placeAt(point: Point, piece: number, dragged: boolean): number | undefined;
  /** Called for moves that are not on offer too, so that the player can be told why not. */
  move(piece: number, place: number): void;
  /** Says why a place is not among the sources. */
  explain(place: number): void;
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
    onTouchMove(event: TouchEvent): void;
  };
}

interface Press {
  screen: Point;
  point: Point;
  piece: number | undefined;
  dragging?: boolean;
}

const DRAG_PIXELS = 6;
const DOUBLE_CLICK_PIXELS = 10;

/** Choosing a piece and then its target, by two clicks or by one drag. */
export function usePicker(choices: Choices | undefined): Picker {
  const [selection, select] = useState<number | undefined>(undefined);
  const [pointer, setPointer] = useState<Point | undefined>(undefined);
  const press = useRef<Press>(undefined);

  const lift = useRef<{ screen: Point; time: number }>(undefined);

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
    else choices?.explain(place);
  };
  const clickedAt = (point: Point) =>
    selected === undefined ? choices?.pieceAt(point) : choices?.placeAt(point, selected, false);

  // A click near a piece lifts it, and may be on one of its targets: a double click must not move it.
  const click = ({ screen, point }: Press, time: number) => {
    const first = lift.current;
    const again =
      first &&
      time - first.time < DOUBLE_CLICK_MS &&
      distance(first.screen, screen) < DOUBLE_CLICK_PIXELS;
    const place = clickedAt(point);
    const moves = place !== undefined && targets.includes(place);
    if (again && moves) return;
    lift.current = moves ? undefined : { screen, time };
    pick(place);
  };

  const handlers: Picker["handlers"] = {
    onPointerDown(event) {
      if (!choices || !event.isPrimary || event.button !== 0) return;
      const point = onBoard(event);
      press.current = { screen: onScreen(event), point, piece: choices.pieceAt(point) };
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      const held = press.current;
      if (!held || !event.isPrimary) return;
      held.dragging ||= distance(held.screen, onScreen(event)) > DRAG_PIXELS;
      if (!held.dragging || held.piece === undefined || !sources.includes(held.piece)) return;
      select(held.piece);
      setPointer(onBoard(event));
    },
    onPointerUp(event) {
      const held = press.current;
      if (!held || !choices || !event.isPrimary) return;
      release();
      const { piece } = held;
      const point = onBoard(event);
      // A drag moves the piece that it began on or nothing, whatever was selected before.
      if (held.dragging && piece !== undefined && sources.includes(piece)) {
        const place = choices.placeAt(point, piece, true);
        if (place !== undefined && place !== piece) choices.move(piece, place);
      } else if (!held.dragging || clickedAt(point) === clickedAt(held.point)) {
        click(held, event.timeStamp);
      } else {
        select(undefined);
        if (piece !== undefined) choices.explain(piece);
      }
    },
    onPointerCancel: release,
    // Chrome would take a quick drag for a fling, and spend the next tap on stopping it.
    onTouchMove(event) {
      if (press.current && event.touches.length === 1 && event.cancelable) event.preventDefault();
    },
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
