// The review's side of the lines of work that have no worktree here: reading one whole, and acting on a note in it.
import { Refusal } from "../errors.ts";
import { applyEdits, treeAt } from "../git/tree.ts";
import { isMarkdown } from "../notes/note.ts";
import { maskAdded } from "../notes/secrets.ts";
import type { Workspace } from "../operations/workspace.ts";
import { shellWord } from "../reports/review/acts.ts";
import type { Change } from "../rules/rule.ts";
import { takesActs } from "../scripture/authority.ts";
import type { Config } from "../scripture/config/config.ts";
import { withStanding } from "../scripture/standing.ts";
import { type CrewPlace, hasRemote } from "../workspace/crew-place.ts";
import type { BranchLine } from "../workspace/lines/lines.ts";
import { type Base, readVersions, withVersions } from "../workspace/lines/versions.ts";
import { actBetween, queueAct } from "../workspace/remote/acts.ts";
import { scriptureAt } from "../workspace/tree-reader.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import type { ReviewTreeReader } from "./all-work.ts";
import { refresh } from "./machines.ts";

export interface LoadedBranch extends BranchLine {
  readonly change: Change;
}

/**
 * The lines that are worth reading whole: those that changed the vault since a time, and older ones with a note that
 * waits for the architect or settles one of the base's. However many others there are, they cost one call to git.
 */
export async function worthLoading(
  base: Base,
  lines: readonly BranchLine[],
  since: number,
): Promise<BranchLine[]> {
  const old = lines.filter(({ time }) => time < since);
  const versions = await readVersions(
    base,
    old,
    old.flatMap(({ touched }) => [...touched].filter(isMarkdown)),
  );
  const acts = versions.filter(({ note }) => note && takesActs(note));
  const waits = withStanding(withVersions(base.scripture, acts), "open", "proposed", "unconfirmed");
  const needed = new Set(
    acts
      .filter(({ path, note }) => base.scripture.typedAt(path) ?? (note && waits(note)))
      .map(({ line }) => line),
  );
  return lines.filter((line) => line.touched.size > 0 && (line.time >= since || needed.has(line)));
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
    treeReader.noteCache.learn({ path: path.slice(prefix.length), blob }, text);
  }
  const after = await scriptureAt(treeReader, applyEdits(tree, edits).to, config);
  return { ...line, change: { before: after, after, mode: "whole", touched: new Set() } };
}

/** A workspace whose writes touch no file and no branch: they go over the remote, to the worktree that has the note. */
export function workspaceOnBranch(
  workspace: DiskWorkspace,
  place: CrewPlace,
  { name, branch, change }: LoadedBranch,
  id: string,
): Workspace & Pick<DiskWorkspace, "place"> {
  const checkOut = `To write on that branch, give it a worktree and try again: git worktree add ../FOLDER ${shellWord(branch ?? "BRANCH")}`;
  if (!hasRemote(place)) {
    const travel = `To send your word to its agent, set this here and on its machine: git config nw-kb.remote ${name.split("/")[0] ?? ""}`;
    throw new Refusal(
      `${id} lies on the branch ${name}, which has no worktree here. ${name === branch ? checkOut : `${travel}\n${checkOut}`}`,
    );
  }
  return {
    ...workspace,
    scripture: () => Promise.resolve(change.after),
    pending: () => Promise.resolve(change),
    async update(path, edit) {
      const old = change.after.text(path);
      const act = actBetween(place, workspace.config, path, old, maskAdded(old, edit(old)));
      if (!act)
        throw new Refusal(
          `${id} has not landed, and only an answer, a verdict or a confirmation travels to another machine. ${checkOut}`,
        );
      queueAct(place, { ...act, branch });
      await refresh(place);
    },
  };
}
