import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Failure, messageOf, Refusal } from "../errors.ts";
import { LIMITS } from "../notes/limits.ts";
import { isDocument, isHidden, isImportable } from "../notes/note.ts";
import { maskAdded } from "../notes/secrets.ts";
import { isFile, readIfPresent, realPath, writeAtomically } from "../system/disk.ts";
import { leadsOut, type Place, rootOf, slashed } from "../workspace/place.ts";
import { insideVault, withVaultLock } from "../workspace/vault-files.ts";
import { matchSorted } from "../scripture/globs.ts";
import { type CodeTree, compare } from "../scripture/scripture.ts";
import { type Plan, readPlan } from "./plan.ts";
import { PLAN_OPENING } from "./plan-text.ts";
import type { Provisional } from "./provisional.ts";

// How `import` touches the file system. A source's path is from the repository's root.

export interface Skipped {
  readonly source: string;
  readonly reason: string;
  /** It is a document, and its text is not in the vault. */
  readonly failed?: boolean;
}

const NOT_PROSE = /(?:^|\/)(?:requirements[\w.-]*|constraints|CMakeLists|robots|LICENSE[\w-]*)\.txt$/i;

/** Whether a link to this path will lead somewhere in every clone: git must not ignore the file. */
export const isLinkable = (place: Place, tree: CodeTree | undefined, path: string): boolean =>
  tree && !leadsOut(path)
    ? tree.blob(path) !== undefined || matchSorted(tree.paths(), [path]).length > 0 || path === ""
    : existsSync(join(rootOf(place), path));

/** A path as it was typed, from the repository's root. */
export const sourcePath = (place: Place, typed: string): string =>
  slashed(relative(rootOf(place), realPath(resolve(typed)))) || ".";

/** Hidden folders in which another tool keeps its tasks. */
const TOOL_FOLDER = /^\.(?:beads|taskmaster)$/;
/** Any other JSON that lies in a folder is not taken for tasks. */
const TOOL_FILE = /(?:^|\/)(?:\.beads\/(?:issues|beads)\.jsonl|tasks\/tasks\.json)$/;
const MOST_DATA_BYTES = 64 * 1024 * 1024;

/** The documents at these paths. In a folder, what is hidden or what git ignores is passed over. */
export function findSources(
  place: Place,
  tree: CodeTree | undefined,
  typed: readonly string[],
): { sources: string[]; skipped: Skipped[] } {
  const sourceAt = (file: string): string => slashed(relative(rootOf(place), file));
  const sources = new Set<string>();
  const skipped: Skipped[] = [];
  const skip = (file: string, reason: string, failed?: boolean) =>
    void skipped.push({ source: sourceAt(file), reason, failed });

  function walk(folder: string, ignored: boolean): void {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const file = join(folder, entry.name);
      if ((isHidden(entry.name) && !TOOL_FOLDER.test(entry.name)) || file === place.vault) continue;
      if (entry.isSymbolicLink()) skip(file, "a symbolic link: name it to import it");
      else if (!ignored && !isLinkable(place, tree, sourceAt(file)))
        skip(file, "git ignores it: name it to import it");
      else if (entry.isDirectory()) walk(file, ignored);
      else if (
        entry.isFile() &&
        (TOOL_FILE.test(slashed(file)) || (isDocument(file) && !NOT_PROSE.test(slashed(file))))
      )
        sources.add(sourceAt(file));
      else skip(file, "not a document");
    }
  }

  for (const path of typed) {
    const file = realPath(resolve(path));
    const kind = statSync(file, { throwIfNoEntry: false });
    if (!kind) throw new Failure(`${path} does not exist. Name the files or folders to import.`);
    if (kind.isDirectory()) walk(file, !isLinkable(place, tree, sourceAt(file)));
    else if (kind.isFile() && isImportable(slashed(file)) && !file.endsWith(".yml"))
      sources.add(sourceAt(file));
    else
      skip(
        file,
        "not a document: expected .md, .markdown, .mdx, .txt, .rst or .adoc, or the .jsonl or tasks.json of another tool",
        true,
      );
  }
  return { sources: [...sources].sort(compare), skipped };
}

export function readSource(place: Place, source: string): { text: string } | { reason: string } {
  const file = join(rootOf(place), source);
  try {
    const limit = isDocument(source) ? LIMITS.noteLength : MOST_DATA_BYTES;
    if (statSync(file).size > limit) return { reason: `over ${limit} bytes: split it` };
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    if (!text.includes("\0")) return { text };
  } catch (error) {
    if (!(error instanceof TypeError)) return { reason: messageOf(error) };
  }
  return { reason: "not UTF-8 text: save it as UTF-8" };
}

/** Whether this is a file of its own, and no link to one elsewhere that copying would bring into the vault. */
export function isPlainFile(place: Place, path: string): boolean {
  const file = join(rootOf(place), path);
  return realPath(file) === file && isFile(file);
}

/** New files of the vault, from a text or as a copy of a source. They are not synced to disk, since the sources remain. */
export const addFiles = (
  place: Place,
  files: readonly ({ path: string } & ({ text: string } | { source: string }))[],
): Promise<void> =>
  withVaultLock(place, () => {
    for (const file of files) {
      const target = insideVault(place, file.path);
      if (existsSync(target))
        throw new Refusal(
          `${file.path} appeared during the import. Run it again: it carries on where it stopped.`,
        );
      const bytes = "text" in file ? Buffer.from(file.text) : readFileSync(join(rootOf(place), file.source));
      // Latin-1 gives every byte back as it was, whatever an attachment's encoding.
      writeAtomically(
        target,
        bytes.includes(0) ? bytes : Buffer.from(maskAdded("", bytes.toString("latin1")), "latin1"),
      );
    }
  });

/** Deletes each note, or puts back the outline whose place it took. */
export const removeNotes = (place: Place, notes: readonly Provisional[]): Promise<void> =>
  withVaultLock(place, () => {
    for (const { path, old, blank } of notes) {
      const file = insideVault(place, path);
      if (readIfPresent(file) !== old) throw new Refusal(`${path} changed during the import. Run it again.`);
      if (blank === undefined) rmSync(file);
      else writeAtomically(file, blank);
    }
  });

/** A plan, with its paths made absolute. */
export function readPlanFile(place: Place, file: string): Plan {
  const text = readIfPresent(file);
  if (text === undefined)
    throw new Failure(`${file} does not exist. Write it first: nw-kb import PATH --plan ${file} --dry-run`);
  const plan = readPlan(text, file);
  if (plan.paths.length === 0) throw new Failure(`${file} has no \`paths\`, so it is no plan of an import.`);
  return { ...plan, paths: plan.paths.map((path) => resolve(rootOf(place), path)) };
}

/** It takes the place only of an earlier plan. */
export function writePlanFile(file: string, text: string): void {
  const old = readIfPresent(file);
  if (old?.trim() && !old.trimStart().startsWith(PLAN_OPENING))
    throw new Refusal(`${file} exists, and is no plan of an import. Name another file.`);
  writeAtomically(resolve(file), text);
}
