import {
  facet,
  identifierParts,
  identifiersIn,
  isLoneCharacter,
  searchWords,
  STOP_WORDS,
  withoutShortParts,
} from "../../scripture/query/words.ts";
import { type FullText, ROW } from "./full-text.ts";

/** Something of the query that notes are scored on. */
export interface QueryTerm {
  /** One word, two that stand close together, a whole identifier, or a line that starts with that identifier. */
  readonly kind: "word" | "pair" | "identifier" | "definition";
  readonly stems: readonly string[];
  /** For the last two kinds, as `identifiersIn` gives it. */
  readonly identifier?: string;
  readonly occurrences: readonly number[];
  /** How many notes have it. */
  readonly notes: number;
  readonly weight: number;
}

/** Of a long text, only its start is read, and only the rarest words and the first identifiers are looked up. */
const MOST_WORDS = 600;
const MOST_STEMS = 40;
const MOST_IDENTIFIERS = 5;

/** What a pair is worth beside the words themselves, and how many more words may come between the two. */
const PAIR = 0.4;
const SLACK = 2;

/** The occurrences of `second` that follow one of `first`, at most `reach` words on. */
function following(first: readonly number[], second: readonly number[], reach: number): number[] {
  const found: number[] = [];
  for (let a = 0, b = 0; a < first.length && b < second.length;) {
    const distance = (second[b] as number) - (first[a] as number);
    if (distance > reach) a++;
    else if (distance <= 0) b++;
    else found.push(second[b++] as number);
  }
  return found;
}

/** The places of the words that name a topic. Stop words count only in a query that has nothing else. */
function topicalPlaces(words: readonly string[], hasIdentifier: boolean): number[] {
  const isHalfOfPair = (at: number): boolean =>
    [at - 1, at + 1].some((next) => {
      const [word = "", pair = ""] = [words[at], words[next]];
      return pair.length > word.length && pair.includes(word) && isLoneCharacter(word);
    });
  const whole = [...words.keys()].filter((at) => !isHalfOfPair(at));
  const topical = whole.filter((at) => !STOP_WORDS.has(words[at] as string));
  return topical.length > 0 || hasIdentifier ? topical : whole;
}

function countNotes({ owners, starts, counts }: FullText, occurrences: readonly number[]): number {
  let count = 0;
  for (let at = 0, end = 0; at < occurrences.length; at++) {
    if ((occurrences[at] as number) < end) continue;
    const note = owners[Math.floor((occurrences[at] as number) / ROW)] as number;
    end = ((starts[note] as number) + (counts[note] as number)) * ROW;
    count++;
  }
  return count;
}

/** BM25's weight for a word that so many notes have, flattened so that one odd word does not decide. */
export const rarity = ({ starts }: FullText, notes: number): number =>
  Math.log(1 + (starts.length - notes + 0.5) / (notes + 0.5)) ** 0.8;

function weighed(text: FullText, term: Omit<QueryTerm, "notes" | "weight">, share: number): QueryTerm {
  const notes = countNotes(text, term.occurrences);
  // Of two words that are equally rare, the one that notes repeat is the more likely to be their subject.
  const repetition = notes > 0 ? Math.min(term.occurrences.length / notes, 8) ** 0.3 : 1;
  return { ...term, notes, weight: share * rarity(text, notes) * repetition };
}

/** The terms for an identifier as a whole and for its definitions. They count once in each row that has them. */
function identifierTerms(text: FullText, identifier: string, stems: string[], share: number): QueryTerm[] {
  const term = (kind: QueryTerm["kind"], run: string[]): QueryTerm =>
    weighed(
      text,
      { kind, stems, identifier, occurrences: text.rowsWith([run]).map((row) => row * ROW) },
      share,
    );
  const definition = term("definition", [facet("defines", identifier)]);
  // An identifier of one part, such as E0133, is among the words already.
  return stems.length > 1 ? [term("identifier", identifier.split(" ")), definition] : [definition];
}

export interface TermOptions {
  /** More words that name no topic. Any form of them is left out. */
  readonly ignored?: string;
  /** Whether a word that no note has stands for those that start with it: `auth` for `authentication`. */
  readonly completes?: boolean;
}

export function queryTermsOf(
  text: FullText,
  query: string,
  { ignored = "", completes }: TermOptions = {},
): QueryTerm[] {
  const identifiers = [...new Set(identifiersIn(query))].slice(0, MOST_IDENTIFIERS);
  const words = [withoutShortParts(query, identifiers), identifierParts(query)].flatMap((part) =>
    searchWords(part).slice(0, MOST_WORDS),
  );
  const [allStems = [], ignoredStems, ...identifierStems] = text.stemsOf([
    words.join(" "),
    ignored,
    ...identifiers,
  ]);
  const isIgnored = new Set(ignoredStems);
  const sequence = topicalPlaces(words, identifiers.length > 0)
    .map((place) => ({ place, stem: allStems[place] ?? "" }))
    .filter(({ stem }) => !isIgnored.has(stem));
  let stems = [...new Set(sequence.map(({ stem }) => stem))];
  if (stems.length > MOST_STEMS) {
    const frequency = new Map(stems.map((stem) => [stem, text.frequency(stem) || Number.MAX_SAFE_INTEGER]));
    stems = stems.sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0)).slice(0, MOST_STEMS);
  }
  const terms = new Map<string, QueryTerm>();
  for (const stem of stems) {
    let occurrences = text.occurrences(stem);
    // Only a word that is its own stem is completed, or "apples" would find "apply" through "appl".
    if (occurrences.length === 0 && completes && words.includes(stem) && /^\p{L}{3,}$/u.test(stem))
      occurrences = text.completions(stem);
    const repeats = sequence.filter((word) => word.stem === stem).length;
    terms.set(stem, weighed(text, { kind: "word", stems: [stem], occurrences }, Math.sqrt(repeats)));
  }
  sequence.forEach(({ place, stem }, at) => {
    const before = sequence[at - 1];
    const [first, second] = [terms.get(before?.stem ?? ""), terms.get(stem)];
    if (!before || !first || !second || first === second) return;
    const reach = Math.min(place - before.place, 3) + SLACK;
    const occurrences = following(first.occurrences, second.occurrences, reach);
    const pair = weighed(text, { kind: "pair", stems: [before.stem, stem], occurrences }, PAIR);
    terms.set(pair.stems.join(" "), pair);
  });
  // In a short query an identifier is what is asked about. In a long text it is one thing among many.
  const share = Math.min(1, 4 / stems.length);
  return [
    ...terms.values(),
    ...identifiers.flatMap((one, at) => identifierTerms(text, one, identifierStems[at] ?? [], share)),
  ];
}

/** Whether a term counts as one of the query's words. */
export const isWord = ({ kind }: QueryTerm): boolean => kind === "word" || kind === "identifier";
