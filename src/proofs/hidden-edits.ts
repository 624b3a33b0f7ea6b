// Edits that a run sees, but that neither `git status` nor a proof's hash does.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { fields, git } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import type { CodeTree } from "../scripture/scripture.ts";

const lstatIn = (repo: Repo, path: string) => lstatSync(join(repo.root, path), { throwIfNoEntry: false });

/** Files marked assume-unchanged or skip-worktree that differ from git's version. */
async function maskedEdits(repo: Repo, tree: CodeTree): Promise<string[]> {
  const masked = fields(await git(repo.root, ["ls-files", "-vz"]))
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(2))
    .filter((path) => !path.includes("\n") && lstatIn(repo, path)?.isFile());
  if (masked.length === 0) return [];
  const blobs = (
    await git(repo.root, ["hash-object", "--stdin-paths"], { input: `${masked.join("\n")}\n` })
  ).split("\n");
  return masked.filter((path, at) => blobs[at] !== tree.blob(path));
}

async function dirtySubmodules(repo: Repo, tree: CodeTree): Promise<string[]> {
  if (!tree.blob(".gitmodules")) return [];
  const status = await git(repo.root, [
    "status",
    "--porcelain=v2",
    "-z",
    "--no-renames",
    "--ignore-submodules=none",
  ]);
  return fields(status).flatMap((entry) => /^1 .. S.(?:M.|.U) (?:\w+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
}

/** The paths with edits that no commit would hold. */
export const hiddenEdits = async (repo: Repo, tree: CodeTree): Promise<string[]> =>
  (await Promise.all([maskedEdits(repo, tree), dirtySubmodules(repo, tree)])).flat();

/** Call it before a run. The function that it returns names the files written since, even if they were put back. */
export function watchFiles(repo: Repo, paths: readonly string[]): () => string[] {
  const stamps = paths.map((path) => lstatIn(repo, path)?.ctimeMs);
  return () => paths.filter((path, at) => lstatIn(repo, path)?.ctimeMs !== stamps[at]);
}
