import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { findRepo } from "../git/repo.ts";
import { isHidden, isNote } from "../notes/note.ts";
import { composedName, statOf, isFile } from "../system/disk.ts";
import { type Place, slashed } from "../workspace/place.ts";
import { stampOf, UNSETTLED } from "./stamp.ts";

/** What one folder holds. Its path is from the vault's root and ends with a slash; the root's is "". */
export interface Folder {
  readonly path: string;
  readonly stamp: number;
  /** Paths. */
  readonly folders: readonly string[];
  /** Names. */
  readonly notes: readonly string[];
  /** Names of files that are only link targets. */
  readonly others: readonly string[];
  readonly hasGitignore: boolean;
}

export interface Tree {
  readonly folders: readonly Folder[];
  /** Folders that git ignores, and the stamps of the files that said so. */
  readonly ignored: readonly string[];
  readonly rules: readonly number[];
}

function pathsIn({ folders }: Tree, kind: "notes" | "others"): string[] {
  const paths: string[] = [];
  for (const folder of folders) folder[kind].forEach((name) => paths.push(folder.path + name));
  return paths;
}

/** In an order that depends on their paths alone. */
export const notePaths = (tree: Tree): string[] => pathsIn(tree, "notes");

export const otherPaths = (tree: Tree): string[] => pathsIn(tree, "others");

/** A link is read only if it leads to a file that the vault shows anyway. Links to folders are not followed. */
function kindOfLink(vault: string, path: string): "note" | "other" | undefined {
  if (!isFile(join(vault, path))) return undefined;
  const target = slashed(relative(vault, realpathSync.native(join(vault, path))));
  return isNote(path) && !isHidden(target) ? "note" : "other";
}

function entriesOf(vault: string, path: string): Dirent[] {
  try {
    return readdirSync(join(vault, path), { withFileTypes: true });
  } catch (error) {
    if (path === "") throw error;
    return [];
  }
}

function readFolder(vault: string, path: string, stamp: number): Folder {
  const entries = entriesOf(vault, path);
  const found = { folder: [] as string[], note: [] as string[], other: [] as string[] };
  const folder = join(vault, path);
  const isRepository =
    path !== "" && entries.some(({ name }) => name === ".git") && findRepo(folder)?.root === resolve(folder);
  let hasLinks = false;
  for (const entry of isRepository ? [] : entries) {
    const name = composedName(folder, entry.name);
    const at = path + name;
    if (isHidden(name)) continue;
    if (entry.isFile()) found[isNote(at) ? "note" : "other"].push(name);
    else if (entry.isDirectory()) found.folder.push(`${at}/`);
    else if (entry.isSymbolicLink()) {
      // Where a link leads can change while its folder does not.
      hasLinks = true;
      const kind = kindOfLink(vault, at);
      if (kind) found[kind].push(name);
    }
  }
  return {
    path,
    stamp: hasLinks ? UNSETTLED : stamp,
    folders: found.folder,
    notes: found.note,
    others: found.other,
    hasGitignore: entries.some(({ name }) => name === ".gitignore"),
  };
}

function ruleStamps({ vault, repo }: Place, folders: readonly Folder[], now: number): number[] {
  const home = process.env.HOME ?? "";
  return [
    join(repo?.commonDir ?? "", "info/exclude"),
    join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git/ignore"),
    join(home, ".gitconfig"),
    ...folders.filter((folder) => folder.hasGitignore).map(({ path }) => join(vault, path, ".gitignore")),
  ].map((path) => (statOf(path) ? stampOf(path, now) : -1));
}

/** The vault's folders as they are now. Only those that changed are read, and `before` is returned if none did. */
export async function readTree(place: Place, before: Tree, now: number): Promise<Tree> {
  const known = new Map(before.folders.map((folder) => [folder.path, folder]));
  const asksGit = place.repo !== undefined && place.prefix === "";

  async function walk(trusted: Tree | undefined): Promise<Tree> {
    const ignored = new Set(trusted?.ignored);
    const folders: Folder[] = [];
    for (let level = [""]; level.length > 0;) {
      const read = level.map((path) => {
        const stamp = stampOf(`${place.vault}/${path}`, now);
        const old = known.get(path);
        return stamp !== UNSETTLED && old?.stamp === stamp ? old : readFolder(place.vault, path, stamp);
      });
      for (const folder of read) folders.push(folder);
      const below = read.flatMap((folder) => folder.folders).filter((path) => !ignored.has(path));
      const unjudged = asksGit ? below.filter((path) => !trusted || !known.has(path)) : [];
      if (unjudged.length > 0)
        for (const path of await (await import("../git/git.ts")).ignoredByGit(place.vault, unjudged))
          ignored.add(path);
      level = below.filter((path) => !ignored.has(path));
    }
    return { folders, ignored: [...ignored], rules: asksGit ? ruleStamps(place, folders, now) : [] };
  }

  const tree = await walk(before);
  if (before.folders.length === 0) return tree;
  if (tree.rules.includes(UNSETTLED) || tree.rules.join() !== before.rules.join()) return walk(undefined);
  const isSame =
    tree.ignored.length === before.ignored.length &&
    tree.folders.length === before.folders.length &&
    tree.folders.every((folder, at) => {
      const old = before.folders[at];
      return folder === old || JSON.stringify(folder) === JSON.stringify(old);
    });
  return isSame ? before : tree;
}
