import { idOf, type Note } from "../../notes/note.ts";
import { once } from "../../notes/remember.ts";
import { isHistory, RECORD_TYPES } from "../../scripture/history.ts";
import { canonical } from "../../scripture/schema.ts";
import { supersededBy } from "../../scripture/standing.ts";
import { buildScripture, type Scripture, typedNote } from "../../scripture/scripture.ts";
import type { NoteIndex } from "../index.ts";
import type { FullText } from "./full-text.ts";
import { facet, searchWords } from "../../scripture/query/words.ts";

/** The notes by their numbers in the full text. Facts are loaded only for those that are asked for. */
export interface NumberedNotes {
  readonly pathOf: (number: number) => string;
  readonly notes: (numbers: readonly number[]) => Note[];
  readonly withWords: (words: readonly string[]) => Set<number>;
  readonly withFacet: (...args: Parameters<typeof facet>) => Set<number>;
  /** The notes of these types, however they spell them. */
  readonly ofTypes: (types: readonly string[]) => Set<number>;
  readonly historyAmong: (numbers: readonly number[]) => Set<number>;
  /** A scripture that holds these notes, and enough others to tell which decisions are superseded. */
  readonly scriptureOf: (notes: readonly Note[]) => Scripture;
  /** The notes that took a decision's place. */
  readonly successors: (scripture: Scripture, note: Note) => number[];
}

export function numberedNotesOf(index: NoteIndex, text: FullText): NumberedNotes {
  const { config, place } = index;
  const pathOf: NumberedNotes["pathOf"] = (number) => text.entry(number).path;
  const notes: NumberedNotes["notes"] = (numbers) => index.notesOf(numbers.map(text.entry));
  const withAny = (runs: readonly (readonly string[])[]): Set<number> =>
    new Set(text.rowsWith(runs).map((row) => text.owners[row] as number));
  const keys = ["supersedes", ...(config.schema.decision?.properties.supersedes?.aka ?? [])];
  const superseding = once(() => [...withAny(keys.map((key) => [facet("key", key)]))]);

  /** The notes that may supersede one of these. For a few notes, it is quicker to load only those that name one. */
  function possibleSuccessors(some: readonly Note[]): number[] {
    const ids = some
      .filter((note) => typedNote(config, note)?.type === "decision")
      .map(({ path }) => searchWords(idOf(path)));
    if (ids.length === 0) return [];
    if (ids.length > 50 || ids.some((words) => words.length === 0)) return superseding();
    const naming = withAny(ids);
    return superseding().filter((number) => naming.has(number));
  }

  function scriptureOf(some: readonly Note[]): Scripture {
    const all = [
      ...new Map([...some, ...notes(possibleSuccessors(some))].map((note) => [note.path, note])).values(),
    ];
    if (all.length > some.length) return scriptureOf(all);
    const files = all.map(({ path }) => path);
    return buildScripture({
      config,
      files,
      notes: all,
      prefix: place.prefix,
      text: () => "",
      exists: () => undefined,
    });
  }

  function ofTypes(types: readonly string[]): Set<number> {
    const names = types.map((type) => canonical(config.schema, type) ?? type);
    const spellings = names.flatMap((name) => [name, ...(config.schema[name]?.aka ?? [])]);
    return withAny(spellings.map((spelling) => [facet("type", spelling)]));
  }

  // Hundreds of journals may match a query. The index knows their type, so their facts need not be loaded.
  const records = once(() => ofTypes(RECORD_TYPES));
  const declaringHistory = once(() => withAny([[facet("key", "history")]]));

  function historyAmong(numbers: readonly number[]): Set<number> {
    const isRecord = (number: number): boolean => records().has(number) && !declaringHistory().has(number);
    const others = numbers.filter((number) => !isRecord(number));
    const loaded = notes(others);
    const scripture = scriptureOf(loaded);
    return new Set([
      ...numbers.filter(isRecord),
      ...others.filter((_, at) => isHistory(scripture, loaded[at] as Note)),
    ]);
  }

  return {
    ofTypes,
    historyAmong,
    pathOf,
    notes,
    scriptureOf,
    withWords: (words) => withAny([words]),
    withFacet: (kind, name) => withAny([[facet(kind, name)]]),
    successors(scripture, { path }) {
      const note = scripture.typedAt(path);
      const later = note?.type === "decision" ? supersededBy(scripture, note) : [];
      return later.flatMap((next) => superseding().find((number) => pathOf(number) === next.path) ?? []);
    },
  };
}
