import { basename, dirname, join } from "node:path";
import { Failure } from "../errors.ts";
import { judge, type JudgeOptions } from "../rules/judging/judge.ts";
import { type Change, isError, type Problem } from "../rules/rule.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../scripture/config/config.ts";
import { openCode, spanning } from "../workspace/code.ts";
import { driftsSince } from "../workspace/drift.ts";
import { commitOf, fields, forkPoint, git, gitValue, mergeBase, requireCommit } from "../git/git.ts";
import { type Merge, mergesSince, openHistory } from "../workspace/history.ts";
import { incoming, isSquashedByReset, type Parent } from "./incoming.ts";
import { findPlace, type GitPlace, type Place, placeOf } from "../workspace/place.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { changedSinceProof, failuresIn } from "../workspace/run-records.ts";
import { type TreeReader, changeOf, prefixBefore } from "../workspace/tree-reader.ts";
import { gitStatus, stagedDiff, stagingEnv, type TreeDiff, diffBetween } from "../git/tree.ts";
import { becomes } from "../rules/judging/identity.ts";
import { type Commit } from "../git/history.ts";
import { valueOf } from "../scripture/properties.ts";
import { criterionNotesOf } from "../scripture/relations.ts";
import { type TypedNote } from "../scripture/scripture.ts";
import { verdictOf } from "../scripture/verdict.ts";

export interface GateResult {
  /** Missing where there is no vault to judge yet. */
  readonly change?: Change;
  readonly problems: readonly Problem[];
}

/** Whether a commit's history ever held this file. */
async function everHeld(repo: Repo, commit: string, pathspec: string): Promise<boolean> {
  if (!(await commitOf(repo.root, commit))) return false;
  return (await git(repo.root, ["rev-list", "-1", commit, "--", pathspec])) !== "";
}

/** For the git hook: the vault that this commit is about. None on a branch that has never had one. */
export async function committedPlace(cwd: string, option?: string): Promise<Place | undefined> {
  const repo = findRepo(cwd);
  const place = await findPlace(cwd, option);
  if (!repo || (place?.configured && place.repo?.root === repo.root)) return place;
  const anywhere = `:(glob)**/${CONFIG_FILE}`;
  const [staged] = fields(await git(repo.root, ["ls-files", "-z", anywhere], { env: stagingEnv() }));
  if (staged)
    return {
      ...placeOf(repo.root),
      prefix: staged.slice(0, -CONFIG_FILE.length),
      vault: dirname(join(repo.root, staged)),
    };
  if (await everHeld(repo, "HEAD", anywhere)) throw vaultGone(CONFIG_FILE);
  return undefined;
}

/** For the git hook: a vault that is new, and so not judged, may not take the place of one that HEAD holds. */
export async function requireNoOtherVault(place: GitPlace): Promise<void> {
  const { from, to } = await stagedDiff(place.repo);
  const other = from.paths().find((path) => basename(path) === CONFIG_FILE && to.blob(path));
  if (!other) return;
  throw new Failure(
    `${configPath(place)} hides the committed ${other} from the gate. Remove one and stage that, or name the vault in NW_KB_VAULT.`,
  );
}

const vaultGone = (path: string): Failure =>
  new Failure(
    `${path} is gone, so nothing can be judged. Restore it, or take the gate out with \`nw-kb uninstall\`.`,
  );

const configPath = (place: GitPlace): string => place.prefix + CONFIG_FILE;

/** Whether the vault starts with this diff, or has yet to. Its first state is the baseline, and is not judged. */
const predatesVault = async (place: GitPlace, diff: TreeDiff, from: string): Promise<boolean> =>
  prefixBefore(diff, place.prefix) === undefined &&
  !(await everHeld(place.repo, from, `:(literal)${configPath(place)}`));

async function parentChanges(treeReader: TreeReader, parents: readonly Parent[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const { tip, base = tip } of parents) {
    const diff = await diffBetween(treeReader.place.repo, base, tip);
    const change = await changeOf(treeReader, diff, "replay", DEFAULT_CONFIG);
    changes.push({
      ...change,
      code: openCode(treeReader.place, diff),
      history: openHistory(treeReader, base),
    });
  }
  return changes;
}

/** A diff from a commit as the rules see it, with its history. None where there is no vault yet. */
async function changeFrom(
  treeReader: TreeReader,
  diff: TreeDiff,
  from: string,
  mode: Change["mode"],
  merges: readonly Merge[],
): Promise<Change | undefined> {
  const { place } = treeReader;
  const isBaseline = await predatesVault(place, diff, from);
  if (!diff.to.blob(configPath(place))) {
    if (isBaseline) return undefined;
    throw vaultGone(configPath(place));
  }
  const change = await changeOf(treeReader, diff, mode);
  return isBaseline
    ? { ...change, before: undefined }
    : { ...change, history: openHistory(treeReader, from, merges) };
}

/** These rules are milder where history is replayed. */
const isOfProof = ({ rule }: Problem): boolean => rule === "criterion-unproven" || rule === "arc-unfinished";

/** Unstaged code may be the cause of such an error, and a squash or a pick that was made by hand may excuse it. */
const isProofError = (problem: Problem): boolean => isError(problem) && isOfProof(problem);

/** Git's index against HEAD. The working tree is looked at only to explain a refusal. */
export async function judgeStaged(treeReader: TreeReader): Promise<GateResult> {
  const { repo } = treeReader.place;
  const [diff, parents] = await Promise.all([stagedDiff(repo), incoming(repo)]);
  const merges = parents.flatMap(({ tip, merged }) => (merged ? { ours: "HEAD", theirs: tip } : []));
  const staged = await changeFrom(treeReader, diff, "HEAD", parents.length > 0 ? "replay" : "commit", merges);
  if (!staged) return { problems: [] };
  const change: Change = {
    ...staged,
    code: openCode(treeReader.place, diff),
    parents: await parentChanges(treeReader, parents),
    after: { ...staged.after, failureOf: failuresIn(treeReader.place) },
  };
  let { mode } = change;
  let problems = await judge(change);
  if (problems.some(isProofError)) {
    const { isPicked } = await import("./excuses.ts");
    const [status, ...replays] = await Promise.all([
      gitStatus(repo, stagingEnv()),
      isSquashedByReset(repo),
      isPicked(repo, change, problems.filter(isProofError)),
    ]);
    const explained = {
      unstaged: new Set(status.unstaged),
      changedSinceProof: changedSinceProof(treeReader.place),
    };
    if (replays.includes(true)) mode = "replay";
    problems = await judge({ ...change, ...explained, mode });
  }
  if (mode === "replay" && merges.length === 0)
    await (await import("./excuses.ts")).rememberReplay(treeReader.place);
  if (problems.length > 0)
    problems = await (await import("./excuses.ts")).unexcused(treeReader, change, problems);
  return { change, problems };
}

/**
 * The gate's verdict on a commit that has one parent. It is judged as replayed history, unless it is surely no rebase,
 * squash or pick.
 */
async function judgeMade(
  { place }: TreeReader,
  commit: { id: string; parent: string },
  change: Change,
  options?: JudgeOptions,
): Promise<Problem[]> {
  const problems = await judge(change, options);
  const { after } = change;
  const closed = after.ofType("arc").filter((arc) => becomes(change, arc, "done"));
  if (closed.length === 0 && !problems.some(isOfProof)) return problems;
  // A proof with no verdict was made by version 0.1.0, whose gate asked less of a close.
  const isOld = (note: TypedNote): boolean => !!valueOf(note, "proof") && !verdictOf(note).verdict;
  if (closed.some((arc) => criterionNotesOf(after, arc).some(isOld))) return problems;
  const strict = await judge({ ...change, mode: "commit", drifts: undefined }, options);
  const refusals = strict.filter(isProofError);
  const isStrict =
    refusals.length > 0 && (await (await import("./excuses.ts")).isOrdinary(place, commit, change, refusals));
  return isStrict ? strict : problems;
}

/** HEAD against its merge base with a revision, or against the vault's baseline if that came later. */
export async function changeSince(
  treeReader: TreeReader,
  revision: string,
): Promise<{ from: string; change: Change }> {
  const { place } = treeReader;
  let from = await forkPoint(place.repo.root, revision);
  let diff = await diffBetween(place.repo, from, "HEAD");
  if (await predatesVault(place, diff, from)) {
    const history = await gitValue(place.repo.root, [
      "rev-list",
      "HEAD",
      "--",
      `:(literal)${configPath(place)}`,
    ]);
    if (!history) throw new Failure(`HEAD has no ${configPath(place)}. Commit the vault first.`);
    from = history.slice(history.lastIndexOf("\n") + 1);
    diff = await diffBetween(place.repo, from, "HEAD");
  }
  const change = await changeFrom(treeReader, diff, from, "replay", await mergesSince(place.repo.root, from));
  if (!change) throw vaultGone(configPath(place));
  return { from, change: { ...change, code: openCode(place, diff, spanning(place, ["HEAD", `^${from}`])) } };
}

export async function judgeSince(treeReader: TreeReader, revision: string): Promise<GateResult> {
  const { place } = treeReader;
  const { from, change } = await changeSince(treeReader, revision);
  const head = await requireCommit(place.repo.root, "HEAD");
  const drifts = await driftsSince(place, change.after, head, from);
  const [judged, options] = [{ ...change, drifts }, { levels: change.after.config.levels }];
  const isOneCommit = (await git(place.repo.root, ["rev-parse", `${head}^@`])).trim() === from;
  const problems = isOneCommit
    ? judgeMade(treeReader, { id: head, parent: from }, judged, options)
    : judge(judged, options);
  return { change, problems: await problems };
}

/** A commit against its parents, as the gate would have judged it. `diff` leads to it from the first parent. */
export async function judgeCommit(
  treeReader: TreeReader,
  diff: TreeDiff,
  { id, parents: [first, ...others] }: Pick<Commit, "id" | "parents">,
): Promise<GateResult> {
  if (!first) return { problems: [] };
  const merges = others.map((theirs) => ({ ours: first, theirs }));
  const made = await changeFrom(treeReader, diff, first, "replay", merges);
  if (!made) return { problems: [] };
  const change = { ...made, code: openCode(treeReader.place, diff, {}) };
  if (others.length === 0)
    return { change, problems: await judgeMade(treeReader, { id, parent: first }, change) };
  const problems = await judge(change);
  // The other parents can only excuse, and reading them is costly.
  if (!problems.some(isError)) return { change, problems };
  const { root } = treeReader.place.repo;
  const parents = await Promise.all(
    others.map(async (tip) => ({ tip, base: await mergeBase(root, first, tip) })),
  );
  return { change, problems: await judge({ ...change, parents: await parentChanges(treeReader, parents) }) };
}
