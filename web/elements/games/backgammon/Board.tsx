import type { Step } from "@rollwright/client";
import { useMemo } from "preact/hooks";
import { Arrow } from "../../board/Arrow";
import { useSay } from "../../board/context";
import { usePicker } from "../../board/picker";
import { Spots } from "../../board/Spots";
import type { Say } from "../../words/say";
import type { BoardProps } from "../view";
import { Checkers } from "./Checkers";
import { choicesOf } from "./choices";
import { Cube, Dice } from "./Dice";
import { Felt } from "./Felt";
import * as layout from "./layout";
import { Stacks } from "./stacks";
import { BAR, OFF, opposite, stepsOf, tableOf } from "./table";
import { routes } from "./turn";

export function Board({
  game,
  legal,
  steps,
  mover,
  names,
  near,
  reader,
  last,
  arrows,
}: BoardProps) {
  const say = useSay();
  const table = tableOf(game);
  const player = table.onRoll;
  const stacks = useMemo(() => new Stacks(table, steps, near), [table, steps, near]);
  const choices = useMemo(
    () => choicesOf({ game, legal, steps }, stacks, mover),
    [mover, legal, stacks],
  );
  const picker = usePicker(choices);
  const { selected, pointer } = picker;

  /** The top checker of a stack of the mover's, after `made`. */
  const topOf = (place: number, made: readonly Step[]) => {
    const then = new Stacks(table, made, near);
    return then.at(player, place, then.count(player, place) - 1);
  };
  const label = (place: number, target: boolean) => {
    const count = stacks.count(player, place);
    if (!target) return say(place === BAR ? "barOfYours" : "pointOfYours", { point: place, count });
    if (place === OFF) return say("bearOff");
    const meets = (point: number) => stacks.facing(player, point) > 0;
    const route = legal && routes(legal, steps, selected ?? 0, meets).get(place);
    const pins = count === 0 && meets(place);
    return say(route?.some((step) => step.hit) ? "hitOn" : pins ? "pinOn" : "moveTo", { place });
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      class="board backgammon"
      viewBox={`0 0 ${layout.WIDTH} ${layout.HEIGHT}`}
      role="group"
      aria-label={say("backgammonBoard")}
      {...picker.handlers}
    >
      <desc>
        {names.map(
          (name, owner) => `${say("checkers", { name, places: inWords(say, stacks, owner) })} `,
        )}
      </desc>
      <Felt numberOf={(point) => (reader === near ? point : opposite(point, table))} />
      <Cube names={names} table={table} nearPlayer={near} />
      <Dice
        key={`${game.turn} ${game.dice}`}
        dice={game.dice}
        steps={steps}
        mover={player}
        near={player === near}
      />
      <Checkers
        stacks={stacks}
        held={pointer && selected !== undefined ? { player, place: selected, pointer } : undefined}
        arrived={last && { player: last.player ?? 0, places: landings(stepsOf(last)) }}
      />
      {steps.length === 0 &&
        arrows.flatMap(({ move, tone }, arrow) =>
          stepsOf(move).map((step, index, all) => (
            <Arrow
              key={`${arrow} ${index}`}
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
        position={(place, target) =>
          stacks.at(player, place, stacks.count(player, place) - Number(!target))
        }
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

function inWords(say: Say, stacks: Stacks, player: number): string {
  const where = (place: number) => {
    if (place % BAR === 0) return place === OFF ? "borneOff" : "onBar";
    return stacks.isPinned(player, place) ? "pinnedOnPoint" : "onPoint";
  };
  return (stacks.sides[player] ?? [])
    .flatMap((count, point) => (count > 0 ? [say(where(point), { count, point })] : []))
    .reverse()
    .join(", ");
}
