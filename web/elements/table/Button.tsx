import { usePressGuard } from "../board/context";

interface Props {
  label: string;
  primary?: boolean;
  disabled?: boolean;
  /** Pressing it many times in a row is meant. */
  again?: boolean;
  part?: string;
  slot?: string;
  /** Without this it submits its form. */
  onClick?(): void;
}

/** A button that makes a move, or that may stand where one just did. */
export function Button({ label, primary, again, onClick, ...attributes }: Props) {
  const guard = usePressGuard();
  const press = (event: MouseEvent) => {
    // The count covers those who have set a slower double click.
    if (guard.tooSoon.value || (event.detail === 2 && !again)) return event.preventDefault();
    if (!again) guard.ignore();
    onClick?.();
  };
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={primary ? "primary" : undefined}
      {...attributes}
      aria-disabled={guard.tooSoon.value || undefined}
      onClick={press}
    >
      {label}
    </button>
  );
}
