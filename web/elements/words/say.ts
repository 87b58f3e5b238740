import type { Facts, Refusal, Words } from "../elements";
import { sentence } from "../text";
import { english } from "./english";

export type Key = keyof typeof english;
export type Names = readonly string[];

export interface Say {
  (key: Key, facts?: Facts): string;
  /** For keys that the server's reply makes up: the first that has words, if any has. */
  first(keys: readonly string[], facts?: Facts): string | undefined;
}

/** Something to say, kept unworded so that it follows a change of language. */
export type Phrase = (say: Say, names: Names) => string;

export function sayIn(words: Words, rightToLeft = false): Say {
  // Or right-to-left text would turn `24/18 13/11` round.
  const isolate = (fact: string) => (rightToLeft ? `\u2068${fact}\u2069` : fact);
  const firstOf = (table: Words, keys: readonly string[]) =>
    keys.map((key) => table[key]).find((found) => found !== undefined);
  const first: Say["first"] = (keys, facts = {}) => {
    const found = firstOf(words, keys) ?? firstOf(english, keys);
    if (typeof found === "function") return found(facts);
    return found?.replace(/\{(\w+)\}/g, (_, name: string) => isolate(String(facts[name] ?? "")));
  };
  return Object.assign((key: Key, facts?: Facts) => first([key], facts) ?? "", { first });
}

/** A refusal in the host's words for its rule or its reason, or else in the server's. */
export function wordRefusal({ reason = "", facts = {}, message }: Refusal): Phrase {
  return (say, names) => {
    const named = ["player", "to_act", "owner"].map((fact) => [
      `${fact}_name`,
      names[Number(facts[fact])],
    ]);
    const key = `refusal.${reason.replace("ERROR_REASON_", "")}`;
    const keys = [`${key}.${facts.rule}`, key];
    return say.first(keys, { ...facts, ...Object.fromEntries(named) }) ?? sentence(message);
  };
}

/** The refusals of each way that a piece might go. With none, each would do at another time. */
export function wordRefusals(refusals: readonly Refusal[]): Phrase {
  return (say, names) =>
    [...new Set(refusals.map((each) => wordRefusal(each)(say, names)))].join(" ") ||
    say("anotherFirst");
}
