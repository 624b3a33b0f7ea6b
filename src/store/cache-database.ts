import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, Failure } from "../errors.ts";
import { DAY } from "../scripture/dates.ts";
import { allCacheFolders, cacheFolder, removeOldCaches } from "../workspace/paths.ts";
import type { Place } from "../workspace/place.ts";
import { type Database, openDatabase } from "./database.ts";
import { statOf } from "../system/disk.ts";

const ageOf = (path: string): number => Date.now() - (statOf(path)?.ctimeMs ?? 0);
const newestFirst = (paths: string[]): string[] => paths.sort((a, b) => ageOf(a) - ageOf(b));

const pathsIn = (folder: string): string[] =>
  statOf(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** The same file in the repository's other worktrees, newest first. */
const siblingsOf = (place: Place, file: string): string[] =>
  newestFirst(
    allCacheFolders(place)
      .map((folder) => join(folder, file))
      .filter(existsSync),
  );

/** Deletes the databases of other builds, and those of vaults that have not changed for a month. */
function removeLeftovers(place: Place, name: string, file: string): void {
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

/**
 * A database that holds nothing that cannot be made again, so that no fault in it is the user's concern. Work is
 * one transaction, and runs again on an empty database if this one is damaged. Undefined if the disk will not serve.
 */
export interface CacheDatabase {
  /** Also undefined if nothing was ever written. */
  read<Result>(work: (database: Database) => Result): Result | undefined;
  write<Result>(work: (database: Database) => Result): Result | undefined;
  close(): void;
}

/** Faults of the surroundings, which a new file would meet too. */
const OBSTACLE = /^(SQLITE_(BUSY|FULL|READONLY$|IOERR_WRITE)|E[A-Z]+$)/;

/**
 * SQLite does not notice all damage. So each finished write sets the file's time to this, in seconds, and any
 * other time shows that a writer was killed or that something else wrote there.
 */
const SEAL = 1e9;

const seal = (path: string): void => utimesSync(path, SEAL, SEAL);

/** Whether the database has its tables. Call it in a transaction, whose lock keeps writers out. */
function isFilled(database: Database, path: string): boolean {
  if (!database.get("SELECT 1 FROM sqlite_schema LIMIT 1")) return false;
  if (statSync(path).mtimeMs !== SEAL * 1000) throw new Error(`${path} may be damaged.`);
  return true;
}

/** Worktrees hold mostly the same notes, so a copy of a sibling's database leaves little to do. */
function seed(path: string, source: string): void {
  const copy = `${path}.${process.pid}.tmp`;
  let sibling: Database | undefined;
  try {
    sibling = openDatabase(source, { wal: false, patience: 2000 });
    sibling.exec("PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE");
    if (!isFilled(sibling, source)) return;
    sibling.run("VACUUM INTO ?", copy);
    seal(copy);
    // Unlike a rename, this fails if another process was quicker.
    linkSync(copy, path);
  } catch {
    // Starting from nothing gives the same answers.
  } finally {
    if (sibling) unlock(sibling);
    sibling?.close();
    rmSync(copy, { force: true });
  }
}

/** Leaves the mode in which locks are kept. They go with the next read. */
function unlock(database: Database): void {
  try {
    database.exec("PRAGMA locking_mode = NORMAL; PRAGMA user_version");
  } catch {
    // A file that cannot be read is about to be thrown away.
  }
}

/** `patience` is how long to wait for another process, in milliseconds. */
export function openCacheDatabase(
  place: Place,
  name: string,
  tables: string,
  patience: number,
): CacheDatabase {
  const file = `${name}-${BUILD_ID}.db`;
  const path = join(cacheFolder(place), file);
  const identity = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  let current: { database: Database; identity: number | undefined } | undefined;

  function close(): void {
    current?.database.close();
    current = undefined;
  }

  function connect(maySeed: boolean): Database {
    if (current && current.identity === identity()) return current.database;
    close();
    if (identity() === undefined) {
      mkdirSync(cacheFolder(place), { recursive: true });
      removeLeftovers(place, name, file);
      const [source] = maySeed ? siblingsOf(place, file) : [];
      if (source) seed(path, source);
    }
    // With no log or journal on disk it opens sooner, can be read in a read-only folder, and is one file to delete.
    const database = openDatabase(path, { wal: false, patience });
    current = { database, identity: identity() };
    database.exec("PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA synchronous = OFF");
    return database;
  }

  function discard(): void {
    // Another process may have replaced the damaged file already.
    if (!current || current.identity === identity()) rmSync(path, { force: true, recursive: true });
    close();
  }

  function attempt<Result>(work: (database: Database) => Result): Result | undefined {
    for (const again of [false, true]) {
      try {
        if (again) discard();
        return work(connect(!again));
      } catch (error) {
        if (error instanceof Failure) throw error;
        if (OBSTACLE.test(String(errorCode(error)))) break;
      }
    }
    return undefined;
  }

  return {
    read: (work) =>
      attempt((database) => database.snapshot(() => (isFilled(database, path) ? work(database) : undefined))),
    write: (work) =>
      attempt((database) => {
        try {
          const result = database.transaction(() => {
            if (!isFilled(database, path)) database.exec(tables);
            const done = work(database);
            // Keeps the lock past the commit, so that nobody sees the file before it is sealed.
            database.exec("PRAGMA locking_mode = EXCLUSIVE");
            return done;
          });
          seal(path);
          return result;
        } finally {
          unlock(database);
        }
      }),
    close,
  };
}
