import { Colour } from "@rollwright/client";
import { useMemo } from "preact/hooks";
import { Arrow } from "../../board/Arrow";
import { usePressGuard, useSay } from "../../board/context";
import { type Picker, usePicker } from "../../board/picker";
import { Spots } from "../../board/Spots";
import type { BoardProps } from "../view";
import { choicesOf } from "./choices";
import { Fences } from "./Fences";
import { centreOf, holeOf, nameOf, placeOf, SIZE } from "./layout";
import { Pegboard } from "./Pegboard";
import { Band, PEG_RADIUS } from "./pieces";
import { type Play, playOf, tableOf } from "./table";
import { nameColour } from "./words";

export function Board({ game, legal, mover, last, arrows }: BoardProps) {
  const say = useSay();
  const table = tableOf(game);
  const plays = useMemo(() => legal?.moves.flatMap((move) => playOf(move) ?? []), [legal]);
  const choices = useMemo(() => plays && choicesOf(game, plays, mover), [game, plays, mover]);
  const picker = usePicker(choices);
  const { selected, pointer } = picker;

  const colourAt = (place: number) =>
    table.fences.find((fence) => fence.pegs.some((peg) => placeOf(peg) === place))?.colour ??
    Colour.UNSPECIFIED;
  const ghost = (anchor: number, end: number) => (
    <Band
      key={end}
      colour={colourAt(anchor)}
      from={centreOf(anchor)}
      to={centreOf(end)}
      kind="ghost"
    />
  );
  const offered = plays?.filter((play) => play.from === selected) ?? [];
  const previous = playOf(last);

  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset */}
      <svg
        class="board tandem"
        viewBox={`0 0 ${SIZE} ${SIZE}`}
        role="group"
        aria-label={say("tandemBoard")}
        {...picker.handlers}
      >
        <desc>
          {table.fences.map(({ colour, pegs }) => {
            const [from, to] = pegs.map((peg) => nameOf(placeOf(peg)));
            return `${say("fence", { colour: nameColour(say, colour), from, to })} `;
          })}
        </desc>
        <Pegboard colours={table.seats.flatMap((seat) => seat.colours)} />
        {previous && selected === undefined && (
          <g class="previous">{ghost(previous.anchor, previous.from)}</g>
        )}
        {offered.map((play) => ghost(play.anchor, play.to))}
        <Fences
          fences={table.fences}
          held={pointer && selected !== undefined ? { place: selected, pointer } : undefined}
        />
        {arrows.map(({ move, tone }, index) => {
          const play = playOf(move);
          return (
            play && (
              <g key={index}>
                {ghost(play.anchor, play.to)}
                <Arrow from={centreOf(play.from)} to={centreOf(play.to)} tone={tone} />
              </g>
            )
          );
        })}
        <Spots
          picker={picker}
          radius={PEG_RADIUS + 2.5}
          position={centreOf}
          label={(place, target) =>
            target
              ? say("moveTo", { place: nameOf(place) })
              : say("peg", { hole: nameOf(place), colour: nameColour(say, colourAt(place)) })
          }
        />
      </svg>
      <Pad picker={picker} offered={offered} />
    </>
  );
}

/** Buttons that a finger can hit, since on a phone the holes are 3 mm apart. */
function Pad({ picker, offered }: { picker: Picker; offered: readonly Play[] }) {
  const say = useSay();
  const { sources, selected } = picker;
  const guard = usePressGuard();
  const cycle = (shift: number) => {
    guard.allow();
    const index = selected === undefined ? Math.min(shift, 0) : sources.indexOf(selected) + shift;
    picker.select(sources.at(index % sources.length));
  };
  return (
    <div class="pad" part="side">
      <button
        type="button"
        aria-label={say("previousPeg")}
        disabled={!sources.length}
        onClick={() => cycle(-1)}
      >
        ‹
      </button>
      <div>
        {offered.map(({ to, anchor }) => (
          <button key={to} type="button" onClick={() => picker.press(to)}>
            {direction(anchor, to)} {nameOf(to)}
          </button>
        ))}
        {selected === undefined && sources.length > 0 && <span>{say("howToTap")}</span>}
      </div>
      <button
        type="button"
        aria-label={say("nextPeg")}
        disabled={!sources.length}
        onClick={() => cycle(1)}
      >
        ›
      </button>
    </div>
  );
}

function direction(from: number, to: number): string {
  if (holeOf(from).x === holeOf(to).x) return to > from ? "↑" : "↓";
  return to > from ? "→" : "←";
}
