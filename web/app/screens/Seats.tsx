import type { LevelInfo, PrRange } from "@rollwright/client";
import { namesOf } from "../../elements/play/seats";
import { required } from "../../elements/required";
import type { Form, Values } from "../form/form";
import { MAX_NAME_LENGTH } from "../link";
import { describeStrength, type SiteSeat, within } from "../strength";
import { say } from "../words";

/** The opponents on offer in one game. */
interface Opponents {
  levels: readonly LevelInfo[];
  /** Unset if the AI cannot play this game like a person. */
  range: PrRange | undefined;
  recentPr: number | undefined;
}

function whoIs({ ai, follows }: SiteSeat): string {
  return ai?.pr === undefined ? String(ai?.level ?? "person") : follows ? "follow" : "pr";
}

export function seatValues(seats: readonly SiteSeat[]): Values {
  const fields = seats.flatMap((seat, player) => [
    [`name${player}`, seat.name],
    [`seat${player}`, whoIs(seat)],
    ...(whoIs(seat) === "pr" ? [[`pr${player}`, String(seat.ai?.pr)]] : []),
  ]);
  return { players: String(seats.length), ...Object.fromEntries(fields) };
}

export function readSeats(
  form: Form,
  players: number,
  { levels, range, recentPr }: Opponents,
): SiteSeat[] {
  return Array.from({ length: players }, (_, player) => {
    const name = form.text(`name${player}`);
    const who = form.text(`seat${player}`, player === 0 ? "person" : "pr");
    if (who === "person") return { name };
    if (range && who === "pr")
      return { name, ai: { pr: within(range, form.number(`pr${player}`)) } };
    if (range && who === "follow")
      return { name, ai: { pr: within(range, recentPr) }, follows: true };
    const chosen = levels.find(({ level }) => String(level) === who);
    return { name, ai: { level: required(chosen ?? levels.find((each) => each.isDefault)).level } };
  });
}

interface Props {
  form: Form;
  seats: readonly SiteSeat[];
  opponents: Opponents;
}

export function SeatFields({ form, seats, opponents: { levels, range, recentPr } }: Props) {
  const placeholders = namesOf(
    say,
    seats.map((seat) => ({ ...seat, name: "" })),
  );
  return seats.map((seat, player) => (
    <div key={player} class="field">
      <input
        aria-label={`Name of player ${player + 1}`}
        value={seat.name}
        placeholder={placeholders[player]}
        maxLength={MAX_NAME_LENGTH}
        onInput={(event) => form.set(`name${player}`, event.currentTarget.value)}
      />
      <select
        aria-label={`Who plays seat ${player + 1}`}
        value={whoIs(seat)}
        onChange={(event) => form.set(`seat${player}`, event.currentTarget.value)}
      >
        <option value="person">A person</option>
        {range && <option value="pr">AI that plays like a person</option>}
        {range && <option value="follow">AI that follows your own PR</option>}
        {levels.map(({ level, name, description }) => (
          <option key={level} value={level} title={description}>
            AI level {level}: {name}
          </option>
        ))}
      </select>
      {range && seat.ai?.pr !== undefined && (
        <>
          <p class="muted">{describeStrength(range, seat.ai.pr)}</p>
          {seat.follows ? (
            <p class="muted">
              {recentPr === undefined
                ? "A guess, until you have finished a game against it."
                : `You have lately played at PR ${recentPr.toFixed(1)}.`}
            </p>
          ) : (
            <Slider form={form} player={player} range={range} pr={seat.ai.pr} />
          )}
        </>
      )}
    </div>
  ));
}

/** Stronger is to the right, although a stronger PR is lower. */
function Slider({
  form,
  player,
  range,
  pr,
}: {
  form: Form;
  player: number;
  range: PrRange;
  pr: number;
}) {
  return (
    <input
      type="range"
      aria-label={`Strength of player ${player + 1}`}
      aria-valuetext={describeStrength(range, pr)}
      min={-range.max}
      max={-range.min}
      step={0.5}
      value={-pr}
      onInput={(event) => form.set(`pr${player}`, String(-event.currentTarget.valueAsNumber))}
    />
  );
}
