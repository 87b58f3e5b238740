import css from "./index.css?inline";
import { colours, systemColours } from "./theme";

let shared: CSSStyleSheet | undefined;

/** One sheet for every element. Unlike a `style` element, a strict CSP lets it through. */
export function sheet(): CSSStyleSheet {
  if (!shared) {
    const chosen = (["light", "dark"] as const).map((theme) =>
      colours(`:host([theme=${theme}]) .root`, theme),
    );
    shared = new CSSStyleSheet();
    shared.replaceSync([css, systemColours(".root"), ...chosen].join(""));
  }
  return shared;
}
