import { BackgammonVariant } from "@rollwright/client";
import { Check, Count, Menu } from "../../form/Fields";
import type { Form } from "../../form/form";
import type { Options } from "../pages";

const MATCH_LENGTH = "5";

export function Picture() {
  return (
    <svg class="backgammon" viewBox="0 0 280 112" aria-hidden="true">
      <rect class="felt" width={280} height={112} />
      {[3, 0, 0, 2, 0, 1, 0, 2].map((count, point) => (
        <g
          key={point}
          class={`checker side-${Number(point > 3)}`}
          transform={`translate(${17.5 + 35 * point} 112)`}
        >
          <path class={point % 2 ? "point odd" : "point even"} d="M-17 0L0 -104L17 0z" />
          {Array.from({ length: count }, (_, index) => (
            <circle key={index} class="body" cy={-15 - 28 * index} r={14} />
          ))}
        </g>
      ))}
    </svg>
  );
}

/** The variant and the stakes. Tavli is always a match with no cube. */
function chosen(form: Form) {
  const variant = form.number("variant") ?? BackgammonVariant.UNSPECIFIED;
  const tavli = variant === BackgammonVariant.TAVLI;
  // The tables games count a double win unless players say otherwise.
  const usual = variant >= BackgammonVariant.PORTES ? "gammons" : "plain";
  return { variant, tavli, usual, stakes: tavli ? "points" : form.text("stakes", usual) };
}

export function Fields({ form }: { form: Form }) {
  const { tavli, usual, stakes } = chosen(form);
  return (
    <>
      <Menu
        form={form}
        name="variant"
        label="Variant"
        items={[
          [BackgammonVariant.UNSPECIFIED, "Standard"],
          [BackgammonVariant.NACKGAMMON, "Nackgammon"],
          [BackgammonVariant.HYPERGAMMON, "Hypergammon"],
          [BackgammonVariant.PORTES, "Portes (tavla, short nardi)"],
          [BackgammonVariant.PLAKOTO, "Plakoto"],
          [BackgammonVariant.FEVGA, "Fevga"],
          [BackgammonVariant.LONG_NARDI, "Long Nardi"],
          [BackgammonVariant.TAVLI, "Tavli: Portes, Plakoto and Fevga"],
        ]}
      />
      {!tavli && (
        <Menu
          form={form}
          name="stakes"
          label="Stakes"
          otherwise={usual}
          items={[
            ["plain", "One game, one point"],
            ["gammons", "One game, gammons count"],
            ["money", "Money game, with the cube"],
            ["match", "Match, with the cube"],
            ["points", "Match, with no cube"],
          ]}
        />
      )}
      {stakes === "money" && (
        <>
          <Check form={form} name="jacoby" label="Jacoby rule: gammons count only after a double" />
          <Check form={form} name="beavers" label="Beavers: the taker may redouble at once" />
        </>
      )}
      {(stakes === "match" || stakes === "points") && (
        <Count
          form={form}
          name="matchLength"
          label="Match length"
          min={1}
          max={64}
          otherwise={MATCH_LENGTH}
        />
      )}
      {stakes === "match" && (
        <Check
          form={form}
          name="crawford"
          label="Crawford rule: one game with no doubling at match point"
          otherwise
        />
      )}
    </>
  );
}

/** Sets every option that the stakes name, since a position would supply those left unset. */
export function readFields(form: Form): Options {
  const { variant, stakes } = chosen(form);
  const [money, match] = [stakes === "money", stakes === "match"];
  const value = {
    gammons: stakes !== "plain",
    cube: money || match,
    jacoby: money && form.ticked("jacoby"),
    beavers: money && form.ticked("beavers"),
    matchLength: match || stakes === "points" ? form.number("matchLength", MATCH_LENGTH) : 0,
    crawford: match && form.ticked("crawford", true),
    variant,
  };
  return { case: "backgammon", value };
}
