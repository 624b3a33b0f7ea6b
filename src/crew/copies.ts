// A note as the crew's other worktrees hold it, committed or not.
import { join, posix } from "node:path";
import { groupBy } from "../notes/group.ts";
import { isMarkdown, NO_FACTS } from "../notes/note.ts";
import { readProperties } from "../notes/frontmatter.ts";
import { namesIn, readIfPresent } from "../system/disk.ts";
import type { Config } from "../scripture/config/config.ts";
import { statusOf } from "../scripture/properties.ts";
import { type Scripture, typedNote, type TypedNote, withNotes } from "../scripture/scripture.ts";
import { statOf } from "../store/stamp.ts";

export interface Copy {
  readonly vault: string;
  readonly note: TypedNote;
}

/** A note with its properties alone, which needs no Markdown parser. */
export function headOf(config: Config, path: string, text: string): TypedNote | undefined {
  const { frontmatter, propertyLines, links, faults } = readProperties(text);
  return typedNote(config, { ...NO_FACTS, path, frontmatter, propertyLines, links, faults });
}

export const textIn = (vault: string, path: string): string | undefined =>
  statOf(join(vault, path))?.isFile() ? readIfPresent(join(vault, path)) : undefined;

/** The copies of these notes whose text differs from the one here. */
export function copiesOf(scripture: Scripture, vaults: readonly string[], paths: Iterable<string>): Copy[] {
  return [...new Set(paths)].flatMap((path) => {
    const own = scripture.text(path);
    return vaults.flatMap((vault) => {
      const text = textIn(vault, path);
      const note = text && text !== own ? headOf(scripture.config, path, text) : undefined;
      return note ? [{ vault, note }] : [];
    });
  });
}

export const folderOf = ({ config }: Scripture, type: string): string => config.schema[type]?.folder ?? "";

/** Where notes of a type are here, and where other worktrees may have more. */
export function pathsOf(scripture: Scripture, vaults: readonly string[], type: string): string[] {
  const folder = folderOf(scripture, type);
  const filed = vaults.flatMap((vault) => namesIn(join(vault, folder))).filter(isMarkdown);
  return [
    ...scripture.ofType(type).map(({ path }) => path),
    ...filed.map((name) => posix.join(folder, name)),
  ];
}

/** The questions here, then each that differs elsewhere or has not been merged into this worktree. */
export const questionsEverywhere = (
  scripture: Scripture,
  here: string,
  vaults: readonly string[],
): Copy[] => [
  ...scripture.ofType("question").map((note) => ({ vault: here, note })),
  ...copiesOf(scripture, vaults, pathsOf(scripture, vaults, "question")).filter(
    ({ note }) => note.type === "question",
  ),
];

/** The scripture with these notes in place of its own. */
export const withCopies = (scripture: Scripture, copies: readonly TypedNote[]): Scripture =>
  copies.length === 0
    ? scripture
    : withNotes(
        scripture,
        copies.map(({ note }) => note),
      );

/** With the questions of all worktrees. One that was answered in any of them is answered. */
export function withAllQuestions(scripture: Scripture, here: string, vaults: readonly string[]): Scripture {
  const copies = questionsEverywhere(scripture, here, vaults).map(({ note }) => note);
  const latest = [...groupBy(copies, ({ path }) => path).values()].flatMap(
    (same) => same.find((note) => statusOf(note) !== "open") ?? same.slice(0, 1),
  );
  return withCopies(
    scripture,
    latest.filter((note) => note !== scripture.typedAt(note.path)),
  );
}
