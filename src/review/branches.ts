// The review's side of the lines of work that have no worktree here: reading one whole, and acting on a note in it.
import { Refusal } from "../errors.ts";
import { applyEdits, treeAt } from "../git/tree.ts";
import { maskAdded } from "../notes/secrets.ts";
import type { Workspace } from "../operations/workspace.ts";
import type { Change } from "../rules/rule.ts";
import type { Config } from "../scripture/config/config.ts";
import { type CrewPlace, crewPlaceOf, hasRemote } from "../workspace/crew-place.ts";
import type { BranchLine } from "../workspace/lines/lines.ts";
import { inGit, type Place } from "../workspace/place.ts";
import { queueAct } from "../workspace/remote/acts.ts";
import { scriptureAt } from "../workspace/tree-reader.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import type { ReviewTreeReader } from "./all-work.ts";

export interface LoadedBranch extends BranchLine {
  readonly change: Change;
}

export async function loadBranch(
  treeReader: ReviewTreeReader,
  line: BranchLine,
  config: Config,
): Promise<LoadedBranch> {
  const { repo, prefix } = treeReader.place;
  const tree = await treeAt(repo, line.tip);
  const edits = new Map<string, string>();
  for (const [path, text] of line.texts ?? []) {
    if (!path.startsWith(prefix)) continue;
    // Git has no object for this text, so it gets an id that no commit holds.
    const blob = tree.hash(text).padEnd(40, "0");
    edits.set(path, blob);
    treeReader.texts.set(blob, text);
    await treeReader.noteCache.learn({ path: path.slice(prefix.length), blob }, text);
  }
  const after = await scriptureAt(treeReader, applyEdits(tree, edits).to, config);
  return { ...line, change: { before: after, after, mode: "whole", touched: new Set() } };
}

/** Exchanges with the crew's remote, if it has one, unless that was just done. Gives why it failed, if it did. */
export async function refresh(place: Place, rest = 0): Promise<string | undefined> {
  const crewPlace = inGit(place) && place.configured ? await crewPlaceOf(place) : undefined;
  if (!crewPlace || !hasRemote(crewPlace)) return undefined;
  const { bestEffort, publish } = await import("../workspace/remote/publish.ts");
  return bestEffort(crewPlace, "review", rest, () => publish(crewPlace));
}

/** A workspace whose writes touch no file and no branch: they go over the remote, to the worktree that has the note. */
export function workspaceOnBranch(
  workspace: DiskWorkspace,
  place: CrewPlace,
  { name, branch, change }: LoadedBranch,
  id: string,
): Workspace & Pick<DiskWorkspace, "place"> {
  if (!hasRemote(place)) {
    const way =
      name === branch
        ? `Give it one, and try again: git worktree add ../FOLDER ${name}`
        : `To send your word to its agent, run this here and on its machine, and try again: git config nw-kb.remote ${name.split("/")[0] ?? ""}`;
    throw new Refusal(`${id} lies on the branch ${name}, which has no worktree here. ${way}`);
  }
  return {
    ...workspace,
    scripture: () => Promise.resolve(change.after),
    pending: () => Promise.resolve(change),
    async update(path, edit) {
      const old = change.after.text(path);
      queueAct(place, workspace.config, path, [old, maskAdded(old, edit(old))], branch);
      await refresh(place);
    },
  };
}
