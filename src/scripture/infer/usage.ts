import { groupBy } from "../../notes/group.ts";
import { holdsMap, textsOf } from "../../notes/note.ts";
import { readValue } from "../relations.ts";
import { fold } from "../schema.ts";
import type { Scripture, TypedNote } from "../scripture.ts";

/** How the notes of one type use one property. */
export interface PropertyUsage {
  readonly key: string;
  /** The notes in which it has a value. */
  readonly notes: number;
  readonly texts: readonly string[];
  readonly hasList: boolean;
  /** The notes in which it holds a map, which may be only prose with a colon in it. */
  readonly maps: number;
  /** The type of each note that it names: "" for one that has none. */
  readonly targets: readonly string[];
  /** Its links and id-like words that name nothing. */
  readonly dangling: number;
  readonly hasProse: boolean;
}

const WORD = /^(?!(?:none|all|tbd|todo|pending|unknown)$)\p{L}+$/iu;

/** Each distinct item with its count, the commonest first. The first spelling stands for the others. */
export const byFrequency = (items: readonly string[]): [item: string, count: number][] =>
  [...groupBy(items, fold).values()]
    .map((same): [string, number] => [same[0] ?? "", same.length])
    .sort(([, a], [, b]) => b - a);

export function usagesOf(scripture: Scripture, notes: readonly TypedNote[]): PropertyUsage[] {
  const settings = notes.flatMap((note) =>
    Object.entries(note.note.frontmatter).map(([key, value]) => ({ note, key: fold(key), value })),
  );
  return [...groupBy(settings, ({ key }) => key)].map(([key, all]) => {
    const read = (prose: boolean) =>
      all.flatMap(({ note, value }) =>
        textsOf(value).flatMap((text) => readValue(scripture, note, text, prose)),
      );
    const references = read(true);
    const dangling = references.filter(({ path }) => path === undefined).length;
    const maps = all.filter(({ value }) => holdsMap(value)).length;
    const found = references.filter(({ path }) => path !== undefined);
    // Where ids are plain words, a plain word that names nothing is a dangling id.
    const idsAreWords = found.filter(({ name }) => WORD.test(name)).length * 2 > found.length;
    const unknown = read(false).filter(
      ({ path, name }) => path === undefined && !(idsAreWords && WORD.test(name)),
    );
    return {
      key,
      notes: all.filter(({ value }) => textsOf(value).length > 0 || holdsMap(value)).length,
      texts: all.flatMap(({ value }) => textsOf(value)),
      hasList: all.some(({ value }) => textsOf(value).length > 1),
      maps,
      targets: references.flatMap(({ path }) =>
        path === undefined ? [] : (scripture.typedAt(path)?.type ?? ""),
      ),
      dangling,
      hasProse: maps > 0 || unknown.length > dangling,
    };
  });
}
