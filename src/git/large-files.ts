import { lstatSync } from "node:fs";
import { join } from "node:path";
import { tryOr } from "../errors.ts";
import { git } from "./git.ts";
import type { Repo } from "./repo.ts";

type Blobs = ReadonlyMap<string, string | undefined>;

/** Blob ids by all that they were made from. */
export interface LargeFileCache {
  read(): Record<string, string | undefined> | undefined;
  write(blobs: Record<string, string | undefined>): void;
}

/** In bytes. */
const LARGE = 4 * 2 ** 20;

/** In milliseconds. A second write within one tick of the file system's clock would leave the same times. */
const LONGEST_TICK = 2500;

function stampIfLarge(file: string): string | undefined {
  const stats = tryOr(undefined, () => lstatSync(file));
  if (!stats || stats.size < LARGE || Date.now() - stats.ctimeMs < LONGEST_TICK) return undefined;
  return [stats.ino, stats.size, stats.ctimeMs, stats.mtimeMs].join();
}

/** Git takes seconds to hash a gigabyte, so a large file's id is remembered until the file or git's settings change. */
export async function hashLargeOnce(
  { root }: Repo,
  paths: readonly string[],
  cache: LargeFileCache,
  hashFiles: (paths: readonly string[]) => Promise<Blobs>,
  digest: (text: string) => string,
): Promise<Blobs> {
  const stamps = new Map(paths.map((path) => [path, stampIfLarge(join(root, path))]));
  const large = paths.filter((path) => stamps.get(path));
  if (large.length === 0) return hashFiles(paths);
  const settings = await Promise.all([
    git(root, ["config", "--list"]),
    git(root, ["check-attr", "--all", "-z", "--stdin"], { input: `${large.join("\0")}\0` }),
  ]).then((texts) => digest(texts.join()));
  const keyOf = (path: string): string => [settings, stamps.get(path), path].join();
  const known = cache.read() ?? {};
  const hashed = await hashFiles(paths.filter((path) => !known[keyOf(path)]));
  const blobOf = (path: string) => known[keyOf(path)] ?? hashed.get(path);
  if (large.some((path) => hashed.has(path)))
    cache.write(Object.fromEntries(large.map((path) => [keyOf(path), blobOf(path)])));
  return new Map(paths.map((path) => [path, blobOf(path)]));
}
