import type { Step } from "@rollwright/client";
import { useMemo } from "preact/hooks";
import { Arrow } from "../../board/Arrow";
import { usePicker } from "../../board/picker";
import { Spots } from "../../board/Spots";
import type { BoardProps } from "../view";
import { Checkers } from "./Checkers";
import { choicesOf } from "./choices";
import { Cube, Dice } from "./Dice";
import { Felt } from "./Felt";
import * as layout from "./layout";
import { stepsOf, tableOf } from "./table";
import { BAR, checkersAfter, OFF, routes } from "./turn";

export function Board({ playable, names, near: nearPlayer, reader, last, arrows }: BoardProps) {
  const game = playable.game.value;
  const table = tableOf(game);
  const legal = playable.legal.value;
  const graph = legal?.stepGraph;
  const steps = playable.steps.value;
  const mover = table.onRoll;
  const near = mover === nearPlayer;
  const sides = checkersAfter(table, mover, steps);
  const count = (place: number) => sides[mover]?.[place] ?? 0;

  const choices = useMemo(() => choicesOf(playable, near), [playable, near, legal, steps]);
  const picker = usePicker(choices);
  const { selected, pointer } = picker;

  /** The top checker of a stack of the mover's, after `made`. */
  const topOf = (place: number, made: readonly Step[]) => {
    const height = checkersAfter(table, mover, made)[mover]?.[place] ?? 0;
    return layout.checkerAt(place, height - 1, height, near);
  };
  const label = (place: number, target: boolean) => {
    if (!target) return `${place === BAR ? "Bar" : `Point ${place}`}, ${count(place)} of yours`;
    if (place === OFF) return "Bear off";
    const route = graph && selected !== undefined ? routes(graph, steps, selected).get(place) : [];
    return `Move to ${place}${route?.some((step) => step.hit) ? ", hitting" : ""}`;
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      class={`board backgammon${picker.sources.length > 0 ? " active" : ""}`}
      viewBox={`0 0 ${layout.WIDTH} ${layout.HEIGHT}`}
      role="group"
      aria-label="Backgammon board"
      {...picker.handlers}
    >
      <desc>{sides.map((side, player) => `${names[player]}: ${inWords(side)}. `)}</desc>
      <Felt near={reader === nearPlayer} />
      <Cube names={names} table={table} nearPlayer={nearPlayer} />
      <Dice
        key={`${game.turn} ${game.dice}`}
        dice={game.dice}
        steps={steps}
        mover={mover}
        near={near}
      />
      <Checkers
        sides={sides}
        nearPlayer={nearPlayer}
        held={
          pointer && selected !== undefined
            ? { player: mover, place: selected, pointer }
            : undefined
        }
        arrived={last && { player: last.player ?? 0, places: landings(stepsOf(last)) }}
      />
      {steps.length === 0 &&
        arrows.flatMap(({ move, tone }) =>
          stepsOf(move).map((step, index, all) => (
            <Arrow
              key={`${tone} ${index}`}
              from={topOf(step.fromPoint, all.slice(0, index))}
              to={topOf(step.toPoint, all.slice(0, index + 1))}
              tone={tone}
            />
          )),
        )}
      <Spots
        picker={picker}
        radius={layout.RADIUS}
        label={label}
        position={(place, target) => {
          const height = count(place) + Number(target);
          return layout.checkerAt(place, height - 1, height, near);
        }}
      />
    </svg>
  );
}

/** Where the checkers of a play came to rest. */
function landings(steps: readonly Step[]): number[] {
  const places: number[] = [];
  for (const { fromPoint, toPoint } of steps) {
    if (places.includes(fromPoint)) places.splice(places.indexOf(fromPoint), 1);
    places.push(toPoint);
  }
  return places;
}

function inWords(side: readonly number[]): string {
  const where = (place: number) =>
    place === OFF ? "off" : `on ${place === BAR ? "the bar" : place}`;
  return side
    .flatMap((count, place) => (count > 0 ? [`${count} ${where(place)}`] : []))
    .reverse()
    .join(", ");
}
