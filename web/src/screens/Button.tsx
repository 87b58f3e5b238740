import { useState } from "preact/hooks";
import { ignoreRepeats, tooSoon } from "../play/repeats";

interface Props {
  label: string;
  primary?: boolean;
  disabled?: boolean;
  /** Pressing it many times in a row is meant. */
  repeats?: boolean;
  /** Without this it submits its form. */
  onClick?(): void;
}

/** A button that makes a move, or that may stand where one just did. */
export function Button({ label, primary, disabled, repeats, onClick }: Props) {
  const press = (event: MouseEvent) => {
    // The count covers those who have set a slower double click.
    if (tooSoon.value || (event.detail === 2 && !repeats)) return event.preventDefault();
    if (!repeats) ignoreRepeats();
    onClick?.();
  };
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={primary ? "primary" : undefined}
      disabled={disabled}
      aria-disabled={tooSoon.value || undefined}
      onClick={press}
    >
      {label}
    </button>
  );
}

export function Copy({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Only pages on HTTPS or localhost have a clipboard.
      prompt(label, text);
    }
  };
  return (
    <button type="button" onClick={copy}>
      {copied === text ? "Copied" : label}
    </button>
  );
}
