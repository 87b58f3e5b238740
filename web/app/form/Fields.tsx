import type { Form } from "./form";

interface Props {
  form: Form;
  name: string;
  label: string;
}

export function Check({ form, name, label, otherwise }: Props & { otherwise?: boolean }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={form.ticked(name, otherwise)}
        onChange={(event) => form.set(name, event.currentTarget.checked ? "on" : "")}
      />
      {label}
    </label>
  );
}

interface MenuProps extends Props {
  /** Values and their words. */
  items: [string | number, string][];
  otherwise?: string;
}

export function Menu({ form, name, label, items, otherwise = String(items[0]?.[0]) }: MenuProps) {
  return (
    <label class="field">
      {label}
      <select
        value={form.text(name, otherwise)}
        onChange={(event) => form.set(name, event.currentTarget.value)}
      >
        {items.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CountProps extends Props {
  min: number;
  max: number;
  otherwise: string;
}

export function Count({ form, name, label, otherwise, ...range }: CountProps) {
  return (
    <label class="field">
      {label}
      <input
        type="number"
        required
        value={form.text(name, otherwise)}
        onInput={(event) => form.set(name, event.currentTarget.value)}
        {...range}
      />
    </label>
  );
}
