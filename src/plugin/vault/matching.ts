import { idOf, isMarkdown, type Note } from "../../notes/note.ts";
import { isHistory } from "../../scripture/history.ts";
import { isKnownKey, isPathFilter, passes, passesByPath } from "../../scripture/query/filters.ts";
import { keyHints, valueHints } from "../../scripture/query/hints.ts";
import { asksForHistory, parseQuery, type Query } from "../../scripture/query/parse.ts";
import { computedStates, type StateInputs } from "../../scripture/query/states.ts";
import { identifiersIn, searchWords } from "../../scripture/query/words.ts";
import { fold } from "../../scripture/schema.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import type { Pace } from "./pace.ts";

/** Reads a text as `nw-kb query` does. */
export function queryIn({ config, notes }: Scripture, text: string): Query {
  const isKey = (key: string): boolean =>
    isKnownKey(config, key) ||
    notes.some(({ frontmatter }) => Object.keys(frontmatter).some((typed) => fold(typed) === key));
  return parseQuery(text, isKey);
}

/** What `nw-kb query` would say of mistyped filters. */
export const hintsFor = ({ config, notes }: Scripture, query: Query): string[] => [
  ...keyHints(config, query, () => notes.flatMap(({ frontmatter }) => Object.keys(frontmatter).map(fold))),
  ...valueHints(config, query),
];

/** A test of whether a note passes all of a query's filters. */
export function filterTest(inputs: StateInputs, { filters }: Query): (note: Note) => boolean {
  const { scripture } = inputs;
  const hasState = computedStates(inputs);
  return (note) =>
    isMarkdown(note.path) &&
    filters.every((filter) =>
      isPathFilter(filter)
        ? passesByPath(filter, note.path, scripture.prefix)
        : passes(filter, scripture, note, hasState),
    );
}

const spaced = (words: readonly string[]): string => ` ${words.join(" ")} `;

/** A note is replaced when its text changes, so its words can be kept for as long as it lives. */
const knownWords = new WeakMap<Note, string>();

function wordsIn(scripture: Scripture, note: Note): string {
  const words =
    knownWords.get(note) ?? spaced(searchWords(`${idOf(note.path)} ${scripture.text(note.path)}`));
  knownWords.set(note, words);
  return words;
}

/** A test of whether a note holds a `-word` of the query. */
export const exclusionTest =
  (scripture: Scripture, { excluded }: Query) =>
  (note: Note): boolean =>
    excluded.some((words) => wordsIn(scripture, note).includes(spaced(words)));

/** The notes that pass a query's filters, and hold each of its words, identifiers and phrases. History comes last. */
export async function matching(
  inputs: StateInputs & { readonly scripture: Scripture },
  query: Query,
  pace: Pace,
): Promise<Note[]> {
  const { scripture } = inputs;
  const passesFilters = filterTest(inputs, query);
  const wanted = [
    ...searchWords(query.text).map((word) => ` ${word}`),
    ...identifiersIn(query.text).map((identifier) => spaced([identifier])),
    ...query.phrases.map(spaced),
  ];
  const isExcluded = exclusionTest(scripture, query);
  const found: Note[] = [];
  for (const note of scripture.notes) {
    await pace();
    const holds = (words: string): boolean => wordsIn(scripture, note).includes(words);
    if (passesFilters(note) && wanted.every(holds) && !isExcluded(note)) found.push(note);
  }
  if (!query.text.trim() || asksForHistory(query)) return found;
  return found.sort((a, b) => Number(isHistory(scripture, a)) - Number(isHistory(scripture, b)));
}
