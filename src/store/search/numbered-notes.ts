import type { Note } from "../../notes/note.ts";
import { once } from "../../notes/remember.ts";
import { isHistory, RECORD_TYPES } from "../../scripture/history.ts";
import { canonical } from "../../scripture/schema.ts";
import { supersededBy } from "../../scripture/standing.ts";
import { typedNote, type TypedScripture } from "../../scripture/scripture.ts";
import { workingScripture } from "../../workspace/workspace.ts";
import type { NoteIndex } from "../index.ts";
import type { FullText } from "./full-text.ts";
import { facet } from "../../scripture/query/words.ts";

/** The notes by their numbers in the full text. Facts are loaded only for those that are asked for. */
export interface NumberedNotes {
  readonly pathOf: (number: number) => string;
  readonly notes: (numbers: readonly number[]) => Note[];
  readonly withWords: (words: readonly string[]) => Set<number>;
  readonly withFacet: (...args: Parameters<typeof facet>) => Set<number>;
  /** The notes of these types, however they spell them. */
  readonly ofTypes: (types: readonly string[]) => Set<number>;
  readonly historyAmong: (numbers: readonly number[]) => Set<number>;
  /** Every typed note, since a note's standing depends on others. */
  readonly scripture: () => TypedScripture;
  /** The notes that took a decision's place. */
  readonly successors: (note: Note) => number[];
}

export function numberedNotesOf(index: NoteIndex, text: FullText): NumberedNotes {
  const { config, place } = index;
  const pathOf: NumberedNotes["pathOf"] = (number) => text.entry(number).path;
  const notes: NumberedNotes["notes"] = (numbers) => index.notesOf(numbers.map(text.entry));
  const withAny = (runs: readonly (readonly string[])[]): Set<number> =>
    new Set(text.rowsWith(runs).map((row) => text.owners[row] as number));
  const keys = ["supersedes", ...(config.schema.decision?.properties.supersedes?.aka ?? [])];
  const superseding = once(() => [...withAny(keys.map((key) => [facet("key", key)]))]);

  const scripture = once(() => workingScripture(place, config, index, true));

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
    return new Set([
      ...numbers.filter(isRecord),
      ...others.filter((_, at) => isHistory(scripture(), loaded[at] as Note)),
    ]);
  }

  return {
    ofTypes,
    historyAmong,
    pathOf,
    notes,
    scripture,
    withWords: (words) => withAny([words]),
    withFacet: (kind, name) => withAny([[facet(kind, name)]]),
    successors(note) {
      const typed = typedNote(config, note);
      const later = typed?.type === "decision" ? supersededBy(scripture(), typed) : [];
      return later.flatMap((next) => superseding().find((number) => pathOf(number) === next.path) ?? []);
    },
  };
}
