import { accessSync, constants, existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Failure } from "../errors.ts";
import type { Repo } from "../git/repo.ts";
import { makeFolder, namesIn, readIfPresent, statOf, writeAtomically } from "../system/disk.ts";
import { provingFolder } from "../workspace/paths.ts";
import { worktreesOf } from "../workspace/worktrees.ts";

/** Names the worktree that a folder belongs to. */
const OWNER = "worktree";

const USER = process.getuid?.() ?? 0;
const temporaryFolder = (): string => join(tmpdir(), `nw-kb-proving-${USER}`);

/** A sandbox may let an agent write only to its project and the temporary folder, which other users share. */
function privateTemporaryFolder(): string {
  const folder = temporaryFolder();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (lstatSync(folder).uid !== USER)
    throw new Failure(`${folder} is another user's. Set XDG_CACHE_HOME to a folder of your own.`);
  return folder;
}

/** Makes the folder for a worktree's proving copies and snapshots, and deletes those of worktrees that are gone. */
export function openProvingFolder(repo: Repo): string {
  let folder = provingFolder(repo);
  try {
    makeFolder(folder);
    accessSync(folder, constants.W_OK);
  } catch {
    folder = join(privateTemporaryFolder(), basename(folder));
  }
  writeAtomically(join(folder, OWNER), repo.root);
  for (const other of namesIn(dirname(folder)).map((name) => join(dirname(folder), name))) {
    const owner = readIfPresent(join(other, OWNER));
    if (owner && !existsSync(owner)) rmSync(other, { recursive: true, force: true });
  }
  return folder;
}

/** Deletes the proving copies of all a repository's worktrees. */
export function removeProvingFolders(repo: Repo): void {
  const isOwn = statOf(temporaryFolder())?.uid === USER;
  for (const folder of worktreesOf(repo).map(({ root }) => provingFolder({ ...repo, root })))
    for (const one of [folder, ...(isOwn ? [join(temporaryFolder(), basename(folder))] : [])])
      rmSync(one, { recursive: true, force: true });
}
