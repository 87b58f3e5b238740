/** A form's fields as text, by name. A ticked box is "on". */
export type Values = Readonly<Record<string, string>>;

export class Form {
  constructor(
    private readonly values: Values,
    private readonly onChange: (values: Values) => void,
  ) {}

  text(name: string, otherwise = ""): string {
    return this.values[name] ?? otherwise;
  }

  number(name: string, otherwise = ""): number | undefined {
    const text = this.text(name, otherwise).trim();
    return text ? Number(text) : undefined;
  }

  ticked(name: string, otherwise = false): boolean {
    return this.text(name, otherwise ? "on" : "") === "on";
  }

  set(name: string, value: string): void {
    this.onChange({ ...this.values, [name]: value });
  }
}
