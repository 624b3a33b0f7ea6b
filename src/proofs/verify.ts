import { Failure } from "../errors.ts";
import { groupBy } from "../notes/group.ts";
import { settled } from "../operations/record-run.ts";
import { rowOf } from "../reports/rows.ts";
import { criteriaOf } from "../scripture/criteria.ts";
import { shellWord, some } from "../scripture/phrases.ts";
import { codeHash, isCoveredBy, proofOf } from "../scripture/proof.ts";
import { statusOf, valuesOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { chunksOf } from "../scripture/roadmap.ts";
import type { TypedScripture, TypedNote } from "../scripture/scripture.ts";
import { type Verdict } from "../scripture/verdict.ts";
import { requireGit } from "../workspace/place.ts";
import { coveredBlobs, differing, lastRun } from "../workspace/run-records.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { hiddenEdits, watchFiles } from "./hidden-edits.ts";
import { commandOf } from "./run.ts";
import { openSession, type VerifySession } from "./session.ts";
import {
  type CriterionResult,
  type FirstRun,
  type ResultDetails,
  openRecorder,
  type VerifyOptions,
} from "./recorder.ts";

export type { CriterionResult, VerifyOptions };

function whyNotRunnable(scripture: TypedScripture, criterion: TypedNote): string | undefined {
  if (settled(criterion, scripture.text(criterion.path)) === undefined)
    return "It has a merge conflict beyond the results of runs. Resolve that by hand.";
  const fault = criterion.note.faults.find(({ kind }) => kind !== "merge-marker");
  if (fault) return `Line ${fault.line}: ${fault.message}`;
  const commands = valuesOf(criterion, "run").length;
  if (commands === 0)
    return `It has no \`run\`. Give it one, or claim it: nw-kb set ${shellWord(criterion.id)} status=met evidence=TEXT`;
  if (commands > 1) return "`run` is a list; expected one command. Join them with &&.";
  if (!commandOf(criterion).timeout) return "`timeout` is not a length of time such as 90s or 10m.";
  if (codeHash(scripture, criterion)) return undefined;
  const covers = valuesOf(criterion, "covers");
  return covers.length > 0
    ? `\`covers\` (${some(covers)}) matches no file that git would commit, so a run proves nothing.`
    : "The repository has no code yet, so a run proves nothing.";
}

const ANY_VERDICT: Verdict = { verdict: "unchecked", doubts: [], changes: [] };

/** Why a pass does not count, if the code or the criterion changed during the run. */
function whyOutdated(
  before: TypedScripture,
  after: TypedScripture,
  criterion: TypedNote,
): string | undefined {
  const current = after.typedAt(criterion.path);
  if (current && proofOf(after, current, ANY_VERDICT) === proofOf(before, criterion, ANY_VERDICT))
    return undefined;
  const changed = differing(coveredBlobs(before, criterion), coveredBlobs(after, criterion));
  if (changed.length === 0) return "It passed, but the criterion changed during the run. Run it again.";
  return `It passed, but covered code changed during the run: ${some(changed, 8)}. Run it again. If every run writes these anew, have git ignore them.`;
}

/** Whether the arc has work ahead that will change its code, so that its last extra runs can wait. */
function isFarFromClosing(
  { scripture, place }: VerifySession,
  criterion: TypedNote,
  runs: readonly FirstRun[],
): boolean {
  const isRed = (note: TypedNote): boolean => {
    const first = runs.find((one) => one.criterion === note);
    if (first) return first.run.failure !== undefined;
    return statusOf(note) === "failed" && lastRun(place, note).failedCode === codeHash(scripture, note);
  };
  return related(scripture, criterion, "arc").some(
    (arc) =>
      chunksOf(scripture, arc).some((chunk) => statusOf(chunk) === "todo") ||
      criteriaOf(scripture, arc).some(({ note }) => note && isRed(note)),
  );
}

/**
 * Runs criteria one after another, and records how each ended. Those with the same command share their runs. All
 * first runs come first, so that the tree is read only before them and after them.
 */
export async function verify(
  workspace: DiskWorkspace,
  criteria: readonly TypedNote[],
  options: VerifyOptions,
): Promise<CriterionResult[]> {
  const { repo, vault } = requireGit(workspace.place);
  if (process.env.NW_KB_VERIFYING === vault) throw new Failure("A criterion's `run` may not itself verify.");
  const session = await openSession(workspace, options);
  const { scripture } = session;
  const { failed, passed } = openRecorder(workspace, session, options);
  const results: CriterionResult[] = [];
  const report = (criterion: TypedNote, rest: ResultDetails, seconds?: number): void => {
    const result = { ...rowOf(criterion), ...rest, seconds };
    results.push(result);
    options.onResult?.(result);
  };
  const runnable = criteria.flatMap((listed) => {
    const criterion = scripture.typedAt(listed.path);
    const cause = criterion ? whyNotRunnable(scripture, criterion) : "It was moved just now. Run it again.";
    if (cause) report(listed, { result: "unproven", cause });
    return criterion && !cause ? criterion : [];
  });

  try {
    const runs: FirstRun[] = [];
    for (const group of groupBy(runnable, (criterion) => JSON.stringify(commandOf(criterion))).values()) {
      const [first] = group as [TypedNote];
      options.onStart?.(group, commandOf(first).run);
      const written = watchFiles(repo, session.checksOf(first).files);
      const run = await session.runHere(session.commandOf(first));
      const touched = written();
      for (const criterion of group) {
        runs.push({ criterion, run, touched });
        if (run.failure) report(criterion, await failed(criterion, run), run.seconds);
      }
    }
    const passes = runs.filter(({ run }) => !run.failure);
    if (passes.length === 0 || !scripture.tree) return results;
    workspace.forget();
    const [after, hidden] = await Promise.all([
      workspace.scripture({ typedOnly: true }),
      hiddenEdits(repo, scripture.tree),
    ]);
    for (const first of passes) {
      const { criterion, run, touched } = first;
      const cause = whyOutdated(scripture, after, criterion);
      const usual = isFarFromClosing(session, criterion, runs) ? "interim" : "final";
      const depth = options.depth ?? ((await session.isClosed(criterion)) ? "once" : usual);
      const unsure = [...touched, ...hidden.filter(isCoveredBy(scripture, criterion))];
      report(
        criterion,
        cause ? { result: "unproven", cause } : await passed(first, depth, unsure),
        run.seconds,
      );
    }
    return results;
  } finally {
    await session.close();
  }
}
