import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf, Refusal } from "../errors.ts";
import { isHidden, isNote } from "../notes/note.ts";
import { lookUp } from "../operations/find.ts";
import type { Workspace } from "../operations/workspace.ts";
import { type Branch, type Holder, type Present, presentOf } from "../reports/review/present.ts";
import { pathAfter } from "../rules/judging/identity.ts";
import type { Change } from "../rules/rule.ts";
import { CONFIG_FILE, type Config } from "../scripture/config/config.ts";
import type { Tree } from "../scripture/scripture.ts";
import { mergeBase } from "../git/git.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import { agentName, type GitPlace, inGit, type Place, rootOf } from "../workspace/place.ts";
import {
  type TreeReader,
  blobsToRead,
  committedScripture,
  openTreeReader,
  prefetch,
  scriptureAt,
} from "../workspace/tree-reader.ts";
import { gitStatus, treeAt, workingDiff } from "../git/tree.ts";
import { existsOnDisk, readNote, vaultFiles } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { isRebasing, siblingsOf } from "../workspace/worktrees.ts";
import { type Versions, versionsOf } from "./versions.ts";

/** A worktree, with what lies there uncommitted. */
export interface Desk {
  readonly place: Place;
  readonly name: string;
  readonly head?: string;
  readonly change: Change;
}

export type ReviewTreeReader = TreeReader & { readonly noteCache: Versions };

export interface Desks {
  /** The main worktree's first. */
  readonly desks: readonly [Desk, ...Desk[]];
  readonly present: Present;
  /** Missing outside git. */
  readonly treeReader?: ReviewTreeReader;
  readonly gaps: readonly string[];
}

const nameOf = (place: Place): string => agentName(basename(rootOf(place)));

async function otherDesk(treeReader: ReviewTreeReader, place: GitPlace, config: Config): Promise<Desk> {
  const status = gitStatus(place.repo);
  const step = await workingDiff(place.repo, status);
  const { prefix } = place;
  for (const full of step.touched) {
    const [path, blob] = [full.slice(prefix.length), step.to.blob(full)];
    if (!blob || !full.startsWith(prefix) || isHidden(path) || !(isNote(path) || path === CONFIG_FILE))
      continue;
    // A symbolic link that leads out of the vault is not followed.
    const text = await Promise.resolve()
      .then(() => readNote(place, path))
      .catch(() => "");
    treeReader.texts.set(blob, text);
    if (isNote(path)) await treeReader.noteCache.learn({ path, blob }, text);
  }
  const after = {
    ...(await scriptureAt(treeReader, step.to, config)),
    text: (path: string) => readNote(place, path),
    exists: (path: string) => existsOnDisk(place, path),
  };
  const before = await committedScripture(treeReader, step, after);
  const change: Change = { before, after, mode: "whole", touched: step.touched };
  return { place, name: nameOf(place), head: (await status).head, change };
}

const holderOf = ({ place: { vault }, name, change }: Desk): Holder => ({
  name,
  vault,
  scripture: change.after,
  written: (path) => statSync(join(vault, path), { throwIfNoEntry: false })?.mtimeMs ?? 0,
});

/** What a linked worktree has done since it left the main one, whether committed or not. */
async function branchOf(treeReader: TreeReader, main: Desk, desk: Desk): Promise<Branch> {
  const { repo, prefix } = treeReader.place;
  const { after } = desk.change;
  const fork = main.head && desk.head && (await mergeBase(repo.root, main.head, desk.head));
  const base = await treeAt(repo, fork);
  const differs = (path: string, one?: Tree, other?: Tree): boolean =>
    one?.blob(prefix + path) !== other?.blob(prefix + path);
  const mainTree = main.change.after.tree;
  const ahead = after.notes
    .filter(({ path }) => differs(path, after.tree, base) && differs(path, after.tree, mainTree))
    .map(({ path }) => [path, differs(path, mainTree, base)] as const);
  const gone = main.change.after.typed
    .map(({ path }) => path)
    .filter((path) => !after.noteAt(path) && !differs(path, mainTree, base));
  const touched = new Set(gone.map((path) => prefix + path));
  await prefetch(treeReader, touched.size > 0 ? blobsToRead(base, prefix, touched) : []);
  const before = touched.size > 0 ? await scriptureAt(treeReader, base, after.config) : undefined;
  const change: Change = { before, after, mode: "replay", touched };
  const renamed = gone.filter((path) => pathAfter(change, path) !== path);
  return { ...holderOf(desk), ahead: new Map(ahead), renamed };
}

/** Looks at every worktree. One that cannot be read is a gap, and hides no other. */
export async function readDesks(workspace: DiskWorkspace, noteCache: NoteCache): Promise<Desks> {
  const { place } = workspace;
  const [change, head] = await Promise.all([workspace.pending(), workspace.head()]);
  const own: Desk = { place, name: nameOf(place), head, change };
  if (!inGit(place) || !place.configured)
    return { desks: [own], present: presentOf(holderOf(own)), gaps: [] };

  const versions = versionsOf(workspace, change.after, noteCache);
  const treeReader = { ...openTreeReader(place, versions), noteCache: versions };
  const gaps: string[] = [];
  const others = await Promise.all(
    siblingsOf(place).map((sibling) =>
      otherDesk(treeReader, sibling, workspace.config).catch((error: unknown) => {
        gaps.push(`The worktree ${sibling.agent} could not be read, and is left out: ${messageOf(error)}`);
        return [];
      }),
    ),
  );
  const all = [own, ...others.flat()];
  for (const desk of all) {
    if (desk.place.repo && isRebasing(desk.place.repo))
      gaps.push(
        `The worktree ${desk.name} is in the middle of a rebase, so some of its work may be missing.`,
      );
  }
  const main = all.find(({ place: { repo } }) => repo?.gitDir === repo?.commonDir) ?? own;
  const linked = all.filter((desk) => desk !== main);
  const branches = await Promise.all(linked.map((desk) => branchOf(treeReader, main, desk)));
  return { desks: [main, ...linked], present: presentOf(holderOf(main), branches), treeReader, gaps };
}

/** Where to write to a note: the worktree whose version of it the review shows. */
export async function workspaceHolding(
  workspace: DiskWorkspace,
  noteCache: NoteCache,
  id: string,
): Promise<Workspace & Pick<DiskWorkspace, "place">> {
  const { desks, present } = await readDesks(workspace, noteCache);
  const holder = present.holding(lookUp(present.scripture, id) ?? "");
  const { place, name, change } = desks.find((desk) => desk.change.after === holder) ?? desks[0];
  if (place.repo && isRebasing(place.repo)) {
    throw new Refusal(
      `${id} lies in the worktree ${name}, which is in the middle of a rebase: aborting that would lose what you write. Try again once it is over.`,
    );
  }
  if (place === workspace.place) return workspace;
  return {
    ...workspace,
    ...vaultFiles(place),
    place,
    scripture: () => Promise.resolve(change.after),
    pending: () => Promise.resolve(change),
  };
}
