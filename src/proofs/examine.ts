// The questions that are asked of a criterion once its command has passed.
import { GitFailure } from "../git/git.ts";
import { shellWord, some } from "../scripture/phrases.ts";
import { checksHash, hasCurrentProof } from "../scripture/proof.ts";
import { type Doubt, isRefusal, type Verdict, verdictOf } from "../scripture/verdict.ts";
import type { CheckForm, RunRecord } from "../workspace/run-records.ts";
import { runControl, type SinceStart, whyHollow } from "./control.ts";
import { findEased } from "./eased.ts";
import { changedChecks, describeChanges } from "./check-changes.ts";
import { lostTests } from "./lost-tests.ts";
import { allowsExtraRuns, hasPassed, type Run } from "./run.ts";
import { quoted, shortName, tally } from "./runners.ts";
import type { CriterionContext } from "./session.ts";

/**
 * Which extra runs are made.
 * - once: none, as for an arc that has closed.
 * - interim: all, unless they were made for these checks.
 * - final: all, unless they were made for these checks and this code.
 * - anew: all, whatever the note says.
 */
export type Depth = "once" | "interim" | "final" | "anew";

export interface Evidence {
  readonly run: Run;
  readonly depth: Depth;
  readonly record: RunRecord;
  /** Files that the run may have seen in another form than a commit would hold. */
  readonly unsure: readonly string[];
}

export interface Conclusion {
  /** Missing where nothing can be concluded, and so nothing is written. */
  readonly verdict?: Verdict;
  /** Why it is not met, and the way on. */
  readonly cause?: string;
  /** The forms to remember, where they were run again. */
  readonly forms?: readonly CheckForm[];
}

const CLEAN_COPY = "a copy that holds only what git would commit";

async function whyUntested(
  context: CriterionContext,
  { run, record, depth }: Evidence,
): Promise<string | undefined> {
  if (run.nothingRan || !run.tests) return run.nothingRan;
  const mayRun = depth !== "once" && allowsExtraRuns(context.criterion);
  const lost = await lostTests(context, record.reds ?? [], run.tests, mayRun);
  if (lost.length === 0) return undefined;
  return `A test that was seen failing is now skipped or gone: ${quoted(lost)}. Put it back under that name, and change the code until it passes. If the test was wrong, propose a decision, then: nw-kb set ${shellWord(context.criterion.id)} amended-by+=DECISION`;
}

/**
 * The control had the same checks, so only the code can have kept its failing tests from running: by skipping them,
 * by ending the runner early, or by no longer starting it. A script may show a runner's output only when it fails.
 */
function whyStopped(
  { checks }: CriterionContext,
  { differences }: SinceStart,
  failing: readonly string[],
  { tests }: Run,
): string | undefined {
  const isListed = (names: readonly string[] = [], name: string): boolean =>
    names.map(shortName).includes(name);
  const expectsSummary =
    checks.runners.length > 0 ||
    differences.some(({ path, from }) => from && !checks.kindOf(path) && checks.isNamed(path));
  const stopped = failing.filter((name) =>
    tests ? isListed(tests.skips, name) && !isListed(tests.passes, name) : expectsSummary,
  );
  if (stopped.length === 0) return undefined;
  const fate = tests ? "is skipped now" : "is not seen to run now, since its runner prints no summary";
  return `A test that fails without the work ${fate}: ${quoted(stopped)}. Undo what keeps it from running, and change the code until it passes. If the output is only hidden, name a JUnit or TAP file in \`report\`.`;
}

/** Hidden edits are harmless if it also passes without them. */
async function whyUnsure(
  { session, criterion, runOn }: CriterionContext,
  { unsure }: Evidence,
): Promise<string | undefined> {
  if (unsure.length === 0) return undefined;
  if (allowsExtraRuns(criterion) && hasPassed(await runOn(await session.today(), CLEAN_COPY)))
    return undefined;
  return `It passed, but not on what would be committed: ${some(unsure, 8)} changed while it ran, or has edits that git does not record (in a submodule, or in a file marked assume-unchanged or skip-worktree). Commit or undo those, and run it again.`;
}

/** What differs between the run in the working tree and the one in the copy, if the copy's is worse. */
function shortfall(here: Run, inCopy: Run, lacksTests: boolean): string | undefined {
  if (!hasPassed(inCopy)) return "fails";
  // Otherwise the working tree may only have run its tests twice, from a build's output too.
  if (lacksTests && (inCopy.tests?.passed ?? 0) < (here.tests?.passed ?? 0)) return "runs fewer tests";
  return (inCopy.tests?.skipped ?? 0) > (here.tests?.skipped ?? 0) ? "skips more tests" : undefined;
}

async function makeExtraRuns(
  context: CriterionContext,
  { run, record }: Evidence,
  base: Verdict,
): Promise<Conclusion> {
  const { session, criterion, checks, runOn } = context;
  const snapshots = session.snapshots();
  const [today, start] = await Promise.all([session.today(), session.startOf(criterion)]);
  const startTree = start.commit ?? (await snapshots.empty());
  const differences = await snapshots.diff(startTree, today);
  const since = {
    start: startTree,
    differences,
    changes: await changedChecks(snapshots, checks, differences, "today"),
  };
  const known = { ...base, changes: await describeChanges(snapshots, since.changes, [startTree, today]) };

  const inCopy = await runOn(today, CLEAN_COPY);
  const { leftOut } = await session.copy();
  const fault = shortfall(
    run,
    inCopy,
    leftOut.some((path) => checks.kindOf(path) === "test"),
  );
  if (fault) {
    const lacks = leftOut.length > 0 ? `, which lacks ${some(leftOut, 8)}` : "";
    const cause = `In the copy: ${inCopy.failure ?? inCopy.nothingRan ?? fault}`;
    return { ...unchecked(known, `it ${fault} in ${CLEAN_COPY}${lacks}`), cause };
  }
  if (start.isCutOff)
    return unchecked(known, "this shallow clone lacks the arc's start (git fetch --unshallow)");

  const { verdict, failing = [], doubt } = await runControl(context, since, inCopy);
  if (verdict === "hollow") return { verdict: { ...known, verdict }, cause: whyHollow(context, since) };
  const stopped = whyStopped(context, since, failing, run);
  if (stopped) return { verdict: { ...known, verdict: "untested" }, cause: stopped };
  const ofKind = (kind: Doubt["kind"]): Doubt[] => base.doubts.filter((one) => one.kind === kind);
  const { eased, rewritten } = await findEased(
    context,
    start,
    ofKind("eased"),
    record.forms ?? [],
    run.tests,
  );
  const doubts = [...eased, ...ofKind("flaky"), ...(doubt ? [asInNote(base, doubt)] : [])];
  const needed = quoted(failing);
  const tests = [
    base.tests,
    base.tests && needed && `failing without the work: ${needed}`,
    rewritten.size > 0 && `rewritten after failing: ${quoted([...rewritten.values()].flat())}`,
  ].filter(Boolean);
  return {
    verdict: { ...known, verdict, doubts, tests: tests.join("; ") || undefined },
    // Today's form has passed, and may yet be weakened before a commit holds it.
    forms: [...rewritten.keys(), { tree: today, head: session.head, checks: base.checks }],
  };
}

/** The same doubt as the note holds it, where it does, since the architect may have seen it. */
const asInNote = ({ doubts }: Verdict, doubt: Doubt): Doubt =>
  doubts.find(({ text }) => text === doubt.text) ?? doubt;

/** The conclusion where the control cannot be made, as when the copy fails on today's code too. */
function unchecked(base: Verdict, text: string): Conclusion {
  const doubts = [
    ...base.doubts.filter(({ kind }) => kind !== "local"),
    asInNote(base, { kind: "local", text }),
  ];
  return { verdict: { ...base, verdict: "unchecked", doubts } };
}

export async function examine(context: CriterionContext, evidence: Evidence): Promise<Conclusion> {
  const { session, criterion } = context;
  const { run, depth } = evidence;
  const old = verdictOf(criterion);
  const checks = checksHash(session.scripture, criterion);
  const base: Verdict = { doubts: old.doubts, tests: run.tests && tally(run.tests), changes: [], checks };

  const untested = await whyUntested(context, evidence);
  if (untested)
    return { verdict: depth === "once" ? old : { ...base, verdict: "untested" }, cause: untested };
  const unsure = await whyUnsure(context, evidence);
  if (unsure) return { cause: unsure };
  if (depth === "once") {
    const stands = hasCurrentProof(session.scripture, criterion) || (await session.isClosed(criterion));
    return { verdict: stands ? old : { ...old, provisional: true } };
  }
  if (!allowsExtraRuns(criterion)) return { verdict: { ...base, verdict: "unchecked" } };

  if (depth !== "anew" && old.checks === checks && old.verdict && !isRefusal(old.verdict)) {
    if (!old.provisional && hasCurrentProof(session.scripture, criterion)) return { verdict: old };
    if (depth === "interim") return { verdict: { ...old, provisional: true } };
  }
  try {
    return await makeExtraRuns(context, evidence, base);
  } catch (error) {
    if (!(error instanceof GitFailure) && !(error instanceof Error && "syscall" in error)) throw error;
    return { ...unchecked(base, "the proving copy could not be made"), cause: error.message };
  }
}
