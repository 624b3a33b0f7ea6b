// Tells whether a branch's work has reached the main branch as other commits: by a squash, a rebase or a cherry-pick.
import { reachable } from "../notes/group.ts";
import { git } from "./git.ts";
import { type Edits, RAW, readRaw } from "./tree.ts";

export interface BranchWork {
  readonly tip: string;
  /** The commit that it started from, and its own commits since. */
  readonly start: string;
  readonly commits: readonly string[];
  /** When the first of them was written, in seconds since 1970. */
  readonly since: number;
  /** From `start` to `tip`. */
  readonly edits: Edits;
}

/** With more paths than this, it is quicker not to name them to git. */
const MOST_PATHS = 300;
/** In seconds. Allows for clocks that differ. */
const MARGIN = 86_400;

const only = (paths: readonly string[]): string[] =>
  paths.length > MOST_PATHS ? [] : ["--", ...new Set(paths)];

/** The lines that each commit adds and removes, file by file. A second id names the commit to compare it with. */
async function patchesOf(
  root: string,
  commits: readonly string[],
  paths: readonly string[],
): Promise<Map<string, string[]>> {
  const wanted = [...new Set(commits)];
  if (wanted.length === 0) return new Map();
  const flags = ["--stdin", "--always", "-p", "-U0", "--no-renames", "--full-index", "--format=%x00"];
  const output = await git(root, ["--literal-pathspecs", "diff-tree", ...flags, ...only(paths)], {
    input: `${wanted.join("\n")}\n`,
  });
  const filesIn = (patch: string): string[] =>
    patch
      .split(/^(?=diff --git )/m)
      .slice(1)
      // Of a binary file, only the ids tell what changed.
      .map((file) => (/^Binary files /m.test(file) ? file : file.replace(/^(index |@@ ).*\n/gm, "")).trim());
  return new Map(
    output
      .split(/^\0/m)
      .slice(1)
      .map((patch, at) => [wanted[at] ?? "", filesIn(patch)]),
  );
}

/** The works that have not landed on any of `mains`, each less the files that have. */
export async function withoutLanded<Work extends BranchWork>(
  root: string,
  mains: readonly string[],
  works: readonly Work[],
): Promise<Work[]> {
  if (works.length === 0) return [];
  const range = [`--max-age=${Math.max(0, Math.min(...works.map(({ since }) => since)) - MARGIN)}`, ...mains];
  const paths = works.flatMap(({ edits }) => [...edits.keys()]);
  const [listing, log] = await Promise.all([
    git(root, ["rev-list", "--parents", ...range]),
    git(root, [
      "--literal-pathspecs",
      "log",
      "--no-follow",
      "--full-history",
      "--format=%x01%H",
      ...RAW,
      ...range,
      ...only(paths),
    ]),
  ]);
  const parents = new Map(listing.split("\n").map((line) => [line.split(" ")[0], line.split(" ").slice(1)]));
  const changes = new Map<string, { commit: string; blob?: string }[]>();
  for (const entry of log.split("\x01").slice(1)) {
    const commit = /^\w+/.exec(entry)?.[0] ?? "";
    for (const [path, blob] of readRaw(entry))
      changes.set(path, [...(changes.get(path) ?? []), { commit, blob }]);
  }

  const judged = works.map((work) => {
    const earlier = reachable([work.start], (id) => parents.get(id) ?? []);
    const since = (path: string) => (changes.get(path) ?? []).filter(({ commit }) => !earlier.has(commit));
    const left = [...work.edits].filter(
      ([path, blob]) => !since(path).some((change) => change.blob === blob),
    );
    // Where main has changed the same files too, the landed files differ from the branch's, and only the lines tell.
    const isInDoubt = left.every(([path]) => since(path).length > 0);
    const rivals = isInDoubt ? [...work.edits.keys()].flatMap(since).map(({ commit }) => commit) : [];
    return { work, left, rivals, whole: `${work.tip} ${work.start}` };
  });
  const doubted = judged.filter(({ left, rivals }) => left.length > 0 && rivals.length > 0);
  const doubtedPaths = doubted.flatMap(({ left }) => left.map(([path]) => path));
  // Git remembers the parent that it was given for a commit, so whole branches are compared in a call of their own.
  const [wholes, patches] = await Promise.all([
    patchesOf(
      root,
      doubted.map(({ whole }) => whole),
      doubtedPaths,
    ),
    patchesOf(
      root,
      doubted.flatMap(({ work, rivals }) => [...work.commits, ...rivals]),
      doubtedPaths,
    ),
  ]);
  return judged.flatMap(({ work, left, rivals, whole }) => {
    const landed = new Set(rivals.flatMap((commit) => patches.get(commit) ?? []));
    const forms = [wholes.get(whole) ?? [], work.commits.flatMap((commit) => patches.get(commit) ?? [])];
    const hasLanded = forms.some((files) => files.length > 0 && files.every((file) => landed.has(file)));
    return left.length === 0 || hasLanded ? [] : { ...work, edits: new Map(left) };
  });
}

/** A squash is looked for among this many of the main branch's commits. */
const MOST_COMMITS = 200;

/** The last commit up to which the work from `base` to `tip` has reached `main` in squashes. Git's patch ids decide. */
export async function lastSquashed(
  root: string,
  base: string,
  tip: string,
  main: string,
): Promise<string | undefined> {
  async function patchIds(end: string, parent = ""): Promise<string[][]> {
    const commits = await git(root, ["rev-list", `-${MOST_COMMITS}`, `${base}..${end}`]);
    const input = commits.replaceAll("\n", `${parent && ` ${parent}`}\n`);
    // A squash merges with changes as near as the next line but one.
    const patches = await git(root, ["diff-tree", "--stdin", "-p", "-U1", "--full-index"], { input });
    const ids = await git(root, ["patch-id", "--stable"], { input: patches });
    return ids.split("\n").map((line) => line.split(" "));
  }
  const [own, landed] = await Promise.all([patchIds(tip, base), patchIds(main)]);
  const [, last] = own.find(([id]) => landed.some(([other]) => other === id)) ?? [];
  return last && ((await lastSquashed(root, last, tip, main)) ?? last);
}
