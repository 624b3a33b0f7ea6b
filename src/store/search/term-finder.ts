import { definedIdentifiers, identifiersIn, searchable } from "../../scripture/query/words.ts";
import type { FullText } from "./full-text.ts";
import type { QueryTerm } from "./query-terms.ts";

const WEB_LINK_TARGET = /\]\(https?:[^)\s]*\)/g;

/** Gives, for any of these texts, how much of each term it has, from 0 to 1, or nothing if it has none. */
export function termFinder(text: FullText, terms: readonly QueryTerm[], texts: readonly string[]) {
  // Stemming changes at most the last two letters that it keeps, so most words need not be stemmed to know that they do not match.
  const starts = new Set(
    terms.flatMap(({ stems }) => stems.map((stem) => stem.slice(0, Math.max(2, stem.length - 2)))),
  );
  const wanted = new RegExp(
    `(?<![a-z\\d\\x80-\\uffff])(?:${[...starts].join("|")})[a-z\\d\\x80-\\uffff]*`,
    "g",
  );
  const wordsIn = new Map(
    texts.map((one) => [
      one,
      searchable(one.replace(WEB_LINK_TARGET, "]")).toLowerCase().match(wanted) ?? [],
    ]),
  );
  const words = [...new Set([...wordsIn.values()].flat())].filter(Boolean);
  const stems = text.stemsOf([words.join(" ")])[0] ?? [];
  const stemOf = new Map(words.map((word, at) => [word, stems[at]]));
  const phrases = terms.map((term) => ` ${term.stems.join(" ")}`);

  function sharesIn(one: string, found: readonly string[]): number[] {
    const stemmed = ` ${found.map((word) => stemOf.get(word)).join(" ")} `;
    return terms.map(({ kind, identifier = "" }, at) => {
      const phrase = phrases[at] as string;
      // The start of a longer word counts for a little, as it may be what the note was found by.
      if (!stemmed.includes(`${phrase} `)) return kind === "word" && stemmed.includes(phrase) ? 0.1 : 0;
      if (kind === "definition") return Number(definedIdentifiers(one).includes(identifier));
      return kind === "identifier" && !identifiersIn(one).includes(identifier) ? 0.3 : 1;
    });
  }
  const shares = new Map(
    [...wordsIn].map(([one, found]) => [one, found.length > 0 ? sharesIn(one, found) : undefined]),
  );
  return (one = ""): number[] | undefined => shares.get(one);
}
