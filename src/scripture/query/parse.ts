import { searchWords } from "./words.ts";

/** `KEY:VALUE`, where the key is `tag`, `path`, `file` or a property. */
export interface Filter {
  readonly key: string;
  /** Any one will do. None: the note need only have the property. */
  readonly values: readonly string[];
  readonly negated: boolean;
}

export interface Query {
  /** What is ranked: the plain words and the phrases. */
  readonly text: string;
  /** Runs of words that a note must have, and must not have. */
  readonly phrases: readonly (readonly string[])[];
  readonly excluded: readonly (readonly string[])[];
  readonly filters: readonly Filter[];
  /** Parts that look like filters, but whose key is unknown. They are in `text` too. */
  readonly unknownKeys: readonly { readonly key: string; readonly value: string }[];
}

const QUOTED = '["“”„][^"“”„]*["“”]';
const IS_QUOTED = new RegExp(`^${QUOTED}$`);
const KEY = "[\\w\\x80-\\uffff][-.\\w\\x80-\\uffff]{0,60}";
/** Perhaps a minus; then `[key: value]`, or perhaps `key:` before a phrase, a wikilink or a word. */
const PART = new RegExp(
  `(-?)(?:\\[(${KEY}(?: ${KEY}){0,4}): ?([^[\\]]{0,200})\\]|(?:(${KEY}):(?![:/]{2}|:))?(${QUOTED}|\\[\\[[^[\\]]*\\]\\](?!\\S)|\\S*))`,
  "g",
);

/** Beyond this, a text is a document and not a query. */
const MOST_CHARACTERS = 20_000;

/** Never fails: whatever is no operator is text to search for. */
export function parseQuery(input: string, isKey: (key: string) => boolean): Query {
  const text: string[] = [];
  const phrases: string[][] = [];
  const excluded: string[][] = [];
  const filters: Filter[] = [];
  const unknownKeys: { key: string; value: string }[] = [];
  // AND and OR are words like any other, except between two filters.
  let [afterFilter, joiner] = [false, ""];
  for (const match of input.slice(0, MOST_CHARACTERS).matchAll(PART)) {
    const [whole, minus, bracketKey, bracketValue, plainKey, plainValue] = match;
    if (!whole) continue;
    const key = (bracketKey ?? plainKey)?.toLowerCase();
    const value = bracketValue ?? plainValue ?? "";
    const isQuoted = IS_QUOTED.test(value);
    // "status: it is late" is prose, and `--force`, `-m` or `-1` is no exclusion.
    const isProse = !value && /\S/.test(input.slice(match.index + whole.length));
    const negated = minus === "-" && !/^-(?:[-\d>]|[a-z]\W*$)/i.test(whole);
    if (key && !isProse && isKey(key)) {
      const values = isQuoted ? [value.slice(1, -1)] : value.startsWith("[[") ? [value] : value.split(",");
      const last = filters.at(-1);
      const isAlternative = joiner === "OR" && last?.key === key && !last.negated && !negated;
      const earlier = isAlternative ? (filters.pop()?.values ?? []) : [];
      if (isAlternative || joiner === "AND") text.pop();
      filters.push({
        key,
        values: [...earlier, ...values.map((one) => one.trim()).filter(Boolean)],
        negated,
      });
      [afterFilter, joiner] = [true, ""];
      continue;
    }
    if (key && value) unknownKeys.push({ key, value });
    [afterFilter, joiner] = [false, afterFilter ? whole : ""];
    const words = searchWords(whole);
    if (words.length > 0 && negated) excluded.push(words);
    else text.push(whole);
    if (words.length > 0 && !negated && isQuoted && !key) phrases.push(words);
  }
  return { text: text.join(" "), phrases, excluded, filters, unknownKeys };
}

const PAST_WORDS = new Set(
  `history historical historically handoff handoffs journal journals audit audits superseded rejected retired withdrawn
  archive archived old older earlier previous previously former formerly originally yesterday`.split(/\s+/),
);
const PAST_PHRASE = /last (?:night|week|month|year)|(?<!is |are |be |was |were )\bused to|\d{4}-\d\d/;

const speaksOfThePast = (text: string): boolean =>
  searchWords(text).some((word) => PAST_WORDS.has(word)) || PAST_PHRASE.test(text.toLowerCase());

/** Whether a query asks for history: by a word such as "previously", by a date, or by a filter such as `type:journal`. */
export const asksForHistory = ({ text, filters = [] }: Pick<Query, "text"> & Partial<Query>): boolean =>
  speaksOfThePast(text) ||
  filters.some(
    ({ key, values, negated }) => !negated && (key === "history" || speaksOfThePast(values.join(" "))),
  );
