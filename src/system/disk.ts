import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, tryOr } from "../errors.ts";

function ifPresent<Content>(read: () => Content): Content | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const bytesIfPresent = (path: string): Buffer | undefined => ifPresent(() => readFileSync(path));

export const readIfPresent = (path: string): string | undefined =>
  ifPresent(() => readFileSync(path, "utf8"));

/** What a file of nw-kb's own holds. Undefined if it is missing, or if a crash has damaged it. */
export const readJson = (path: string): unknown =>
  tryOr<unknown>(undefined, () => JSON.parse(readFileSync(path, "utf8")));

const MAY_BE_MISSING = { throwIfNoEntry: false };

/** Undefined for a file that is gone, or that cannot be reached, as in another user's worktree. */
export const statOf = (path: string): Stats | undefined =>
  tryOr(undefined, () => statSync(path, MAY_BE_MISSING));

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

/** An absolute path with its symbolic links followed, as far as it exists. */
export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));

/**
 * A name in a folder as git reports it. macOS may keep an accent as a character of its own (NFD) and finds the file
 * by either spelling, and git there reports the composed one (NFC). Elsewhere the two are different names.
 */
export function composedName(folder: string, name: string): string {
  const composed = name.normalize();
  const inode = (spelling: string) => lstatSync(join(folder, spelling), { throwIfNoEntry: false })?.ino;
  return composed !== name && inode(composed) === inode(name) ? composed : name;
}

/** The ending of a file that is being written. `init` has git ignore it, since a killed writer leaves one behind. */
export const TEMPORARY = ".nw-kb.tmp";

/** Makes a folder and those above it. Node's own recursive call reports a read-only disk as a missing file. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}

export interface WriteOptions {
  /** By default, that of the file being replaced. */
  readonly mode?: number;
  readonly temporary?: string;
  /** Wait for the disk, so that a power cut cannot leave an empty file. */
  readonly flush?: boolean;
}

/** A reader, or a crash, meets the old file or the new one. Makes the folder if need be. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): void {
  const { temporary = join(dirname(path), `.${process.pid}${TEMPORARY}`), flush } = options;
  const mode = options.mode ?? statSync(path, { throwIfNoEntry: false })?.mode;
  makeFolder(dirname(path));
  try {
    rmSync(temporary, { force: true });
    writeFileSync(temporary, content, { mode, flush, flag: "wx" });
    // The umask has been applied to it. Some disks have no modes.
    if (mode !== undefined && options.mode === undefined) tryOr(undefined, () => chmodSync(temporary, mode));
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** For a file that nw-kb can do without, where the disk may be full or read-only. */
export const writeIfPossible = (path: string, text: string): void =>
  tryOr(undefined, () => writeAtomically(path, text));

/** What a folder holds, sorted. Nothing if it is not there. */
export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

/** A folder and each one above it, as far as `top` or the root. */
export function* upwards(folder: string, top?: string): Generator<string> {
  for (let at = folder; ; at = dirname(at)) {
    yield at;
    if (at === top || at === dirname(at)) return;
  }
}
