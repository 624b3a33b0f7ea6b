// Does it need the work? Today's checks are run on the code at the arc's start.
import { shellWord, some } from "../scripture/phrases.ts";
import { valueOf } from "../scripture/properties.ts";
import type { Doubt } from "../scripture/verdict.ts";
import { openCache } from "../workspace/cache.ts";
import { installedPackages } from "./carry.ts";
import { type CheckChange, withChecks } from "./check-changes.ts";
import { hasPassed, type Run } from "./run.ts";
import { failingTests } from "./runners.ts";
import type { CriterionContext } from "./session.ts";
import type { Difference } from "./snapshots.ts";

/** How the arc's start differs from today. */
export interface SinceStart {
  readonly start: string;
  readonly differences: readonly Difference[];
  /** What puts today's checks on the start's code. */
  readonly changes: readonly CheckChange[];
}

export interface Control {
  readonly verdict: "proven" | "held" | "hollow" | "unchecked";
  /** The tests that fail without the work. */
  readonly failing?: readonly string[];
  readonly doubt?: Doubt;
}

/** Signs that a check may judge something outside the folder that it runs in, such as a server or an installed program. */
const REACHES_OUT =
  /localhost|127\.0\.0\.1|\b(docker|curl|wget|ssh|socket|subprocess|child_process)\b|["' ](\/|~\/)\w+\/\w/;

/** Whether the checks pass with all of the code deleted, and look as if they could be reaching it elsewhere. */
async function mayReachRealTree(
  { session, checks, runOn }: CriterionContext,
  { changes }: SinceStart,
): Promise<boolean> {
  const snapshots = session.snapshots();
  const texts = await snapshots.texts(changes.map(({ to }) => to));
  if (![checks.commands, ...texts].some((text) => REACHES_OUT.test(text.replace(/^#!.*/, "")))) return false;
  const sources = (session.scripture.tree?.paths() ?? []).filter(
    (path) => checks.isSource(path) && !checks.kindOf(path),
  );
  const bare = await snapshots.edit(await session.today(), new Map(sources.map((path) => [path, undefined])));
  return hasPassed(
    await runOn(bare, "with the code deleted, to see whether the checks reach outside the copy"),
  );
}

/** `inCopy` is the run of today's tree in the proving copy, which has passed. */
export async function runControl(
  context: CriterionContext,
  since: SinceStart,
  inCopy: Run,
): Promise<Control> {
  const { session, criterion, checks, command, runOn } = context;
  const { place, scripture } = session;
  const { start, differences, changes } = since;
  const tree = await withChecks(session.snapshots(), start, changes);
  const hasNewCode = differences.some(({ path }) => checks.isSource(path));
  if (hasNewCode) {
    const key = [tree, command, scripture.config.proofs, installedPackages(place.repo.root)];
    const cache = openCache<Control>(place, "controls", scripture.tree?.hash(JSON.stringify(key)), 100);
    const known = cache.read();
    if (known) return known;
    let run = await runOn(
      tree,
      "the control: today's checks on the code at the arc's start, which should fail",
    );
    if (hasPassed(run) && (await (await session.copy()).dropBuilds()))
      run = await runOn(tree, "the control again, without what was built from today's code", true);
    // Tests inside new source files cannot be put on the old code, so fewer passes there also show that the work counts.
    if (!hasPassed(run) || (run.tests?.passed ?? 0) < (inCopy.tests?.passed ?? 0)) {
      const control: Control = { verdict: "proven", failing: failingTests(run.tests) };
      cache.write(control);
      return control;
    }
  }
  if (changes.length === 0 || valueOf(criterion, "guard") === "true") return { verdict: "held" };
  if (hasPassed(await runOn(start, "the arc's start as it was, to see whether it passed then")))
    return { verdict: "held" };
  if (!hasNewCode || !(await mayReachRealTree(context, since))) return { verdict: "hollow" };
  const text =
    "it passes even with the code deleted, so it either tests nothing or reaches code outside the proving copy";
  return { verdict: "unchecked", doubt: { kind: "local", text } };
}

export const whyHollow = ({ criterion }: CriterionContext, { changes }: SinceStart): string =>
  `Only the change to ${some(changes.map(({ path }) => path))} made it pass, not the work: ` +
  `it did not pass at the arc's start, yet today's checks pass on that same code. ` +
  `Restore or strengthen the checks, and change the code until they pass. ` +
  `If the work really is to test what already runs, propose a decision, then: nw-kb set ${shellWord(criterion.id)} guard=true amended-by+=DECISION. ` +
  `If such a file is the product and not a test, list the real tests in \`checks\`.`;
