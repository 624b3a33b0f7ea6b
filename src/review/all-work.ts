// Loads every line of work whole, with its code, for the review.
import { messageOf, tryOr } from "../errors.ts";
import { isRebasing } from "../git/repo.ts";
import { isHidden, isNote } from "../notes/note.ts";
import {
  type LineVault,
  type CombinedVault,
  type Unmerged,
  combineVaults,
} from "../reports/review/present.ts";
import { pathAfter } from "../rules/judging/identity.ts";
import type { Change } from "../rules/rule.ts";
import { CONFIG_FILE, type Config } from "../scripture/config/config.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { largeFileCache } from "../workspace/cache.ts";
import {
  type BranchLine,
  isMainWorktree,
  type LineOfWork,
  otherWorktrees,
  worktreeLine,
  type WorktreeLine,
} from "../workspace/lines/lines.ts";
import { forkOf, compareVersions, readVersions } from "../workspace/lines/versions.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import { inGit, requireGit } from "../workspace/place.ts";
import {
  type TreeReader,
  blobsToRead,
  committedScripture,
  openTreeReader,
  prefetch,
  scriptureAt,
} from "../workspace/tree-reader.ts";
import { failuresIn } from "../workspace/run-records.ts";
import { gitStatus, treeAt, workingDiff } from "../git/tree.ts";
import { existsOnDisk, readNote } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type ReviewNoteCache, reviewNoteCache } from "./note-cache.ts";
import { loadBranch, type LoadedBranch, type Wanted, worthLoading } from "./branches.ts";
import { branchLines } from "../workspace/lines/branches.ts";

/** A line of work with its whole scripture. `change` is what lies there uncommitted. */
export interface LoadedLine extends WorktreeLine {
  readonly head?: string;
  readonly change: Change;
}

export type ReviewTreeReader = TreeReader & { readonly noteCache: ReviewNoteCache };

export interface AllWork {
  /** The main worktree's first. */
  readonly lines: readonly [LoadedLine, ...LoadedLine[]];
  /** The lines that have no worktree here. */
  readonly branches: readonly BranchLine[];
  /** Those of them whose notes count. */
  readonly loaded: readonly LoadedBranch[];
  readonly present: CombinedVault;
  /** Missing outside git. */
  readonly treeReader?: ReviewTreeReader;
  readonly gaps: readonly string[];
}

async function loadLine(
  treeReader: ReviewTreeReader,
  line: WorktreeLine,
  config: Config,
): Promise<LoadedLine> {
  const place = requireGit(line.place);
  const status = gitStatus(place.repo);
  const diff = await workingDiff(place.repo, status, largeFileCache(place));
  const { prefix } = place;
  for (const full of diff.touched) {
    const [path, blob] = [full.slice(prefix.length), diff.to.blob(full)];
    if (!blob || !full.startsWith(prefix) || isHidden(path) || !(isNote(path) || path === CONFIG_FILE))
      continue;
    // A symbolic link that leads out of the vault is not followed.
    const text = tryOr("", () => readNote(place, path));
    treeReader.texts.set(blob, text);
    if (isNote(path)) treeReader.noteCache.learn({ path, blob }, text);
  }
  const after = {
    ...(await scriptureAt(treeReader, diff.to, config)),
    text: (path: string) => readNote(place, path),
    exists: (path: string) => existsOnDisk(place, path),
    failureOf: failuresIn(place),
  };
  const before = await committedScripture(treeReader, diff, after);
  const change: Change = { before, after, mode: "whole", touched: diff.touched };
  return { ...line, head: (await status).head, change };
}

function reviewTreeReader(workspace: DiskWorkspace, own: Scripture, noteCache: NoteCache): ReviewTreeReader {
  const versions = reviewNoteCache(workspace, own, noteCache);
  return { ...openTreeReader(requireGit(workspace.place), versions), noteCache: versions };
}

/** The whole vault of one other line of work, with that line's code. */
export async function scriptureOfLine(
  workspace: DiskWorkspace,
  noteCache: NoteCache,
  line: LineOfWork,
): Promise<Scripture> {
  const { config } = workspace;
  const treeReader = reviewTreeReader(workspace, await workspace.scripture(), noteCache);
  const { change } = await (line.place
    ? loadLine(treeReader, line, config)
    : loadBranch(treeReader, line, config));
  return change.after;
}

type Loaded = LoadedLine | LoadedBranch;

const vaultOf = (line: Loaded): LineVault => ({
  name: line.name,
  ...(line.place ? { vault: line.place.vault } : { asOf: line.time }),
  scripture: line.change.after,
});

/** The paths of the main line's notes that another line has renamed, and that the main one has not edited since. */
async function renamedIn(treeReader: TreeReader, main: LoadedLine, line: Loaded): Promise<string[]> {
  const { repo, prefix } = treeReader.place;
  const [{ typed, tree }, { after }] = [main.change.after, line.change];
  const missing = typed()
    .map(({ path }) => path)
    .filter((path) => !after.noteAt(path));
  if (!missing.some((path) => line.place ?? line.touched.has(path))) return [];
  const fork = await treeAt(repo, await forkOf(main.place, line));
  const gone = missing.filter((path) => tree?.blob(prefix + path) === fork.blob(prefix + path));
  if (gone.length === 0) return [];
  const touched = new Set(gone.map((path) => prefix + path));
  await prefetch(treeReader, blobsToRead(fork, prefix, touched));
  const before = await scriptureAt(treeReader, fork, after.config);
  const change: Change = { before, after, mode: "replay", touched };
  return gone.filter((path) => pathAfter(change, path) !== path);
}

async function unmergedIn(
  treeReader: TreeReader,
  main: LoadedLine,
  others: readonly Loaded[],
): Promise<Unmerged> {
  const base = { place: main.place, scripture: main.change.after };
  const { prefix, tree } = base.scripture;
  function differing(line: Loaded): string[] {
    const { after } = line.change;
    const paths = line.place ? after.notes.map(({ path }) => path) : [...line.touched];
    return paths.filter((path) => after.tree?.blob(prefix + path) !== tree?.blob(prefix + path));
  }
  // All branches are read with one call to git.
  const groups: Loaded[][] = [
    ...others.flatMap((line) => (line.place ? [[line]] : [])),
    others.filter((line) => !line.place),
  ];
  const versions = await Promise.all(
    groups.map((lines) => readVersions(base, lines, lines.flatMap(differing))),
  );
  const [{ changed, counting }, renamed] = await Promise.all([
    compareVersions(
      base,
      versions.flat().filter(({ line, path }) => line.change.after.noteAt(path)),
    ),
    Promise.all(others.map((line) => renamedIn(treeReader, main, line))),
  ]);
  return {
    sources: new Map([...counting].map(([path, { line }]) => [path, vaultOf(line)])),
    changed: changed.map(({ line, path }) => [vaultOf(line), path]),
    renamed: new Set(renamed.flat()),
  };
}

/** Looks at every line of work. One that cannot be read is a gap, and hides no other. */
export async function readAllWork(
  workspace: DiskWorkspace,
  noteCache: NoteCache,
  wanted: Wanted = {},
): Promise<AllWork> {
  const { place } = workspace;
  const [change, head] = await Promise.all([workspace.pending(), workspace.head()]);
  const own: LoadedLine = { ...worktreeLine(place), head, change };
  if (!inGit(place) || !place.configured)
    return { lines: [own], branches: [], loaded: [], present: combineVaults(vaultOf(own)), gaps: [] };

  const treeReader = reviewTreeReader(workspace, change.after, noteCache);
  const gaps: string[] = [];
  const others = await Promise.all(
    otherWorktrees(place).map((line) =>
      loadLine(treeReader, line, workspace.config).catch((error: unknown) => {
        gaps.push(`The worktree ${line.name} could not be read, and is left out: ${messageOf(error)}`);
        return [];
      }),
    ),
  );
  const all = [own, ...others.flat()];
  for (const line of all) {
    if (line.place.repo && isRebasing(line.place.repo))
      gaps.push(
        `The worktree ${line.name} is in the middle of a rebase, so some of its work may be missing.`,
      );
  }
  const main = all.find(isMainWorktree) ?? own;
  const linked = all.filter((line) => line !== main);
  const branches = await branchLines(requireGit(main.place), workspace.config);
  const base = { place: main.place, scripture: main.change.after };
  const loaded: LoadedBranch[] = [];
  const { worthwhile, gaps: leftOut } = await worthLoading(base, branches, wanted);
  gaps.push(...leftOut);
  for (const line of worthwhile) {
    await loadBranch(treeReader, line, workspace.config).then(
      (branch) => loaded.push(branch),
      (error: unknown) => gaps.push(`${line.name} could not be read, and is left out: ${messageOf(error)}`),
    );
  }
  const present = combineVaults(vaultOf(main), await unmergedIn(treeReader, main, [...linked, ...loaded]));
  return { lines: [main, ...linked], branches, loaded, present, treeReader, gaps };
}
