import { create, MoveKind, MoveSchema } from "@rollwright/client";
import { useState } from "preact/hooks";
import { useSay } from "../board/context";
import { viewOf } from "../games";
import type { Session } from "../play/session";
import { Button } from "./Button";

const ROLL = create(MoveSchema, { kind: MoveKind.ROLL });

/** The server is committed to its secret by now, so words chosen here are beyond its control. */
export function FirstRoll({ session }: { session: Session }) {
  const say = useSay();
  const [words, setWords] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join(""));
  // What cannot be seen would not be written down, and the check would then fail.
  const entropy = words.replace(/[\p{C}\p{Z}]+/gu, " ").trim();
  const roll = (event: SubmitEvent) => {
    event.preventDefault();
    session.play(ROLL, { entropy });
  };
  return (
    <form class="actions" onSubmit={roll}>
      <p class="commitment muted">
        {say("commitment")} <code>{session.game.value.diceProof?.commitment}</code>
      </p>
      <input
        aria-label={say("yourWords")}
        maxLength={42}
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      <Button primary label={say("move.ROLL")} disabled={!session.legal.value || !entropy} />
    </form>
  );
}

/** In a position that is being studied, the roll is the one typed, or else a random one. */
export function ChosenRoll({ session }: { session: Session }) {
  const say = useSay();
  const [text, setText] = useState("");
  const game = session.game.value;
  const count = viewOf(game).dicePerRoll;
  const random = (): number[] => {
    const dice = Array.from({ length: count }, () => 1 + Math.floor(6 * Math.random()));
    return game.opening && dice[0] === dice[1] ? random() : dice;
  };
  const roll = (event: SubmitEvent) => {
    event.preventDefault();
    session.play(ROLL, { dice: text.match(/\d/g)?.map(Number) ?? random() });
  };
  return (
    <form class="line" onSubmit={roll}>
      <input
        aria-label={say("diceToRoll")}
        placeholder={say("anyDice")}
        inputMode="numeric"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button primary label={say("move.ROLL")} />
    </form>
  );
}
