import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePressGuard } from "./context";
import { distance, type Point } from "./motion";
import { DOUBLE_CLICK_MS } from "./pressGuard";

/** What may be moved where. A place is a number that means something to the board. */
export interface Choices {
  sources: readonly number[];
  targets(source: number): readonly number[];
  /** The piece that a tap means. Lifting one does no harm, so this may forgive a finger. */
  pieceNear(point: Point, finger: boolean): number | undefined;
  /** The piece that a drag takes hold of. A drag makes a move, so this must not guess. */
  pieceAt(point: Point): number | undefined;
  /** Where a pointer means to put `piece`. This must not guess either. */
  placeAt(point: Point, piece: number): number | undefined;
  /** A tap there is too far off to be a try at putting `piece` down. */
  outOfReach?(point: Point, piece: number): boolean;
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
  /** What a key or a button for a place does. */
  press(place: number): void;
  select(source: number | undefined): void;
  /** For the board's `svg` element. */
  handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerMove(event: PointerEvent): void;
    onPointerUp(event: PointerEvent): void;
    onPointerCancel(event: PointerEvent): void;
    onTouchMove(event: TouchEvent): void;
    onTouchEnd(event: TouchEvent): void;
    onTouchCancel(): void;
  };
}

interface Contact {
  screen: Point;
  point: Point;
  finger: boolean;
  piece: number | undefined;
  /** It has gone too far to be a tap. */
  strayed?: boolean;
}

/** A finger slips by up to 15 pixels in a tap. */
const SLIP_PIXELS = 16;

/** Choosing a piece and then its target, by two taps or by one drag. */
export function usePicker(choices: Choices | undefined): Picker {
  const guard = usePressGuard();
  const [selection, select] = useState<number | undefined>(undefined);
  const [pointer, setPointer] = useState<Point | undefined>(undefined);
  const contact = useRef<Contact>(undefined);
  const lift = useRef<{ screen: Point; time: number }>(undefined);

  const release = () => {
    contact.current = undefined;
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

  const press = (place: number) => {
    if (guard.tooSoon.value) return;
    guard.ignore();
    pick(place);
  };

  // A tap near a piece lifts it, and may be on one of its targets: a double tap must not move it.
  const tap = ({ screen, point, finger }: Contact, time: number) => {
    const first = lift.current;
    const again =
      first && time - first.time < DOUBLE_CLICK_MS && distance(first.screen, screen) < SLIP_PIXELS;
    const place =
      selected === undefined || choices?.outOfReach?.(point, selected)
        ? choices?.pieceNear(point, finger)
        : choices?.placeAt(point, selected);
    const moves = place !== undefined && targets.includes(place);
    if (again && moves) return;
    lift.current = moves ? undefined : { screen, time };
    pick(place);
  };

  // A drag moves the piece that it began on or nothing, whatever was lifted before.
  const drop = (piece: number, point: Point) => {
    if (!sources.includes(piece)) {
      select(undefined);
      return choices?.explain(piece);
    }
    const place = choices?.placeAt(point, piece);
    if (place !== undefined && place !== piece) choices?.move(piece, place);
  };

  const follow = (to: { clientX: number; clientY: number } | undefined) => {
    const held = contact.current;
    if (held && to) held.strayed ||= distance(held.screen, onScreen(to)) > SLIP_PIXELS;
    return held;
  };

  const handlers: Picker["handlers"] = {
    onPointerDown(event) {
      release();
      if (!choices || !event.isPrimary || event.button !== 0) return;
      const point = onBoard(event);
      const finger = event.pointerType === "touch";
      // An empty target may lie within the grip of the piece beside it.
      const aim = selected === undefined ? undefined : choices.placeAt(point, selected);
      const gripped = choices.pieceAt(point);
      const piece =
        aim !== undefined && targets.includes(aim) && gripped !== aim ? undefined : gripped;
      contact.current = { screen: onScreen(event), point, finger, piece };
      guard.allow();
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      const held = event.isPrimary ? follow(event) : undefined;
      if (!held?.strayed || held.piece === undefined || !sources.includes(held.piece)) return;
      select(held.piece);
      setPointer(onBoard(event));
    },
    onPointerUp(event) {
      const held = follow(event);
      release();
      if (held && !held.strayed) tap(held, event.timeStamp);
      else if (held?.piece !== undefined) drop(held.piece, onBoard(event));
    },
    // The browser may start to scroll within a slip. Touch events go on, and tell whether it was one.
    onPointerCancel(event) {
      if (event.pointerType !== "touch" || contact.current?.strayed) release();
    },
    onTouchMove(event) {
      const held = follow(event.touches[0]);
      if (event.touches.length > 1) release();
      else if (held?.piece !== undefined && event.cancelable) event.preventDefault();
    },
    onTouchEnd(event) {
      const held = follow(event.changedTouches[0]);
      release();
      if (held && !held.strayed) tap(held, event.timeStamp);
    },
    onTouchCancel: release,
  };

  return { selected, sources, targets, pointer, press, select, handlers };
}

function onScreen({ clientX, clientY }: { clientX: number; clientY: number }): Point {
  return { x: clientX, y: clientY };
}

function onBoard(event: PointerEvent): Point {
  const toScreen = (event.currentTarget as SVGSVGElement).getScreenCTM();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen?.inverse());
  return { x, y };
}
