// Were its checks eased? Their earlier forms are run on today's code.
import { commitOf, GitFailure } from "../git/git.ts";
import { some } from "../scripture/phrases.ts";
import { related } from "../scripture/relations.ts";
import { type Doubt, easedText, readEased } from "../scripture/verdict.ts";
import type { CheckForm } from "../workspace/run-records.ts";
import { editsOf, othersWork, recordedRuns, type Start } from "./arc-history.ts";
import { isGutted } from "./assertions.ts";
import { type CheckChange, changedChecks, linksToMoved, withChecks } from "./check-changes.ts";
import { hasPassed, type Run } from "./run.ts";
import { dueFrom, failingTests, fallsShort, quoted, type TestFailure, type Tests } from "./runners.ts";
import type { CriterionContext } from "./session.ts";

/** What puts an earlier tree's checks on today's code. What others have changed since the commit `since` stays. */
export async function earlierChecks(
  context: CriterionContext,
  tree: string,
  since: string | undefined,
): Promise<CheckChange[]> {
  const { session, criterion, checks } = context;
  const { scripture, place } = session;
  const differences = await session.snapshots().diff(tree, await session.today());
  const changes = await changedChecks(session.snapshots(), checks, differences, "earlier");
  if (!since || !changes.some(({ from }) => from)) return changes;
  const [arc] = related(scripture, criterion, "arc");
  const others = await othersWork(place, scripture, arc, since, checks.isSource);
  const own = differences.flatMap((difference) => {
    const { path, from, to } = difference;
    const work = others.get(path);
    if (!work || (!work.isCertain && checks.isNamed(path))) return difference;
    const theirs = work.blob ? { mode: (from ?? to)?.mode ?? "100644", blob: work.blob } : undefined;
    return work.blob === to?.blob ? [] : { path, from: theirs, to };
  });
  return changedChecks(session.snapshots(), checks, own, "earlier");
}

/** A new test can ease nothing, so it stays. New settings can, as when they skip a test. */
const isNewTest = ({ checks }: CriterionContext, { path, from }: CheckChange): boolean =>
  !from && checks.kindOf(path) === "test";

/** How runners say that a test which was marked as a known failure now passes. */
const NOW_PASSES =
  /XPASS|Expect test to fail|Failing test passed|FAILED \((?:(?:skipped|expected failures)=\d+, )*unexpected successes/;

/** A runner also exits with an error when it finds no test, or when a known failure has been mended. */
function isRed({ failure, tests, tail }: Run): boolean {
  if (failure === undefined || !tests) return failure !== undefined;
  const { passed, failed, failures } = tests;
  if (failed + failures.length === 0) return passed > 0 && !NOW_PASSES.test(tail);
  // Pytest gives no message in its summary for these.
  const isMended = ({ message }: TestFailure): boolean => NOW_PASSES.test(message ?? tail);
  return failures.length < Math.max(1, failed) || !failures.every(isMended);
}

/** The run in which an earlier form of the checks fails on today's code, if it does. */
async function failingRun(
  context: CriterionContext,
  form: string,
  when: string,
  all: readonly CheckChange[],
  now: Tests | undefined,
): Promise<Run | undefined> {
  const { session, checks, runOn } = context;
  const [snapshots, today] = [session.snapshots(), await session.today()];
  const tree = (changes: readonly CheckChange[]) => withChecks(snapshots, today, changes);
  const edited = all.filter((change) => !isNewTest(context, change));
  const added = all.filter((change) => isNewTest(context, change));
  const why = `${some(edited.map(({ path }) => path))} ${when}, on today's code, to see whether the checks were eased`;
  const run = await runOn(await tree(edited), why);
  if (!isRed(run)) return undefined;
  const links = await linksToMoved(snapshots, checks, [form, today]);
  const withLinks = async () =>
    runOn(await tree([...edited, ...links]), "the same with moved code at its old paths too");
  if (links.length > 0 && hasPassed(await withLinks())) return undefined;
  // New settings that leave a failing test out are no help that the new tests need.
  const onlyAdds = edited.every(({ from }) => !from);
  const isFiltered =
    onlyAdds && now && run.tests && run.tests.passed >= now.passed && failingTests(run.tests).length > 0;
  if (added.length === 0 || isFiltered) return run;
  // The new tests may only have missed what was added to a helper or to the settings for them.
  const alone = await runOn(await tree(all), "the same without the new tests");
  const isNamed = ({ path }: CheckChange): boolean => checks.isNamed(path);
  const cannotStart = onlyAdds || (added.some(isNamed) && !edited.some(isNamed));
  return isRed(alone) && (alone.tests?.failed || !cannotStart) ? alone : undefined;
}

async function isAnyGutted(
  { session }: CriterionContext,
  changes: readonly CheckChange[],
  tests: readonly string[],
): Promise<boolean> {
  const texts = await session.snapshots().texts(changes.flatMap(({ from, to }) => [from, to]));
  // The new files may have taken the place of one that is gone.
  const added = changes.map(({ from }, at) => (from ? "" : texts[2 * at + 1])).join("\n");
  return changes.some(({ path, to }, at) =>
    isGutted(path, [texts[2 * at] ?? "", to ? (texts[2 * at + 1] ?? "") : added], tests),
  );
}

interface EarlierForms {
  readonly eased: readonly Doubt[];
  /** The uncommitted forms that still fail but may only have been corrected, each with its failing tests or files. */
  readonly rewritten: ReadonlyMap<CheckForm, readonly string[]>;
}

/**
 * The earlier forms are those at the start, in the commit that started the arc, as last committed with a recorded run,
 * and any that a standing doubt names, which lasts until its form passes. Then come the drafts: those that were
 * committed with no run, and those that `verify` ran. A draft of a test is often wrong, so it is a doubt only if the
 * checks now assert less, or fewer tests run.
 */
export async function findEased(
  context: CriterionContext,
  start: Start,
  standing: readonly Doubt[],
  failed: readonly CheckForm[],
  now: Tests | undefined,
): Promise<EarlierForms> {
  const { session, criterion, checks } = context;
  const { repo, prefix } = session.place;
  const eased: Doubt[] = [];
  const rewritten = new Map<CheckForm, string[]>();
  const told = new Set<string>();

  /** The checks that differ from today's, and the tests that fail with them, if their run does. */
  async function runForm({ tree, head }: CheckForm, when: string) {
    const changes = await earlierChecks(context, tree, head);
    const paths = changes.flatMap((change) => (isNewTest(context, change) ? [] : change.path));
    // A file that one doubt names needs no second one.
    const run =
      !paths.every((path) => told.has(path)) && (await failingRun(context, tree, when, changes, now));
    return {
      changes,
      paths,
      tests: run ? run.tests : undefined,
      failing: run ? failingTests(run.tests).sort() : undefined,
    };
  }

  function doubt(commit: string, paths: readonly string[], failing: readonly string[], old?: Doubt): void {
    for (const path of paths) told.add(path);
    const failure = quoted(failing, 3);
    const text = easedText(some(paths, 8), commit, failure);
    eased.push(old && readEased(old)?.failure === failure ? old : { kind: "eased", text });
  }

  /** Returns whether that commit's checks differ from today's. */
  async function tryCommit(commit: string, old?: Doubt): Promise<boolean> {
    const { paths, failing } = await runForm({ tree: commit, head: commit }, `as of ${commit.slice(0, 7)}`);
    if (failing) doubt(commit, paths, failing, old);
    return paths.length > 0;
  }

  async function tryUncommitted(form: CheckForm): Promise<void> {
    const { changes, paths, tests, failing } = await runForm(form, "as of an earlier run");
    if (!failing) return;
    const subject = `The files as they were when ${criterion.id} was run`;
    const isSkipped = failing.length > 0 && now && tests && fallsShort(now, dueFrom(tests));
    if (isSkipped || (await isAnyGutted(context, changes, failing)))
      doubt(await session.snapshots().commit(form.tree, form.head, subject), paths, failing);
    else rewritten.set(form, failing.length > 0 ? failing : paths);
  }

  for (const old of standing) {
    const commit = await commitOf(repo.root, readEased(old)?.commit ?? "none");
    // After a squash in another clone the form is out of reach, so nothing can lift the doubt.
    if (commit) await tryCommit(commit, old);
    else eased.push(old);
  }
  for (const commit of [start.commit, start.activation]) if (commit) await tryCommit(commit);
  for (const commit of await recordedRuns(repo, start, prefix + criterion.path))
    if (await tryCommit(commit)) break;
  for (const commit of await editsOf(repo, start, (path) => checks.kindOf(path) === "test")) {
    const changes = await earlierChecks(context, commit, commit);
    if (await isAnyGutted(context, changes, [])) await tryCommit(commit);
  }
  for (const form of failed) {
    await tryUncommitted(form).catch((error: unknown) => {
      // Its snapshot was in a cache that has been deleted.
      if (!(error instanceof GitFailure)) throw error;
    });
  }
  return { eased, rewritten };
}
