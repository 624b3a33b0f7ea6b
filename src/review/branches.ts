// The review's side of the lines of work that have no worktree here: reading one whole, and acting on a note in it.
import { Refusal } from "../errors.ts";
import { applyEdits, treeAt } from "../git/tree.ts";
import { isMarkdown } from "../notes/note.ts";
import { maskAdded } from "../notes/secrets.ts";
import { lookUp } from "../operations/find.ts";
import type { Workspace } from "../operations/workspace.ts";
import type { Change } from "../rules/rule.ts";
import { takesActs } from "../scripture/authority.ts";
import type { Config } from "../scripture/config/config.ts";
import { DAY } from "../scripture/dates.ts";
import { count, shellWord, some } from "../scripture/phrases.ts";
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

/** Each idle branch that is read costs time and takes room in the review, and most of many are dead. */
const MOST_IDLE = 5;

/** Which lines to read: those that changed the vault `since` a time, and the one that has the note of this `name`. */
export interface Wanted {
  readonly since?: number;
  readonly name?: string;
}

/**
 * The lines that are worth reading whole: the wanted ones, and the latest few of those that have a note that waits for
 * the architect or settles one of the base's. However many others there are, they cost one call to git.
 */
export async function worthLoading(
  base: Base,
  lines: readonly BranchLine[],
  { since = Infinity, name }: Wanted,
): Promise<{ worthwhile: BranchLine[]; gaps: string[] }> {
  const old = lines.filter(({ time }) => time < Math.min(since, Date.now() - DAY));
  const versions = await readVersions(
    base,
    old,
    old.flatMap(({ touched }) => [...touched].filter(isMarkdown)),
  );
  const acts = versions.filter(({ note }) => note && takesActs(note));
  const scripture = withVersions(base.scripture, acts);
  const waits = withStanding(scripture, "open", "proposed", "unconfirmed");
  const needed = acts.filter(({ path, note }) => base.scripture.typedAt(path) ?? (note && waits(note)));
  const named = name && lookUp(scripture, name);
  const kept = new Set(
    needed.flatMap(({ line, path }) => (line.isMain || line.isDraft || path === named ? line : [])),
  );
  const idle = [...new Set(needed.map(({ line }) => line))]
    .filter((line) => !kept.has(line))
    .sort((a, b) => b.time - a.time);
  for (const line of idle.splice(0, MOST_IDLE)) kept.add(line);
  const gap = `Left out, with what may wait for you there: ${count(idle.length, "idle branch", "idle branches")} (${some(idle.map((line) => line.name))}). Delete those that are dead, or read them with a longer --since.`;
  return {
    worthwhile: lines.filter((line) => line.touched.size > 0 && (kept.has(line) || !old.includes(line))),
    gaps: idle.length > 0 ? [gap] : [],
  };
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
