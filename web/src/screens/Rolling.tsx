import { useState } from "preact/hooks";
import { viewOf } from "../games";
import type { Session } from "../play/session";
import { Button } from "./Button";

const ROLL = { case: "notation", value: "roll" } as const;

/** The server is committed to its secret by now, so words chosen here are beyond its control. */
export function FirstRoll({ session }: { session: Session }) {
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
        First note the server's commitment: <code>{session.game.value.diceProof?.commitment}</code>
      </p>
      <input
        aria-label="Your words for the dice"
        maxLength={42}
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      <Button primary label="Roll" disabled={!session.legal.value || !entropy} />
    </form>
  );
}

/** In a position that is being studied, the roll is the one typed, or else a random one. */
export function ChosenRoll({ session }: { session: Session }) {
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
        aria-label="Dice to roll"
        placeholder="Any dice"
        title="Type the dice, or leave this empty for a random roll"
        inputMode="numeric"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button primary label="Roll" />
    </form>
  );
}
