import type { LevelInfo, ListGamesResponse } from "@rollwright/client";
import type { Form, Values } from "../form/form";
import { defaultLevel } from "../play/opening";
import { defaultName, MAX_NAME_LENGTH, type Seat } from "../play/seats";

export function seatValues(seats: readonly Seat[]): Values {
  const fields = seats.flatMap(({ name, level }, player) => [
    [`name${player}`, name === defaultName(seats, player) ? "" : name],
    [`seat${player}`, String(level ?? "person")],
  ]);
  return { players: String(seats.length), ...Object.fromEntries(fields) };
}

export function readSeats(form: Form, players: number, catalogue: ListGamesResponse): Seat[] {
  return Array.from({ length: players }, (_, player) => {
    const who = form.text(
      `seat${player}`,
      player === 0 ? "person" : String(defaultLevel(catalogue)),
    );
    const level = catalogue.levels.find(({ level }) => String(level) === who)?.level;
    return { name: form.text(`name${player}`), level };
  });
}

interface Props {
  form: Form;
  seats: readonly Seat[];
  levels: readonly LevelInfo[];
}

export function SeatFields({ form, seats, levels }: Props) {
  return seats.map((seat, player) => (
    <div key={player} class="field">
      <input
        aria-label={`Name of player ${player + 1}`}
        value={seat.name}
        placeholder={defaultName(seats, player)}
        maxLength={MAX_NAME_LENGTH}
        onInput={(event) => form.set(`name${player}`, event.currentTarget.value)}
      />
      <select
        aria-label={`Who plays seat ${player + 1}`}
        value={seat.level ?? "person"}
        onChange={(event) => form.set(`seat${player}`, event.currentTarget.value)}
      >
        <option value="person">A person</option>
        {levels.map(({ level, name, description }) => (
          <option key={level} value={level} title={description}>
            AI level {level}: {name}
          </option>
        ))}
      </select>
    </div>
  ));
}
