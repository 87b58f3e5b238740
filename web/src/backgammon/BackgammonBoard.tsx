import type { BackgammonTable, Move, Step, StepGraph } from "@rollwright/client";
import { useMemo } from "preact/hooks";
import { Arrow } from "../board/Arrow";
import { type Choices, usePicker } from "../board/picker";
import { Spots } from "../board/Spots";
import type { BoardProps } from "../board/view";
import type { Choice, Session } from "../play/session";
import { Checkers } from "./Checkers";
import { Cube, Dice } from "./Dice";
import { Felt } from "./Felt";
import * as layout from "./layout";
import { BAR, checkersAfter, nextSteps, OFF, routes } from "./turn";

export function playOf(steps: readonly Pick<Step, "fromPoint" | "toPoint">[]): Choice {
  const play = { steps: [...steps] };
  return { case: "move", value: { structure: { case: "backgammon", value: play } } };
}

function stepsOf(move: Move | undefined): Step[] {
  return move?.structure.case === "backgammon" ? move.structure.value.steps : [];
}

function choicesOf(session: Session, graph: StepGraph, made: readonly Step[]): Choices {
  const downwards = (places: Iterable<number>) => [...new Set(places)].sort((a, b) => b - a);
  return {
    sources: downwards(nextSteps(graph, made).map((step) => step.fromPoint)),
    targets: (source) => downwards(routes(graph, made, source).keys()),
    move(fromPoint, toPoint) {
      const route = routes(graph, made, fromPoint).get(toPoint);
      if (route) session.setSteps([...made, ...route]);
      else if (toPoint !== BAR) session.explain(playOf([...made, { fromPoint, toPoint }]));
    },
  };
}

export function BackgammonBoard({
  session,
  game,
  table,
  live,
  last,
  arrows,
}: BoardProps<BackgammonTable>) {
  const graph = live ? session.legal.value?.stepGraph : undefined;
  const steps = live ? session.steps.value : [];
  const mover = table.onRoll;
  const nearPlayer = session.isPerson(1) && !session.isPerson(0) ? 1 : 0;
  const near = mover === nearPlayer;
  const sides = checkersAfter(table, mover, steps);
  const count = (place: number) => sides[mover]?.[place] ?? 0;

  const choices = useMemo(() => graph && choicesOf(session, graph, steps), [session, graph, steps]);
  const picker = usePicker(choices, (point) => layout.placeAt(point, near));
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
      class={`board backgammon${choices ? " active" : ""}`}
      viewBox={`0 0 ${layout.WIDTH} ${layout.HEIGHT}`}
      role="group"
      aria-label="Backgammon board"
      {...picker.handlers}
    >
      <desc>{sides.map((side, player) => `${session.name(player)}: ${inWords(side)}. `)}</desc>
      <Felt near={game.player === nearPlayer || (live && !session.isPerson(game.player))} />
      <Cube session={session} table={table} nearPlayer={nearPlayer} />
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
