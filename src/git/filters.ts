import { execFileSync } from "node:child_process";
import { join, posix } from "node:path";
import { readIfPresent } from "../system/disk.ts";
import { fields, git, gitBytes, outsideHook, readBlobs } from "./git.ts";
import type { Repo } from "./repo.ts";

/** Which of these paths git stores through a clean/smudge filter, as git-crypt and LFS do. Most repositories need no process. */
async function filteredPaths(repo: Repo, paths: readonly string[]): Promise<string[]> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let at = posix.dirname(path); !folders.has(at); at = posix.dirname(at)) folders.add(at);
  }
  const files = [...folders].map((folder) => join(repo.root, folder, ".gitattributes"));
  const hasFilter = (file: string): boolean => readIfPresent(file)?.includes("filter=") ?? false;
  if (paths.length === 0 || ![...files, join(repo.commonDir, "info/attributes")].some(hasFilter)) return [];
  const input = `${paths.join("\0")}\0`;
  const answers = fields(await git(repo.root, ["check-attr", "-z", "--stdin", "filter"], { input }));
  return paths.filter((_, at) => !/^(?:unspecified|unset|set)$/.test(answers[3 * at + 2] ?? "unset"));
}

/** A blob by its id or as `REV:PATH`, and the path from the repository's root at which it is checked out. */
export interface StoredFile {
  readonly path: string;
  readonly blob: string;
}

const smudging = ({ path, blob }: StoredFile): string[] => ["cat-file", "--filters", `--path=${path}`, blob];

/** Files as a checkout would hold them, by blob. One that git lacks is left out. */
export async function readFiles(repo: Repo, files: readonly StoredFile[]): Promise<Map<string, Buffer>> {
  const blobs = await readBlobs(
    repo.root,
    files.map(({ blob }) => blob),
  );
  const filtered = new Set(await filteredPaths(repo, [...new Set(files.map(({ path }) => path))]));
  // One process each, since `--batch` gives the size from before the filter.
  for (const file of files.filter(({ path, blob }) => filtered.has(path) && blobs.has(blob)))
    blobs.set(file.blob, await gitBytes(repo.root, smudging(file)));
  return blobs;
}

/** The same, for files that are named as `REV:PATH`. Outside git there are none. */
export const readNamedFiles = async (
  repo: Repo | undefined,
  names: readonly string[],
): Promise<Map<string, Buffer>> =>
  repo
    ? readFiles(
        repo,
        names.map((blob) => ({ blob, path: blob.slice(blob.indexOf(":") + 1) })),
      )
    : new Map();

export const readFileNow = (repo: Repo, file: StoredFile): string =>
  execFileSync("git", smudging(file), {
    cwd: repo.root,
    env: outsideHook(),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
