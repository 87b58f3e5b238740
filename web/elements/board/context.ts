import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Say, sayIn } from "../words/say";
import { PressGuard } from "./pressGuard";

/** What all the parts of one element share. */
export const ElementContext = createContext({ say: sayIn({}), pace: 1, guard: new PressGuard() });

export function useSay(): Say {
  return useContext(ElementContext).say;
}

export function usePressGuard(): PressGuard {
  return useContext(ElementContext).guard;
}

/** What to multiply the time of an animation by. */
export function usePace(): number {
  const { pace } = useContext(ElementContext);
  return matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : pace;
}
