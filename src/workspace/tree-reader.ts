import { posix } from "node:path";
import { keyBy } from "../notes/group.ts";
import { isHidden, isNote, type Note } from "../notes/note.ts";
import { once } from "../notes/remember.ts";
import type { Change } from "../rules/rule.ts";
import { type Config, CONFIG_FILE } from "../scripture/config/config.ts";
import { globMatcher, pathsUnder } from "../scripture/globs.ts";
import { buildScripture, type Scripture, type CodeTree } from "../scripture/scripture.ts";
import { existsIn } from "./absent-files.ts";
import { configFrom } from "./config.ts";
import { readFileNow, readFiles, type StoredFile } from "../git/filters.ts";
import type { BlobAt, NoteCache } from "./note-cache.ts";
import type { GitPlace } from "./place.ts";
import type { TreeDiff } from "../git/tree.ts";

/** Reads the vault as any tree holds it. */
export interface TreeReader {
  readonly place: GitPlace;
  readonly noteCache: NoteCache;
  /** Texts by blob id, fetched ahead in batches. One that is missing costs a process of its own. */
  readonly texts: Map<string, string>;
}

export const openTreeReader = (place: GitPlace, noteCache: NoteCache): TreeReader => ({
  place,
  noteCache,
  texts: new Map(),
});

/** Fetches texts that will be read, in one call to git. */
export async function prefetch({ place, texts }: TreeReader, files: readonly StoredFile[]): Promise<void> {
  const wanted = files.filter(({ blob }) => !texts.has(blob));
  for (const [blob, bytes] of await readFiles(place.repo, wanted)) texts.set(blob, bytes.toString());
}

function textOf({ place, texts }: TreeReader, path: string, blob: string | undefined): string {
  if (blob === undefined) return "";
  const text = texts.get(blob) ?? readFileNow(place.repo, { path, blob });
  texts.set(blob, text);
  return text;
}

/** The notes that git holds as these blobs, by path from the vault's root. With `defer`, fetching them may be put off. */
export function readNotes(
  treeReader: TreeReader,
  files: readonly BlobAt[],
  { prefix = treeReader.place.prefix, defer = false } = {},
): Promise<Note[]> {
  const { place, noteCache, texts } = treeReader;
  const paths = once(() => keyBy(files, ({ blob }) => blob));
  const stored = (blob: string): StoredFile => ({ path: prefix + (paths().get(blob)?.path ?? ""), blob });
  async function fetch(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    const atHand = blobs
      .filter((blob) => texts.has(blob))
      .map((blob) => [blob, Buffer.from(texts.get(blob) ?? "")] as const);
    return new Map([
      ...atHand,
      ...(await readFiles(place.repo, blobs.filter((blob) => !texts.has(blob)).map(stored))),
    ]);
  }
  return noteCache.notesAt(
    files,
    fetch,
    defer ? (blob) => textOf(treeReader, stored(blob).path, blob) : undefined,
  );
}

const textIn =
  (treeReader: TreeReader, tree: CodeTree, prefix: string) =>
  (path: string): string =>
    textOf(treeReader, prefix + path, tree.blob(prefix + path));

const codeIn = (tree: CodeTree, prefix: string) => ({
  tree,
  exists: (path: string) => existsIn(tree, prefix, path),
});

/** Vaults that were read with their own settings, so that one diff can start from where the last one ended. */
const vaultsRead = new WeakMap<CodeTree, Scripture>();

/** The vault in a tree. Its settings are its own, or `fallback` where it has none that can be read. */
export async function scriptureAt(
  treeReader: TreeReader,
  tree: CodeTree,
  fallback?: Config,
  prefix = treeReader.place.prefix,
): Promise<Scripture> {
  const known = vaultsRead.get(tree);
  if (known?.prefix === prefix) return known;
  const { place } = treeReader;
  const text = textIn(treeReader, tree, prefix);
  const config =
    fallback && !tree.blob(prefix + CONFIG_FILE)
      ? fallback
      : await configFrom(place, text(CONFIG_FILE)).catch(
          (error: unknown) => fallback ?? Promise.reject(error as Error),
        );
  const ignored = config.ignore.length > 0 ? globMatcher(config.ignore) : undefined;
  const files: string[] = [];
  const blobs: BlobAt[] = [];
  for (const whole of pathsUnder(tree.paths(), prefix)) {
    const path = whole.slice(prefix.length);
    if (isHidden(path)) continue;
    files.push(path);
    if (isNote(path) && !ignored?.(path)) blobs.push({ path, blob: tree.blob(whole) ?? "" });
  }
  const notes = await readNotes(treeReader, blobs, { prefix, defer: true });
  const scripture = buildScripture({ config, files, notes, text, prefix, ...codeIn(tree, prefix) });
  if (config !== fallback) vaultsRead.set(tree, scripture);
  return scripture;
}

/**
 * Makes the vault of one end of a diff from that of the other, if that has been read. It does so only where both have
 * the same files and settings.
 */
async function carryOver(treeReader: TreeReader, from: CodeTree, to: CodeTree, touched: TreeDiff["touched"]) {
  const known = vaultsRead.get(from);
  if (known?.prefix !== treeReader.place.prefix || vaultsRead.has(to)) return;
  const { config, files, prefix, resolver } = known;
  const own = [...touched].filter((path) => path.startsWith(prefix));
  if (own.length === 0) return void vaultsRead.set(to, { ...known, ...codeIn(to, prefix) });
  if (own.some((path) => path === prefix + CONFIG_FILE || !from.blob(path) || !to.blob(path))) return;
  const blobs = own
    .map((path) => ({ path: path.slice(prefix.length), blob: to.blob(path) ?? "" }))
    .filter(({ path }) => known.noteAt(path));
  const edited = keyBy(await readNotes(treeReader, blobs), ({ path }) => known.noteAt(path));
  const notes = known.notes.map((note) => edited.get(note) ?? note);
  const text = textIn(treeReader, to, prefix);
  vaultsRead.set(to, {
    ...buildScripture({ config, files, notes, text, prefix, ...codeIn(to, prefix) }),
    resolver,
  });
}

/** Where the vault lay before a diff, which may have moved it. */
export function prefixBefore({ from, to, touched }: TreeDiff, prefix: string): string | undefined {
  if (from.blob(prefix + CONFIG_FILE)) return prefix;
  const moved = [...touched].find((path) => posix.basename(path) === CONFIG_FILE && !to.blob(path));
  return moved?.slice(0, -CONFIG_FILE.length);
}

/** The blobs that the rules will read as text: the settings, and the notes that a diff touches. */
export const blobsToRead = (tree: CodeTree, prefix: string, touched: TreeDiff["touched"]): StoredFile[] =>
  [prefix + CONFIG_FILE, ...[...touched].filter((path) => path.startsWith(prefix) && isNote(path))].flatMap(
    (path) => {
      const blob = tree.blob(path);
      return blob ? { path, blob } : [];
    },
  );

/** A diff between two trees that git holds, as the rules see it. */
export async function changeOf(
  treeReader: TreeReader,
  diff: TreeDiff,
  mode: Change["mode"],
  fallback?: Config,
): Promise<Change> {
  const { from, to, touched } = diff;
  const { prefix } = treeReader.place;
  const oldPrefix = prefixBefore(diff, prefix) ?? prefix;
  await prefetch(treeReader, [...blobsToRead(from, oldPrefix, touched), ...blobsToRead(to, prefix, touched)]);
  await carryOver(treeReader, from, to, touched);
  const after = await scriptureAt(treeReader, to, fallback);
  await carryOver(treeReader, to, from, touched);
  // Settings that were committed broken must not stand in the way of the commit that mends them.
  const before =
    from === to ? after : await scriptureAt(treeReader, from, { ...after.config, levels: {} }, oldPrefix);
  return { before, after, mode, touched, parser: treeReader.noteCache.parser };
}

/** The vault at the start of a diff that ends in the working tree. None before the vault's first commit. */
export async function committedScripture(
  treeReader: TreeReader,
  diff: TreeDiff,
  working: Scripture,
): Promise<Scripture | undefined> {
  const prefix = prefixBefore(diff, working.prefix);
  if (prefix === undefined) return undefined;
  if (diff.touched.size === 0) return working;
  if (![...diff.touched].some((path) => path.startsWith(working.prefix)))
    return { ...working, ...codeIn(diff.from, prefix) };
  await prefetch(treeReader, blobsToRead(diff.from, prefix, diff.touched));
  return scriptureAt(treeReader, diff.from, { ...working.config, levels: {} }, prefix);
}
