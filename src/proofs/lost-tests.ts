// Did the tests run? A test that was seen failing must now pass, and not be skipped or gone.
import { basename } from "node:path";
import { GitFailure } from "../git/git.ts";
import type { RedRun, RunSnapshot } from "../workspace/run-records.ts";
import { earlierChecks } from "./eased.ts";
import { type CheckChange, withChecks } from "./check-changes.ts";
import { dueFrom, failingNames, fallsShort, isFileName, shortName, type Tests } from "./runners.ts";
import type { CriterionContext } from "./session.ts";

const MOST_KEPT = 10;

/** The failing runs to remember after one more. A test is remembered from the last run in which it failed. */
export function withRedRun(known: readonly RedRun[], tests: Tests, at: RunSnapshot): RedRun[] {
  const failing = failingNames(tests);
  const settled = new Set([...failing, ...tests.passes]);
  const older = known.map((red) => ({ ...red, failing: red.failing.filter((name) => !settled.has(name)) }));
  const latest = { ...at, failing, ...dueFrom(tests) };
  return [...older, latest].filter((red) => red.failing.length > 0).slice(-MOST_KEPT);
}

/** The tests of a failing run that a later one may have left out. Where the runner names no passes, counts must tell. */
function suspects(red: RedRun, now: Tests, isGone: (name: string) => boolean): string[] {
  const isShort = fallsShort(now, red);
  return red.failing.filter((name) => {
    if (isFileName(name)) return isGone(name);
    if (now.passes.length >= now.passed)
      return !now.passes.includes(name) || (now.skips.includes(name) && isShort);
    return isShort || isGone(name);
  });
}

/** A test of whether a test's name, or the file that a runner reported, has left the checks. */
async function goneFrom(
  { session }: CriterionContext,
  changes: readonly CheckChange[],
): Promise<(name: string) => boolean> {
  const textOf = async (side: "from" | "to"): Promise<string> =>
    (await session.snapshots().texts(changes.map((change) => change[side]))).join("\n");
  const [before, after] = [await textOf("from"), await textOf("to")];
  return (name) =>
    isFileName(name)
      ? changes.some(({ path, to }) => !to && (name.endsWith(path) || path.endsWith(name)))
      : before.includes(shortName(name)) && !after.includes(shortName(name));
}

async function lostFrom(
  context: CriterionContext,
  red: RedRun,
  now: Tests,
  mayRun: boolean,
): Promise<string[]> {
  const { session, runOn } = context;
  if (red.failing.every((name) => now.passes.includes(name) && !now.skips.includes(name))) return [];
  const all = await earlierChecks(context, red.tree, red.head);
  // A new test stays, unless it is an old one that has moved: pytest refuses two files of one name.
  const deleted = new Set(all.flatMap(({ path, to }) => (to ? [] : basename(path))));
  const changes = all.filter(
    ({ wanted, path }) => wanted ?? (context.checks.kindOf(path) !== "test" || deleted.has(basename(path))),
  );
  const suspected = suspects(red, now, await goneFrom(context, changes));
  // With the same checks, only a skip is this arc's doing: other work may have taken the test away.
  if (changes.length === 0) return now.skipped > red.skipped && now.passed < red.due ? suspected : [];
  if (suspected.length === 0 || !mayRun) return suspected;
  // The test may only have been renamed or moved, and then its earlier form passes.
  const tree = await withChecks(session.snapshots(), await session.today(), changes);
  const { tests, failure } = await runOn(
    tree,
    "the checks as they were when a test failed, which may now be skipped or gone",
  );
  if (!tests) return suspected;
  const failing = failingNames(tests);
  const isUnloadable = failing.some(isFileName) || (failure !== undefined && failing.length === 0);
  return suspected.filter(
    (name) =>
      !tests.passes.includes(name) && (isUnloadable || failing.includes(name) || tests.skips.includes(name)),
  );
}

/** The names of the tests that were seen failing, and have been skipped or removed and not made to pass. */
export async function lostTests(
  context: CriterionContext,
  known: readonly RedRun[],
  now: Tests,
  mayRun: boolean,
): Promise<string[]> {
  const lost: string[] = [];
  for (const red of known) {
    try {
      lost.push(...(await lostFrom(context, red, now, mayRun)));
    } catch (error) {
      // The snapshot of that run was in a cache that has been deleted, so only names and counts are left to go by.
      if (!(error instanceof GitFailure)) throw error;
      lost.push(...suspects(red, now, () => false));
    }
  }
  return [...new Set(lost.map(shortName))];
}
