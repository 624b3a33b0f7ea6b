import { idOf, type Note, titleOf } from "../../notes/note.ts";
import type { SearchAnswer } from "../../reports/search.ts";
import {
  type ComputedState,
  type HasState,
  isInSchema,
  isKnownKey,
  isPathFilter,
  passes,
  passesByPath,
  statesIn,
} from "../../scripture/query/filters.ts";
import { keyHints, valueHints } from "../../scripture/query/hints.ts";
import { asksForHistory, parseQuery, type Query } from "../../scripture/query/parse.ts";
import { searchWords } from "../../scripture/query/words.ts";
import { canonical, fold } from "../../scripture/schema.ts";
import { ignoringCode } from "../../scripture/scripture.ts";
import type { NoteIndex } from "../index.ts";
import { withFullText } from "./full-text.ts";
import { presentFirst, take } from "./present-first.ts";
import { isWord, queryTermsOf } from "./query-terms.ts";
import { KEYWORDS, rank } from "./rank.ts";
import { type SearchContext, resultsOf, withTrust } from "./results.ts";
import { type NumberedNotes, numberedNotesOf } from "./numbered-notes.ts";
import { sortBy } from "../../notes/group.ts";
import { suggestionsFor } from "./suggestions.ts";

export const DEFAULT_LIMIT = 10;

const isKey = ({ config }: NoteIndex, numbered: NumberedNotes, key: string): boolean =>
  isKnownKey(config, key) || numbered.withFacet("key", key).size > 0;

/** The notes whose id is the text, and then those whose title or alias is, or that define it as an identifier. */
function notesNamed(
  { numbered, ranking }: SearchContext,
  text: string,
): { byId: number[]; byName: number[] } {
  const name = fold(text)
    .replace(/^\[\[(.*)\]\]$|^"(.*)"$/, "$1$2")
    .replace(/\.md$/, "");
  const numbers = searchWords(name).length > 0 ? [...numbered.withFacet("name", name)] : [];
  numbers.sort((a, b) => (ranking.scores[b] ?? 0) - (ranking.scores[a] ?? 0) || a - b);
  const byId = numbers.filter((at) => fold(idOf(numbered.pathOf(at))) === name);
  const hasTitle = (at: number): number => Number(fold(titleOf(numbered.notes([at])[0] as Note)) === name);
  const defining = numbered.withFacet("defines", name);
  const titled = numbers.slice(0, 50).sort((a, b) => hasTitle(b) - hasTitle(a));
  return { byId, byName: [...titled, ...ranking.notes.filter((at) => defining.has(at))] };
}

const union = (sets: readonly Set<number>[]): Set<number> => new Set(sets.flatMap((set) => [...set]));

/** A quick test from the index alone. It passes every note that the filters will pass, and some that they will not. */
function prefilter(
  { index, numbered }: SearchContext,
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
    const types = key === "type" ? values.map((type) => canonical(index.config.schema, type) ?? type) : [];
    // A type outside the schema may be one word of a longer value, or one of a list, so it is looked up by its words.
    if (types.length > 0 && types.every((type) => searchWords(type).length > 0))
      required.push(union([numbered.ofTypes(types), ...types.map(searchWords).map(numbered.withWords)]));
  }
  const byPath = filters.filter(isPathFilter);
  return (note) =>
    required.every((notes) => notes.has(note)) &&
    !barred.some((notes) => notes.has(note)) &&
    byPath.every((filter) => passesByPath(filter, numbered.pathOf(note), index.place.prefix));
}

/** The first `count` notes that match, each after those of its successors that match too. */
function choose(context: SearchContext, query: Query, count: number, hasState: HasState): number[] {
  const { numbered, ranking } = context;
  const { byId, byName } = notesNamed(context, query.text);
  const mayPass = prefilter(context, query);
  const isRanked = /\S/.test(query.text);
  const matching = new Set(
    isRanked
      ? [...byId, ...byName, ...ranking.notes].filter(mayPass)
      : sortBy([...context.text.starts.keys()].filter(mayPass), numbered.pathOf),
  );
  function* inOrder(): Generator<number> {
    if (!isRanked || asksForHistory(query)) return yield* matching;
    yield* byId.filter((at) => matching.has(at));
    yield* presentFirst(context, [...matching], count);
  }
  const candidates = inOrder();
  const filters = query.filters.filter((filter) => !isPathFilter(filter));
  const [seen, chosen] = [new Set<number>(), new Set<number>()];

  for (let size = count; chosen.size < count; size *= 4) {
    const batch = take(candidates, size);
    if (batch.length === 0) break;
    // Fetched together, which is quicker than one by one.
    numbered.notes(batch);
    const offer = (at: number): void => {
      if (chosen.size >= count || seen.has(at)) return;
      seen.add(at);
      const [note] = numbered.notes([at]) as [Note];
      if (!byId.includes(at)) numbered.successors(note).forEach(offer);
      if (matching.has(at) && filters.every((filter) => passes(filter, numbered.scripture(), note, hasState)))
        chosen.add(at);
    };
    batch.forEach(offer);
  }
  return [...chosen];
}

const QUESTION = /[?？]\s*$|^\s*(?:how|what|when|where|which|who|why)\b/i;

const isSentence = ({ text, phrases }: Query): boolean =>
  searchWords(text).length - phrases.flat().length > KEYWORDS;

/** Reads only what these states need: git is asked about the code and its history for few of them. */
async function loadStates(index: NoteIndex, states: readonly ComputedState[]): Promise<HasState> {
  if (states.length === 0) return () => false;
  const { workspaceOver } = await import("../workspace.ts");
  const { computedStates } = await import("../../scripture/query/states.ts");
  const workspace = workspaceOver(index);
  const asksFor = (...some: ComputedState[]): boolean => states.some((state) => some.includes(state));
  const [scripture, drifts, plan] = await Promise.all([
    asksFor("stale", "met", "due")
      ? workspace.scripture({ typedOnly: true })
      : workspace.scripture({ typedOnly: true, noCode: true }).then(ignoringCode),
    asksFor("stale", "fresh") ? workspace.drifts() : {},
    asksFor("ready", "blocked")
      ? (await import("../../workspace/lines/plan.ts")).planAcrossLines(
          workspace,
          workspace.scripture({ typedOnly: true, noCode: true }),
        )
      : undefined,
  ]);
  return computedStates({ scripture, plan, drifts, now: workspace.now() });
}

/** Searches the notes as the index last saw them. With no words, it lists the notes that the operators allow. */
export async function search(
  index: NoteIndex,
  input: string,
  { limit = DEFAULT_LIMIT } = {},
): Promise<SearchAnswer> {
  const { config } = index;
  const states = statesIn(
    config,
    parseQuery(input, (key) => isKnownKey(config, key)),
  );
  const hasState = await loadStates(index, states);
  const { results, more, hints, mistyped } = withFullText(index, (text) => {
    const numbered = numberedNotesOf(index, text);
    const query = parseQuery(input, (key) => isKey(index, numbered, key));
    const context = {
      index,
      text,
      numbered,
      ranking: rank(text, queryTermsOf(text, query.text, { completes: true }), QUESTION.test(query.text)),
    };
    const words = context.ranking.terms.filter(isWord);
    let chosen = choose(context, query, limit + 1, hasState);
    // A question may quote what no note says, such as an error message.
    if (chosen.length === 0 && query.phrases.length > 0 && isSentence(query))
      chosen = choose(context, { ...query, phrases: [] }, limit + 1, hasState);
    const isName = words.length <= KEYWORDS || !/\s/.test(query.text) || chosen.length === 0;
    const hints = [
      ...keyHints(config, query, () => text.propertyKeys()),
      ...(chosen.length === 0 ? valueHints(config, query) : []),
    ];
    return {
      hints,
      results: resultsOf(context, chosen.slice(0, limit), new Set(text.rowsWith(query.phrases))).map(
        (result) => ({
          ...result,
          status: states.find((state) => hasState(result.path, state)) ?? result.status,
        }),
      ),
      more: chosen.length > limit,
      mistyped: hints.length === 0 && isName && words.some(({ notes }) => notes === 0) && query.text,
    };
  });
  const suggestions = mistyped ? suggestionsFor(index.notes(), mistyped) : [];
  return {
    results: await withTrust(index, results),
    more,
    suggestions,
    hints: hints.length > 0 ? hints : undefined,
  };
}
