import { create, type Game, type Move, MoveSchema } from "@rollwright/client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pagesOf } from "../games";

interface Props {
  game: Game;
  label: string;
  action: string;
  disabled?: boolean;
  onMove(move: Move): void;
}

export function MoveInput({ game, label, action, disabled, onMove }: Props) {
  const input = useRef<HTMLInputElement>(null);
  // The text stays after a refusal, to be corrected.
  useLayoutEffect(() => input.current?.form?.reset(), [game.state]);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onMove(create(MoveSchema, { notation: input.current?.value }));
  };
  return (
    <form class="line" onSubmit={submit}>
      <input
        ref={input}
        aria-label={label}
        placeholder={`${label}: ${pagesOf(game).exampleMove}`}
        required
        autocomplete="off"
        autocapitalize="none"
        spellcheck={false}
      />
      <button type="submit" disabled={disabled}>
        {action}
      </button>
    </form>
  );
}
