import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { allCacheFolders, cacheFolder, removeOldCaches } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";
import { statOf } from "./stamp.ts";

const DAY = 24 * 3600 * 1000;

const ageOf = (path: string): number => Date.now() - (statOf(path)?.ctimeMs ?? 0);
const newestFirst = (paths: string[]): string[] => paths.sort((a, b) => ageOf(a) - ageOf(b));

const pathsIn = (folder: string): string[] =>
  statOf(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** The same file in the repository's other worktrees, newest first. */
export const siblingsOf = (place: Place, file: string): string[] =>
  newestFirst(
    allCacheFolders(place)
      .map((folder) => join(folder, file))
      .filter(existsSync),
  );

/** Deletes the databases of other builds, and those of vaults that have not changed for a month. */
export function removeLeftovers(place: Place, name: string, file: string): void {
  const folder = cacheFolder(place);
  removeOldCaches(place);
  const databasesIn = (parent: string): string[] =>
    pathsIn(parent).filter((path) => new RegExp(`^${name}-\\w+\\.db`).test(basename(path)));
  // The latest is spared, as a server that is still running may be using it.
  const otherBuilds = newestFirst(databasesIn(folder).filter((path) => !basename(path).startsWith(file)));
  const abandoned = pathsIn(dirname(folder))
    .flatMap(databasesIn)
    .filter((path) => ageOf(path) > 30 * DAY);
  for (const path of [...otherBuilds.slice(1), ...abandoned]) rmSync(path, { force: true });
}
