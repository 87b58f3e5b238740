import {
  BackgammonVariant,
  DiceSource,
  type LevelInfo,
  type ListGamesResponse,
} from "@rollwright/client";
import { useState } from "preact/hooks";
import { defaultLevel, type NewGame } from "../play/opening";
import { defaultName, MAX_NAME_LENGTH, type Seat } from "../play/seats";
import { capitalise } from "../play/words";
import { required } from "../server/task";
import { Picture } from "./Picture";

const KINDS = ["backgammon", "tandem"] as const;
type Kind = (typeof KINDS)[number];

interface Props {
  catalogue: ListGamesResponse;
  refusal: string;
  onStart(request: NewGame, seats: Seat[]): void;
}

/** The form's fields as a request. The server checks them, and its refusal is shown as it is. */
function readRequest(kind: Kind, form: FormData): NewGame {
  const text = (name: string) => String(form.get(name) ?? "").trim();
  const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
  const position = text("position");
  const stakes = {
    gammons: { gammons: true },
    money: { cube: true, jacoby: form.has("jacoby"), beavers: form.has("beavers") },
    match: { matchLength: number("matchLength"), crawford: form.has("crawford") },
  }[text("stakes")];
  const tandem = {
    players: position ? undefined : number("players"),
    mayPass: form.has("mayPass"),
    maxTurns: number("maxTurns"),
  };
  return {
    options:
      kind === "tandem"
        ? { case: kind, value: tandem }
        : { case: kind, value: { ...stakes, variant: number("variant") } },
    diceSource: form.has("checkable") ? DiceSource.CHECKABLE : DiceSource.SERVER,
    seed: text("seed") ? BigInt(text("seed")) : undefined,
    start: position ? { case: "position", value: position } : undefined,
  };
}

export function Setup({ catalogue, refusal, onStart }: Props) {
  const [kind, setKind] = useState<Kind>("backgammon");
  const [players, setPlayers] = useState(2);
  const [chosen, setChosen] = useState<Record<number, Seat>>({ 0: { name: "" } });

  const infoOf = (name: Kind) => required(catalogue.games.find((game) => game.name === name));
  const { minPlayers, maxPlayers } = infoOf(kind);
  const seats = Array.from(
    { length: Math.min(players, maxPlayers) },
    (_, player) => chosen[player] ?? { name: "", level: defaultLevel(catalogue.levels) },
  );
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onStart(readRequest(kind, new FormData(event.currentTarget as HTMLFormElement)), seats);
  };

  return (
    <main class="setup">
      <form onSubmit={submit}>
        <fieldset class="games">
          <legend>Choose a game</legend>
          {KINDS.map((name) => (
            <label key={name}>
              <Picture kind={name} />
              <span class="title">
                <input
                  type="radio"
                  name="kind"
                  checked={kind === name}
                  onChange={() => setKind(name)}
                />
                {capitalise(name)}
              </span>
              <span class="muted">{infoOf(name).description}</span>
            </label>
          ))}
        </fieldset>

        <fieldset>
          <legend>Players</legend>
          {maxPlayers > minPlayers && (
            <label class="field">
              Number of players
              <select
                name="players"
                value={players}
                onChange={(event) => setPlayers(Number(event.currentTarget.value))}
              >
                {Array.from({ length: maxPlayers - minPlayers + 1 }, (_, more) => (
                  <option key={more}>{minPlayers + more}</option>
                ))}
              </select>
            </label>
          )}
          {seats.map((seat, player) => (
            <SeatFields
              key={player}
              seat={seat}
              number={player + 1}
              placeholder={defaultName(seats, player)}
              levels={catalogue.levels}
              onChange={(changed) => setChosen({ ...chosen, [player]: changed })}
            />
          ))}
        </fieldset>

        <fieldset>
          <legend>Options</legend>
          {kind === "backgammon" ? <BackgammonFields /> : <TandemFields />}
          <Check name="checkable" label="Dice that you can check afterwards" />
          <details>
            <summary>Position and seed</summary>
            <label class="field">
              Start from
              <input
                name="position"
                placeholder={kind === "tandem" ? "TANDEM=…" : "XGID or Position ID"}
                spellcheck={false}
              />
            </label>
            <label class="field">
              Seed
              <input
                name="seed"
                inputMode="numeric"
                pattern="\d{1,18}"
                title="Up to 18 digits"
                placeholder="Makes the dice repeatable"
              />
            </label>
          </details>
        </fieldset>

        <p class="refusal" role="alert">
          {refusal}
        </p>
        <button type="submit" class="primary">
          Start game
        </button>
      </form>
    </main>
  );
}

interface SeatProps {
  seat: Seat;
  number: number;
  placeholder: string;
  levels: readonly LevelInfo[];
  onChange(seat: Seat): void;
}

function SeatFields({ seat, number, placeholder, levels, onChange }: SeatProps) {
  return (
    <div class="field">
      <input
        aria-label={`Name of player ${number}`}
        value={seat.name}
        placeholder={placeholder}
        maxLength={MAX_NAME_LENGTH}
        onInput={(event) => onChange({ ...seat, name: event.currentTarget.value })}
      />
      <select
        aria-label={`Who plays seat ${number}`}
        value={seat.level ?? "person"}
        onChange={(event) =>
          onChange({ ...seat, level: Number(event.currentTarget.value) || undefined })
        }
      >
        <option value="person">A person</option>
        {levels.map(({ level, name, description }) => (
          <option key={level} value={level} title={description}>
            AI level {level}: {name}
          </option>
        ))}
      </select>
    </div>
  );
}

function BackgammonFields() {
  const [stakes, setStakes] = useState("plain");
  return (
    <>
      <label class="field">
        Stakes
        <select
          name="stakes"
          value={stakes}
          onChange={(event) => setStakes(event.currentTarget.value)}
        >
          <option value="plain">One game, one point</option>
          <option value="gammons">One game, gammons count</option>
          <option value="money">Money game, with the cube</option>
          <option value="match">Match, with the cube</option>
        </select>
      </label>
      {stakes === "money" && (
        <>
          <Check name="jacoby" label="Jacoby rule: gammons count only after a double" />
          <Check name="beavers" label="Beavers: the taker may redouble at once" />
        </>
      )}
      {stakes === "match" && (
        <>
          <label class="field">
            Match length
            <input name="matchLength" type="number" min={1} max={64} defaultValue={5} required />
          </label>
          <Check name="crawford" label="Crawford rule" on />
        </>
      )}
      <label class="field">
        Variant
        <select name="variant">
          <option value={BackgammonVariant.UNSPECIFIED}>Standard</option>
          <option value={BackgammonVariant.NACKGAMMON}>Nackgammon</option>
          <option value={BackgammonVariant.HYPERGAMMON}>Hypergammon</option>
        </select>
      </label>
    </>
  );
}

function TandemFields() {
  return (
    <>
      <label class="field">
        Turn limit
        <input name="maxTurns" type="number" min={1} max={1_000_000} placeholder="2000" />
      </label>
      <Check name="mayPass" label="A player who can move may pass" />
    </>
  );
}

function Check({ name, label, on }: { name: string; label: string; on?: boolean }) {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={on} />
      {label}
    </label>
  );
}
