import themes from "../../../rollwright_core/drawing/themes.json";

/** A rule that gives `selector` a theme's colours. A page may set `--rollwright-NAME` for each. */
export function colours(selector: string, theme: keyof typeof themes): string {
  const variables = Object.entries(themes[theme]).map(
    ([name, colour]) => `--${name}:var(--rollwright-${name},${colour})`,
  );
  return `${selector}{color-scheme:${theme};${variables.join(";")}}`;
}

/** The same for the theme that the reader's system prefers. */
export function systemColours(selector: string): string {
  return `${colours(selector, "light")}@media(prefers-color-scheme:dark){${colours(selector, "dark")}}`;
}
