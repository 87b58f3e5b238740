import { Colour } from "@rollwright/client";
import { FenceShape, Holes } from "../../../elements/games/tandem/pieces";
import { Check, Count } from "../../form/Fields";
import type { Form } from "../../form/form";
import type { Options } from "../pages";

const MAX_TURNS = "2000";

export function Picture() {
  const lines = (count: number) => Array.from({ length: count }, (_, index) => 14 + 28 * index);
  const hole = (x: number, y: number) => ({ x: 14 + 28 * x, y: 14 + 28 * y });
  return (
    <svg class="tandem" viewBox="0 0 280 112" aria-hidden="true">
      <rect class="wood" width={280} height={112} />
      <Holes xs={lines(10)} ys={lines(4)} />
      <FenceShape colour={Colour.SOUTH} from={hole(1, 3)} to={hole(1, 0)} />
      <FenceShape colour={Colour.WEST} from={hole(3, 1)} to={hole(7, 1)} />
      <FenceShape colour={Colour.NORTH} from={hole(3, 3)} to={hole(6, 3)} />
      <FenceShape colour={Colour.EAST} from={hole(8, 3)} to={hole(8, 1)} />
    </svg>
  );
}

export function Fields({ form }: { form: Form }) {
  return (
    <>
      <Count
        form={form}
        name="maxTurns"
        label="Turn limit"
        min={1}
        max={1_000_000}
        otherwise={MAX_TURNS}
      />
      <Check form={form} name="mayPass" label="A player who can move may pass" />
    </>
  );
}

export function readFields(form: Form, players: number | undefined): Options {
  const value = { players, mayPass: form.ticked("mayPass"), maxTurns: form.number("maxTurns") };
  return { case: "tandem", value };
}
