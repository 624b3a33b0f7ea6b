import { Failure, messageOf } from "../errors.ts";
import { arcsClosedBy, type Closing, closingOf } from "../reports/review/closing.ts";
import { unfoundedFixes } from "../reports/review/audit-flags.ts";
import { decidedByAgents } from "../reports/review/act-flags.ts";
import { flagsIn, type UnattributedFlag } from "../reports/review/flags.ts";
import { type CriterionMove, movesIn } from "../reports/review/progress.ts";
import { earlier } from "../rules/judging/identity.ts";
import { type Change, isError } from "../rules/rule.ts";
import { CONFIG_FILE, DEFAULT_CONFIG } from "../scripture/config/config.ts";
import { agentOf } from "../scripture/journal.ts";
import type { CodeTree, TypedNote } from "../scripture/scripture.ts";
import { judgeCommit } from "../gate/gate.ts";
import { fields, git, GitFailure } from "../git/git.ts";
import type { Commit } from "../git/history.ts";
import type { Repo } from "../git/repo.ts";
import type { GitPlace } from "../workspace/place.ts";
import { type TreeReader, changeOf, prefixBefore } from "../workspace/tree-reader.ts";
import { applyEdits, editsSinceFork, treeAt, type TreeDiff } from "../git/tree.ts";
import type { ReadArcPast } from "./arc-past.ts";
import { recordFlags } from "./records.ts";
import { doubtFlags, unmovedFlag } from "../reports/review/proof-flags.ts";
import { withEasedDiff } from "./check-diffs.ts";

/** What the review tells of one change. Plain data, which no later commit changes. */
export interface ChangeSummary {
  readonly flags?: readonly UnattributedFlag[];
  readonly closed?: readonly Closing[];
  readonly moves?: readonly CriterionMove[];
  readonly decided?: readonly string[];
  readonly audits?: readonly string[];
  /** The agent whose journal or handoff it wrote in, if there is just one. */
  readonly writer?: string;
}

export interface ReviewContext {
  readonly treeReader: TreeReader;
  /** Git's user.name. */
  readonly architect: string;
  readonly arcPast: ReadArcPast;
  readonly prefixes: () => Promise<string[]>;
}

/** Every folder in which the vault has lain. */
export async function prefixesOf({ repo, prefix }: GitPlace, tips: readonly string[]): Promise<string[]> {
  const follow = ["--follow", "--name-only", "-z", "--format="];
  const log = await git(repo.root, [
    "--literal-pathspecs",
    "log",
    ...follow,
    ...tips,
    "--",
    prefix + CONFIG_FILE,
  ]);
  return [...new Set(fields(log))].flatMap((path) =>
    path.endsWith(CONFIG_FILE) ? path.slice(0, -CONFIG_FILE.length) : [],
  );
}

/** A commit from before the vault was moved is judged where the vault lay then. */
async function contextFor(context: ReviewContext, { from, to }: TreeDiff): Promise<ReviewContext> {
  const { treeReader } = context;
  const holds = (prefix: string): boolean => [from, to].some(({ blob }) => blob(prefix + CONFIG_FILE));
  const prefix = holds(treeReader.place.prefix) ? undefined : (await context.prefixes()).find(holds);
  return prefix === undefined
    ? context
    : { ...context, treeReader: { ...treeReader, place: { ...treeReader.place, prefix } } };
}

/** The repository just before a file was first committed. None if that commit has no parent here. */
async function treeBeforeAdding(
  repo: Repo,
  tips: readonly string[],
  path: string,
): Promise<CodeTree | undefined> {
  const log = ["--literal-pathspecs", "log", "-1", "--follow", "--diff-filter=AC", "--format=%P"];
  const [parent] = (await git(repo.root, [...log, ...tips, "--", path])).split(/\s/);
  return parent ? treeAt(repo, parent) : undefined;
}

export async function summariseChange(
  context: ReviewContext,
  change: Change,
  parents: readonly string[],
  subject?: string,
): Promise<ChangeSummary> {
  const { before, after, touched } = change;
  const ofRecords = await recordFlags(context.treeReader.place.repo, { change, parents, subject });
  if (before?.typed === after.typed) return { flags: ofRecords };
  const closed: Closing[] = [];
  for (const arc of arcsClosedBy(change))
    closed.push(
      closingOf(change, arc, earlier(change, arc) && (await context.arcPast(change, arc, parents))),
    );
  const codeBefore = (finding: TypedNote) =>
    treeBeforeAdding(context.treeReader.place.repo, parents, (before ?? after).prefix + finding.path);
  const logs = [...after.ofType("journal"), ...after.ofType("handoff")];
  const writers = new Set(logs.filter(({ path }) => touched.has(after.prefix + path)).map(agentOf));
  return {
    flags: [
      ...(await flagsIn(change, context.architect)),
      ...(await Promise.all(
        doubtFlags(change).map((flag) => withEasedDiff(context.treeReader.place.repo.root, after.tree, flag)),
      )),
      ...closed.flatMap(unmovedFlag),
      ...ofRecords,
      ...(before ? await unfoundedFixes({ ...change, before }, codeBefore) : []),
    ],
    decided: decidedByAgents(change, context.architect),
    closed,
    moves: movesIn(change),
    audits: after.ofType("audit").flatMap((audit) => (earlier(change, audit) ? [] : audit.id)),
    writer: writers.size === 1 ? [...writers][0] : undefined,
  };
}

/** A problem's first sentence says what was found. How to mend it is for whoever commits. */
const withoutAdvice = (message: string): string =>
  message.replace(/("[^"]*"|\[\[.*?\]\])|(?<=\.) [A-Z][^]*/g, "$1");

/** Why the gate would have refused a commit, if it would. */
async function refusals(treeReader: TreeReader, commit: Commit, diff: TreeDiff): Promise<string[]> {
  try {
    const { problems } = await judgeCommit(treeReader, diff, commit);
    return problems
      .filter(isError)
      .map(({ rule, path, line, message }) => `${rule}, ${path}:${line}: ${withoutAdvice(message)}`);
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof GitFailure) throw error;
    // Settings that are gone or broken are held against the commit that made them so, and no later one.
    return diff.touched.has(treeReader.place.prefix + CONFIG_FILE) ? [messageOf(error)] : [];
  }
}

/** What a merge did beyond taking each side's work: it may have added to that, or left some out. */
async function ownPart(
  { place }: TreeReader,
  diff: TreeDiff,
  [first = "", ...others]: readonly string[],
): Promise<TreeDiff> {
  const sides = await Promise.all(others.map((other) => editsSinceFork(place.repo, first, other)));
  const brought = new Map(sides.flatMap((side) => [...side]));
  const paths = [...diff.touched, ...brought.keys()];
  return applyEdits(
    applyEdits(diff.from, brought).to,
    new Map(paths.map((path) => [path, diff.to.blob(path)])),
  );
}

/** A diff as the rules see it. The vault's first commit has no `before`, and settings that were lost are the defaults. */
export async function wholeChange(treeReader: TreeReader, diff: TreeDiff): Promise<Change | undefined> {
  const { prefix } = treeReader.place;
  const hadVault = prefixBefore(diff, prefix) !== undefined;
  if (!hadVault && !diff.to.blob(prefix + CONFIG_FILE)) return undefined;
  const change = await changeOf(treeReader, diff, "replay", DEFAULT_CONFIG);
  return hadVault ? change : { ...change, before: undefined };
}

export async function summariseCommit(
  given: ReviewContext,
  commit: Commit,
  diff: TreeDiff,
): Promise<ChangeSummary> {
  const context = await contextFor(given, diff);
  const { treeReader } = context;
  const isMerge = commit.parents.length > 1;
  const own = isMerge ? await ownPart(treeReader, diff, commit.parents) : diff;
  const change = own.touched.size > 0 && (await wholeChange(treeReader, own));
  const summary = change ? await summariseChange(context, change, commit.parents, commit.subject) : {};
  const details = await refusals(treeReader, commit, diff);
  const bypassed: UnattributedFlag = {
    kind: "bypassed",
    title: commit.subject,
    details,
    edits: [],
    decisions: [],
  };
  return details.length > 0 ? { ...summary, flags: [bypassed, ...(summary.flags ?? [])] } : summary;
}
