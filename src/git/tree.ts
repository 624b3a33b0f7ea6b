import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { errorCode, Failure } from "../errors.ts";
import { once } from "../notes/remember.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import { commitOf, fields, git } from "./git.ts";
import { hashLargeOnce, type LargeFileCache } from "./large-files.ts";
import type { Repo } from "./repo.ts";

/** New blob ids by path. Undefined: deleted. */
export type Edits = ReadonlyMap<string, string | undefined>;

/** Two trees, and the paths in which they differ. */
export interface TreeDiff {
  readonly from: CodeTree;
  readonly to: CodeTree;
  readonly touched: ReadonlySet<string>;
}

export const hash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

export function treeOf(blobs: () => ReadonlyMap<string, string>): CodeTree {
  const all = once(blobs);
  return { paths: once(() => [...all().keys()].sort()), blob: (path) => all().get(path), hash };
}

export function applyEdits(from: CodeTree, edits: Edits): TreeDiff {
  const touched = new Set(
    [...edits].filter(([path, blob]) => blob !== from.blob(path)).map(([path]) => path),
  );
  if (touched.size === 0) return { from, to: from, touched };
  const blob = (path: string): string | undefined => (touched.has(path) ? edits.get(path) : from.blob(path));
  const paths = once(() =>
    [...touched].every((path) => from.blob(path) && blob(path))
      ? from.paths()
      : [...from.paths().filter((path) => !touched.has(path)), ...[...touched].filter(blob)].sort(),
  );
  return { from, to: { paths, blob, hash }, touched };
}

/** From `ls-tree` or `ls-files --stage`. An entry ends in the blob id, `gap` more characters, a tab and the path. */
function readListing(listing: string, gap: number): Map<string, string> {
  const blobs = new Map<string, string>();
  for (let tab = listing.indexOf("\t"), end; tab >= 0; tab = listing.indexOf("\t", end)) {
    end = listing.indexOf("\0", tab);
    const blob = listing.slice(listing.lastIndexOf(" ", tab - gap - 1) + 1, tab - gap);
    blobs.set(listing.slice(tab + 1, end), blob);
  }
  return blobs;
}

/** A commit's files. No commit has none. */
export async function treeAt(repo: Repo, commit: string | undefined): Promise<CodeTree> {
  const listing = commit ? await git(repo.root, ["ls-tree", "-rz", "--full-tree", commit]) : "";
  return treeOf(() => readListing(listing, 0));
}

/** Nearly always there is a HEAD, so that is asked only after a failure. */
async function headTree(repo: Repo): Promise<CodeTree> {
  try {
    return await treeAt(repo, "HEAD");
  } catch (error) {
    if (await commitOf(repo.root, "HEAD")) throw error;
    return treeAt(repo, undefined);
  }
}

export const RAW = [
  "--raw",
  "-z",
  "--no-renames",
  "--no-abbrev",
  "--no-relative",
  "--ignore-submodules=none",
];

export function readRaw(output: string): Edits {
  const edits = new Map<string, string | undefined>();
  for (const [, blob = "", status, path = ""] of output.matchAll(/:\d+ \d+ \w+ (\w+) (\w)\0([^\0]*)\0/g)) {
    if (status === "U")
      throw new Failure(`${path} has an unresolved conflict. Resolve it and \`git add\` it first.`);
    edits.set(path, status === "D" ? undefined : blob);
  }
  return edits;
}

export async function diffBetween(repo: Repo, from: string, to: string): Promise<TreeDiff> {
  const [tree, diff] = await Promise.all([
    treeAt(repo, from),
    git(repo.root, ["diff-tree", "-r", ...RAW, from, to]),
  ]);
  return applyEdits(tree, readRaw(diff));
}

/** What `theirs` has changed since its merge base with `ours`. Nothing for unrelated histories, which have none. */
export const editsSinceFork = async ({ root }: Repo, ours: string, theirs: string): Promise<Edits> =>
  readRaw(await git(root, ["diff", ...RAW, `${ours}...${theirs}`, "--"]).catch(() => ""));

/** `commit -a` and `commit PATH` stage into another index, which git names to its hooks. */
export const stagingEnv = (): Record<string, string> =>
  process.env.GIT_INDEX_FILE ? { GIT_INDEX_FILE: resolve(process.env.GIT_INDEX_FILE) } : {};

/** From HEAD, or another commit, to what is about to be committed. */
export async function stagedDiff(repo: Repo, from?: string): Promise<TreeDiff> {
  const diff = git(repo.root, ["diff", "--cached", ...RAW, ...(from ? [from, "--"] : [])], {
    env: stagingEnv(),
  });
  const [tree, edits] = await Promise.all([from ? treeAt(repo, from) : headTree(repo), diff.then(readRaw)]);
  return applyEdits(tree, edits);
}

export interface GitStatus {
  readonly head?: string;
  /** Files that are staged, with nothing more in the working tree. */
  readonly staged: Edits;
  /** Files whose working copy differs from git's index, untracked ones too. */
  readonly unstaged: readonly string[];
}

export const uncommitted = ({ staged, unstaged }: GitStatus): string[] =>
  [...new Set([...staged.keys(), ...unstaged])].sort();

export async function gitStatus(repo: Repo, env?: Record<string, string>): Promise<GitStatus> {
  const flags = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "-uall",
    "--no-renames",
    "--ignore-submodules=dirty",
  ];
  const staged = new Map<string, string | undefined>();
  const unstaged: string[] = [];
  let head: string | undefined;
  for (const entry of fields(await git(repo.root, ["status", ...flags], { env }))) {
    const words = entry.split(" ");
    const [kind, state = ""] = words;
    const path = words.slice(kind === "1" ? 8 : kind === "u" ? 10 : 1).join(" ");
    if (kind === "#") head ??= /^# branch\.oid (\w+)$/.exec(entry)?.[1];
    else if (kind === "1" && state.endsWith(".")) staged.set(path, state === "D." ? undefined : words[7]);
    // A path that ends in a slash is a repository of its own, such as a worktree kept inside this one.
    else if (!path.endsWith("/")) unstaged.push(path);
  }
  return { head, staged, unstaged };
}

/** The ids that files would get in a commit. Filters and line-ending rules apply, so git must hash them. */
async function hashFiles(repo: Repo, paths: readonly string[]): Promise<Edits> {
  if (paths.length === 0) return new Map();
  const index = join(repo.gitDir, "index");
  const copy = join(tmpdir(), `nw-kb-index-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const env = { GIT_INDEX_FILE: copy };
  try {
    if (existsSync(index)) {
      // Git compares the index's own time with its entries', to catch edits made within the same moment.
      const written = Math.floor(statSync(index).mtimeMs / 1000);
      copyFileSync(index, copy);
      utimesSync(copy, written, written);
    }
    const update = [
      "update-index",
      "--add",
      "--remove",
      "--replace",
      "--info-only",
      "--no-split-index",
      "-z",
      "--stdin",
    ];
    await git(repo.root, ["-c", "core.safecrlf=false", ...update], { env, input: `${paths.join("\0")}\0` });
    const only = paths.length < 100 ? paths : [];
    const blobs = readListing(
      await git(repo.root, ["--literal-pathspecs", "ls-files", "-sz", "--", ...only], { env }),
      " 0".length,
    );
    return new Map(paths.map((path) => [path, blobs.get(path)]));
  } finally {
    rmSync(copy, { force: true });
  }
}

function isForbidden(file: string): boolean {
  try {
    if (lstatSync(file).isFile()) accessSync(file, constants.R_OK);
    return false;
  } catch (error) {
    return errorCode(error) === "EACCES";
  }
}

/** Git gives up at a file that it may not read, such as a container's. That one gets an id that no commit holds. */
async function hashReadable(repo: Repo, paths: readonly string[]): Promise<Edits> {
  const forbidden = new Set(paths.filter((path) => isForbidden(join(repo.root, path))));
  const blobs = await hashFiles(
    repo,
    paths.filter((path) => !forbidden.has(path)),
  );
  return new Map(paths.map((path) => [path, forbidden.has(path) ? "f".repeat(40) : blobs.get(path)]));
}

/** From HEAD to the working tree, as `git add -A` would stage it. Nothing is written to the repository. */
export async function workingDiff(
  repo: Repo,
  status: Promise<GitStatus> = gitStatus(repo),
  cache?: LargeFileCache,
): Promise<TreeDiff> {
  const hashAll = (paths: readonly string[]) => hashReadable(repo, paths);
  const edits = status.then(async ({ staged, unstaged }) => {
    const blobs = await (cache ? hashLargeOnce(repo, unstaged, cache, hashAll, hash) : hashAll(unstaged));
    return new Map([...staged, ...blobs]);
  });
  return applyEdits(...(await Promise.all([headTree(repo), edits])));
}
