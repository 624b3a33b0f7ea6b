import { idOf, type Note, titleOf } from "../../notes/note.ts";
import type { SearchAnswer } from "../../reports/search.ts";
import { isInSchema, isKnownKey, isPathFilter, passes, passesByPath } from "../../scripture/query/filters.ts";
import { parseQuery, type Query } from "../../scripture/query/parse.ts";
import { wordsOf } from "../../scripture/query/words.ts";
import { canonical, fold } from "../../scripture/schema.ts";
import { compare } from "../../scripture/scripture.ts";
import type { NoteIndex } from "../index.ts";
import { cluesOf, isWord } from "./clues.ts";
import { withFullText } from "./full-text.ts";
import { KEYWORDS, rank } from "./rank.ts";
import { type Context, resultsOf } from "./results.ts";
import { type NumberedNotes, numberedNotesOf } from "./numbered-notes.ts";

export const DEFAULT_LIMIT = 10;

const isKey = ({ config }: NoteIndex, numbered: NumberedNotes, key: string): boolean =>
  isKnownKey(config, key) || numbered.withFacet("key", key).size > 0;

/** The notes whose id is the text, and then those whose title or alias is. */
function named({ numbered, ranking }: Context, text: string): { byId: number[]; byTitle: number[] } {
  const name = fold(text)
    .replace(/^\[\[(.*)\]\]$|^"(.*)"$/, "$1$2")
    .replace(/\.md$/, "");
  const numbers = wordsOf(name).length > 0 ? [...numbered.withFacet("name", name)] : [];
  numbers.sort((a, b) => (ranking.scores[b] ?? 0) - (ranking.scores[a] ?? 0) || a - b);
  const byId = numbers.filter((at) => fold(idOf(numbered.pathOf(at))) === name);
  const hasTitle = (at: number): number => Number(fold(titleOf(numbered.notes([at])[0] as Note)) === name);
  return { byId, byTitle: numbers.slice(0, 50).sort((a, b) => hasTitle(b) - hasTitle(a)) };
}

/** The ways in which a note may spell a type. */
function namesOf({ config: { schema } }: NoteIndex, type: string): string[] {
  const name = canonical(schema, type) ?? type;
  return [name, ...(schema[name]?.aka ?? [])];
}

const union = (sets: readonly Set<number>[]): Set<number> => new Set(sets.flatMap((set) => [...set]));

/** A test that needs no facts. It lets through some notes that the filters will refuse, but never the reverse. */
function sieve(
  { index, numbered }: Context,
  { phrases, excluded, filters }: Query,
): (note: number) => boolean {
  const required = phrases.map(numbered.withWords);
  const barred = excluded.map(numbered.withWords);
  for (const { key, values } of filters.filter((filter) => !filter.negated && !isPathFilter(filter))) {
    const holders =
      key === "tag"
        ? values.map((tag) => numbered.withFacet("tag", tag.replace(/\/.*/, "")))
        : [key, ...(isInSchema(index.config, key) ? ["type"] : [])].map((name) =>
            numbered.withFacet("key", name),
          );
    if (holders.length > 0) required.push(union(holders));
    const types = key === "type" ? values.flatMap((type) => namesOf(index, type)).map(wordsOf) : [];
    if (types.length > 0 && types.every((words) => words.length > 0))
      required.push(union(types.map(numbered.withWords)));
  }
  const byPath = filters.filter(isPathFilter);
  return (note) =>
    required.every((notes) => notes.has(note)) &&
    !barred.some((notes) => notes.has(note)) &&
    byPath.every((filter) => passesByPath(filter, numbered.pathOf(note), index.place.prefix));
}

const inOrderOfPath = ({ pathOf }: NumberedNotes, numbers: readonly number[]): number[] =>
  numbers
    .map((number) => ({ number, path: pathOf(number) }))
    .sort((a, b) => compare(a.path, b.path))
    .map(({ number }) => number);

/** The first `count` notes that match, each after those of its successors that match too. */
function choose(context: Context, query: Query, count: number): number[] {
  const { numbered, ranking } = context;
  const { byId, byTitle } = named(context, query.text);
  const mayPass = sieve(context, query);
  const matching = new Set(
    /\S/.test(query.text)
      ? [...byId, ...byTitle, ...ranking.notes].filter(mayPass)
      : inOrderOfPath(numbered, [...context.text.starts.keys()].filter(mayPass)),
  );
  const candidates = [...matching];
  const filters = query.filters.filter((filter) => !isPathFilter(filter));
  const [seen, chosen] = [new Set<number>(), new Set<number>()];

  for (let done = 0, size = count; done < candidates.length && chosen.size < count; size *= 4) {
    const batch = candidates.slice(done, (done += size));
    const scripture = numbered.scriptureOf(numbered.notes(batch));
    const offer = (at: number): void => {
      if (chosen.size >= count || seen.has(at)) return;
      seen.add(at);
      const [note] = numbered.notes([at]) as [Note];
      if (!byId.includes(at)) numbered.successors(scripture, note).forEach(offer);
      if (matching.has(at) && filters.every((filter) => passes(filter, scripture, note))) chosen.add(at);
    };
    batch.forEach(offer);
  }
  return [...chosen];
}

const isQuestion = ({ text, phrases }: Query): boolean =>
  wordsOf(text).length - phrases.flat().length > KEYWORDS;

/** Searches the notes as the index last saw them. With no words, it lists the notes that the operators allow. */
export async function search(
  index: NoteIndex,
  input: string,
  { limit = DEFAULT_LIMIT } = {},
): Promise<SearchAnswer> {
  const { results, more, mistyped } = await withFullText(index, (text) => {
    const numbered = numberedNotesOf(index, text);
    const query = parseQuery(input, (key) => isKey(index, numbered, key));
    const context = {
      index,
      text,
      numbered,
      ranking: rank(text, cluesOf(text, query.text, { completes: true })),
    };
    const words = context.ranking.clues.filter(isWord);
    let chosen = choose(context, query, limit + 1);
    // A question may quote what no note says, such as an error message.
    if (chosen.length === 0 && query.phrases.length > 0 && isQuestion(query))
      chosen = choose(context, { ...query, phrases: [] }, limit + 1);
    const isName = words.length <= KEYWORDS || !/\s/.test(query.text) || chosen.length === 0;
    return {
      results: resultsOf(context, chosen.slice(0, limit), new Set(text.rowsWith(query.phrases))),
      more: chosen.length > limit,
      mistyped: isName && words.some(({ notes }) => notes === 0) && query.text,
    };
  });
  const suggestions = mistyped
    ? (await import("./suggestions.ts")).suggestionsFor(index.notes(), mistyped)
    : [];
  return { results, more, suggestions };
}
