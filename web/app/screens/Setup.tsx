import { DiceSource, type Game, type ListGamesResponse } from "@rollwright/client";
import { useEffect, useState } from "preact/hooks";
import { GAME_NAMES, type GameName, nameOfGame, viewOf } from "../../elements/games";
import type { Session } from "../../elements/play/session";
import { required } from "../../elements/required";
import { sleep, Task } from "../../elements/server/task";
import { capitalise } from "../../elements/text";
import { Check, Menu } from "../form/Fields";
import { Form, type Values } from "../form/form";
import { PAGES } from "../games";
import { linkIn } from "../link";
import { openText, start } from "../navigation";
import { readPosition } from "../opening";
import type { NewGame } from "../server";
import { recall, remember } from "../storage";
import { rangeOf, recentPr } from "../strength";
import { say } from "../words";
import { ClockFields, readClock } from "./Clock";
import { readSeats, SeatFields, seatValues } from "./Seats";
import { Study } from "./Study";

const TYPING_MS = 200;

interface Props {
  catalogue: ListGamesResponse;
  /** The game that this one follows. */
  last: Session | undefined;
  /** The position to play on from. */
  from: Game | undefined;
}

function lastValues(last: Session | undefined): Values {
  const stored = Object.fromEntries(new URLSearchParams(recall("localStorage", "setup")));
  if (!last || last.studying) return stored;
  return { ...stored, game: nameOfGame(last.game.value), ...seatValues(last.seats) };
}

/** The game that position text stands for, once the server has read it. */
function usePosition(text: string): Game | undefined {
  const [read, setRead] = useState<{ text: string; game: Game }>();
  useEffect(() => {
    if (!text) return;
    // Half-typed text is no fault. Start game explains it.
    const task = new Task(() => {});
    task.start(async (signal) => {
      await sleep(TYPING_MS, signal);
      setRead({ text, game: await readPosition(text, signal) });
    });
    return () => task.stop();
  }, [text]);
  return read?.text === text ? read.game : undefined;
}

export function Setup({ catalogue, last, from }: Props) {
  const given = from?.position ?? "";
  const [values, setValues] = useState<Values>(() => ({ ...lastValues(last), position: given }));
  const form = new Form(values, setValues);
  const position = form.text("position").trim();
  const continued = position === given ? from : undefined;
  const read = usePosition(continued ? "" : position);
  const pasted = continued ?? read;
  const chosen = GAME_NAMES.find((name) => name === form.text("game")) ?? GAME_NAMES[0];
  const game = pasted ? nameOfGame(pasted) : chosen;
  const pages = PAGES[game];

  const infoOf = (name: GameName) => required(catalogue.games.find((info) => info.name === name));
  const { minPlayers, maxPlayers } = infoOf(game);
  const counts = Array.from(
    { length: maxPlayers - minPlayers + 1 },
    (_, more) => minPlayers + more,
  );
  const wanted = counts.find((count) => count === form.number("players")) ?? minPlayers;
  const players = pasted ? viewOf(pasted).players(pasted) : wanted;
  const ownRules = !position || form.ticked("override");
  const options = ownRules
    ? pages.readFields(form, position ? undefined : players)
    : continued && pages.optionsOf(continued);
  const variant = pages.variantIn?.(options ?? (pasted && pages.optionsOf(pasted))) ?? "";
  const opponents = {
    levels: catalogue.levels,
    range: rangeOf(infoOf(game), variant),
    recentPr: recentPr(game, variant),
  };
  const seats = readSeats(form, players, opponents);
  const sharingScreen = seats.every((seat) => !seat.ai);
  const checkable = form.ticked("checkable");

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (linkIn(position)) return openText(position);
    const { position: _, seed = "", override: __, ...lasting } = values;
    remember("localStorage", "setup", String(new URLSearchParams(lasting)));
    const request: NewGame = {
      options,
      diceSource: checkable ? DiceSource.CHECKABLE : DiceSource.SERVER,
      seed: seed && !checkable ? BigInt(seed) : undefined,
      start: position ? { case: "position", value: position } : undefined,
      clock: sharingScreen ? readClock(form) : undefined,
    };
    start(
      request,
      seats.map((seat) => ({ ...seat, name: seat.name.trim() })),
    );
  };

  return (
    <main class="setup">
      <form onSubmit={submit}>
        <fieldset class="games" disabled={pasted !== undefined}>
          <legend>Play</legend>
          {GAME_NAMES.map((name) => {
            const { Picture } = PAGES[name];
            return (
              <label key={name}>
                <Picture />
                <span class="title">
                  <input
                    type="radio"
                    name="game"
                    checked={game === name}
                    onChange={() => form.set("game", name)}
                  />
                  {capitalise(name)}
                </span>
                <span class="muted">{infoOf(name).description}</span>
              </label>
            );
          })}
        </fieldset>

        <fieldset>
          <legend>Players</legend>
          {counts.length > 1 && !pasted && (
            <Menu
              form={form}
              name="players"
              label="Number of players"
              items={counts.map((count) => [count, `${count}`])}
            />
          )}
          <SeatFields form={form} seats={seats} opponents={opponents} />
        </fieldset>

        <fieldset>
          <legend>Options</legend>
          {position && (
            <>
              <p class="notice">
                The position brings its own rules
                {pasted &&
                  `: ${viewOf(pasted)
                    .terms(pasted)
                    .map((term) => say(...term))
                    .join(", ")}`}
                .
              </p>
              <Check
                form={form}
                name="override"
                label="Replace them, which can change the best move"
              />
            </>
          )}
          {ownRules && <pages.Fields form={form} />}
          {sharingScreen && <ClockFields form={form} />}
          <Check form={form} name="checkable" label="Dice that you can check afterwards" />
          <details open={Boolean(given) || undefined}>
            <summary>Position and seed</summary>
            <label class="field">
              Start from
              <input
                value={form.text("position")}
                onInput={(event) => form.set("position", event.currentTarget.value)}
                placeholder="XGID, Position ID or TANDEM=…"
                spellcheck={false}
              />
            </label>
            <label class="field">
              Seed
              <input
                value={checkable ? "" : form.text("seed")}
                onInput={(event) => form.set("seed", event.currentTarget.value)}
                disabled={checkable}
                inputMode="numeric"
                pattern="\d{1,18}"
                title="Up to 18 digits"
                placeholder={
                  checkable ? "Not with dice that you can check" : "Makes the dice repeatable"
                }
              />
            </label>
          </details>
        </fieldset>

        <button type="submit" class="primary">
          Start game
        </button>
      </form>
      <Study />
    </main>
  );
}
