import type { BackgammonTable, Step } from "@rollwright/client";
import { useSay } from "../../board/context";
import { Die } from "../../board/Die";
import { translate } from "../../board/motion";
import type { Names } from "../../words/say";
import * as layout from "./layout";

interface DiceProps {
  dice: readonly number[];
  steps: readonly Step[];
  mover: number;
  near: boolean;
}

export function Dice({ dice, steps, mover, near }: DiceProps) {
  const faces = dice[0] === dice[1] ? [...dice, ...dice] : dice.toSorted((a, b) => b - a);
  const centre = (near ? layout.RIGHT : layout.LEFT) + layout.HALF_WIDTH / 2;
  return (
    <g>
      {faces.map((value, index) => {
        const twins = faces.slice(0, index).filter((face) => face === value).length;
        const used = steps.filter((step) => step.die === value).length > twins;
        const at = { x: centre + 62 * (index - (faces.length - 1) / 2), y: layout.MIDDLE };
        return (
          <g key={index} class={used ? "used" : undefined} transform={translate(at)}>
            <Die value={value} kind={`side-${mover}`} />
          </g>
        );
      })}
    </g>
  );
}

interface CubeProps {
  names: Names;
  table: BackgammonTable;
  nearPlayer: number;
}

export function Cube({ names, table, nearPlayer }: CubeProps) {
  const say = useSay();
  if (!table.cube || table.crawfordGame) return null;
  const { value, owner, offered } = table.cube;
  const reach = layout.MIDDLE - layout.TOP - 30;
  const at = offered
    ? { x: layout.LEFT + layout.HALF_WIDTH / 2, y: layout.MIDDLE }
    : {
        x: layout.BAR_X,
        y: layout.MIDDLE + (owner === undefined ? 0 : owner === nearPlayer ? reach : -reach),
      };
  const face = offered ? 2 * value : value;
  return (
    <g class="cube" transform={translate(at)}>
      <title>
        {owner === undefined ? say("cubeCentred") : say("cubeOwned", { name: names[owner] })}
      </title>
      <rect x={-24} y={-24} width={48} height={48} rx={8} />
      <text font-size={face < 100 ? 28 : 17}>{face}</text>
    </g>
  );
}
