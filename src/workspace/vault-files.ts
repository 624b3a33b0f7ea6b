import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { Failure, Refusal, tryOr } from "../errors.ts";
import { maskAdded } from "../notes/secrets.ts";
import type { Workspace } from "../operations/workspace.ts";
import { bytesIfPresent, readIfPresent, realPath, TEMPORARY, writeAtomically } from "../system/disk.ts";
import { withLock } from "../system/lock.ts";
import { lastWriteFile, vaultLockFolder } from "./paths.ts";
import { type Place, requireSettings, rootOf } from "./place.ts";

export const isWithin = (folder: string, path: string): boolean => (path + sep).startsWith(folder + sep);

/** The absolute path of a vault's file, with symbolic links followed. A Failure if it leads out of the vault. */
export function insideVault(place: Place, path: string): string {
  const real = realPath(resolve(place.vault, path));
  if (!isWithin(place.vault, real) || /(^|[\\/])\.git([\\/]|$)/i.test(real.slice(place.vault.length))) {
    throw new Failure(`${path} lies outside the vault.`);
  }
  return real;
}

/** A note's text; empty if it has just been deleted. */
export const readNote = (place: Place, path: string): string => readIfPresent(insideVault(place, path)) ?? "";

/** For `Sources.exists`, in the working tree. */
export function existsOnDisk(place: Place, path: string): boolean | undefined {
  const file = resolve(place.vault, path);
  return isWithin(rootOf(place), file) ? existsSync(file) : undefined;
}

/** Text that is not UTF-8 would be damaged by writing it back. */
export function decode(path: string, bytes: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Failure(`${path} is not UTF-8 text, so it was left as it is. Save it as UTF-8.`);
  }
}

/**
 * Every writer of notes takes this lock, so that no write is lost between another's read and write. A sandbox
 * may keep the git directory read-only, and a writer there leaves its ticket in the vault.
 */
export const withVaultLock = (place: Place, work: () => void | Promise<void>): Promise<void> =>
  withLock(vaultLockFolder(place), work, { spare: join(place.vault, `.lock${TEMPORARY}`) });

/**
 * Makes `update` mask the secrets that it would add, and keep what it writes to a claimed chunk, so that the crew
 * can tell that from what git puts back.
 */
export const recordingWrites =
  (place: Place, update: Workspace["update"]): Workspace["update"] =>
  (path, edit) =>
    update(path, (old) => {
      const [text, record] = [maskAdded(old ?? "", edit(old)), lastWriteFile(place, path)];
      // In a sandbox the record cannot be written, and the note matters more.
      if (existsSync(record)) tryOr(undefined, () => writeAtomically(record, text));
      return text;
    });

export function vaultFiles(place: Place): Pick<Workspace, "update" | "move"> {
  const writing = (work: () => void): Promise<void> => {
    requireSettings(place);
    return withVaultLock(place, work);
  };
  return {
    update: recordingWrites(place, (path, edit) =>
      writing(() => {
        const file = insideVault(place, path);
        const bytes = bytesIfPresent(file);
        const old = bytes && decode(path, bytes);
        const text = edit(old);
        // One name will do under the lock, so what a killed writer leaves is ignored by git and soon reused.
        if (text !== old)
          writeAtomically(file, text, { temporary: join(place.vault, TEMPORARY), flush: true });
      }),
    ),
    move: (from, to) =>
      writing(() => {
        for (const path of [from, to]) insideVault(place, path);
        const [source, target] = [join(place.vault, from), join(place.vault, to)];
        // Where letter case does not count, the new name may find the file itself.
        const taken = lstatSync(target, { throwIfNoEntry: false });
        if (taken && taken.ino !== lstatSync(source).ino) throw new Refusal(`${to} exists already.`);
        mkdirSync(dirname(target), { recursive: true });
        renameSync(source, target);
      }),
  };
}
