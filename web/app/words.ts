import { namesOf } from "../elements/play/seats";
import type { Viewer } from "../elements/study/viewer";
import { type Names, sayIn } from "../elements/words/say";

/** The site is in English alone. */
export const say = sayIn({});

export function namesIn({ session }: Viewer): Names {
  return namesOf(say, session.seats);
}

export function signed(value: number, digits = 3): string {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;
}
