import { Failure } from "../errors.ts";
import { groupBy } from "../notes/group.ts";
import { isConflicted, recordRun, settled } from "../operations/record-run.ts";
import { type Row, rowOf } from "../reports/rows.ts";
import { span } from "../reports/text.ts";
import { readDuration } from "../scripture/dates.ts";
import { some } from "../scripture/phrases.ts";
import { proofOf } from "../scripture/proof.ts";
import { valueOf, valuesOf } from "../scripture/properties.ts";
import type { TypedScripture, TypedNote } from "../scripture/scripture.ts";
import { git, outsideHook } from "../git/git.ts";
import { requireGit } from "../workspace/place.ts";
import { coveredBlobs, differing, keepRun } from "../workspace/run-records.ts";
import { type Ending, runShell } from "../system/shell.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";

const DEFAULT_TIMEOUT = "10m";

export interface CriterionResult extends Row {
  /** unproven: it did not fail, but nothing can be concluded. */
  readonly result: "met" | "failed" | "unproven";
  readonly cause?: string;
  /** The end of a failed run's output. */
  readonly output?: string;
  /** It failed, and had passed before. */
  readonly regression?: true;
  readonly seconds?: number;
}

export interface VerifyOptions {
  /** Write nothing. */
  readonly check?: boolean;
  readonly onStart?: (criteria: readonly TypedNote[], command: string) => void;
  readonly onOutput?: (text: string) => void;
  readonly onOutcome?: (outcome: CriterionResult) => void;
}

const timeoutOf = (criterion: TypedNote): number | undefined =>
  readDuration(valueOf(criterion, "timeout") ?? DEFAULT_TIMEOUT);

/** Why a criterion cannot be run. */
function hindrance(scripture: TypedScripture, criterion: TypedNote): string | undefined {
  if (settled(criterion, scripture.text(criterion.path)) === undefined)
    return "It has a merge conflict beyond the results of runs. Resolve that by hand.";
  const fault = criterion.note.faults.find(({ kind }) => kind !== "merge-marker");
  if (fault) return `Line ${fault.line}: ${fault.message}`;
  const commands = valuesOf(criterion, "run").length;
  if (commands === 0)
    return `It has no \`run\`. Give it one, or claim it: nw-kb set ${criterion.id} status=met evidence=TEXT`;
  if (commands > 1) return "`run` is a list; expected one command. Join them with &&.";
  if (!timeoutOf(criterion)) return "`timeout` is not a length of time such as 90s or 10m.";
  if (proofOf(scripture, criterion)) return undefined;
  const covers = valuesOf(criterion, "covers");
  return covers.length > 0
    ? `\`covers\` (${some(covers)}) matches no file that git would commit, so a run proves nothing.`
    : "The repository has no code yet, so a run proves nothing.";
}

/** Why a run that passed proves nothing. */
function doubt(before: TypedScripture, after: TypedScripture, criterion: TypedNote): string | undefined {
  const current = after.typedAt(criterion.path);
  if (current && proofOf(after, current) === proofOf(before, criterion)) return undefined;
  const changed = differing(coveredBlobs(before, criterion), coveredBlobs(after, criterion));
  if (changed.length === 0) return "It passed, but the criterion changed during the run. Run it again.";
  return `It passed, but covered code changed during the run: ${some(changed, 8)}. Run it again, and if the command itself writes these, have git ignore them.`;
}

async function conclude(
  workspace: DiskWorkspace,
  [before, after]: readonly [TypedScripture, TypedScripture],
  criterion: TypedNote,
  { exit, timedOut, tail }: Ending,
  check = false,
): Promise<Omit<CriterionResult, keyof Row>> {
  const passed = exit === 0 && !timedOut;
  const cause = passed
    ? doubt(before, after, criterion)
    : timedOut
      ? `It timed out after ${span(timeoutOf(criterion) ?? 0)}.`
      : `It exited with ${exit}.`;
  if (passed && cause) return { result: "unproven", cause };
  const proof = passed ? proofOf(before, criterion) : undefined;
  if (!check) {
    const { place } = workspace;
    const run = cause
      ? { failure: `${cause}\n${tail}`.trim() }
      : { proof, blobs: coveredBlobs(before, criterion) };
    keepRun(place, criterion, run);
    await recordRun(workspace, after, criterion, proof);
    if (isConflicted(criterion)) await git(place.vault, ["--literal-pathspecs", "add", "--", criterion.path]);
  }
  if (passed) return { result: "met" };
  return {
    result: "failed",
    cause,
    output: tail,
    regression: valueOf(criterion, "verified") ? true : undefined,
  };
}

/** Runs criteria one after another, and records how each ended. Those with the same command share one run. */
export async function verify(
  workspace: DiskWorkspace,
  criteria: readonly TypedNote[],
  options: VerifyOptions,
): Promise<CriterionResult[]> {
  const { repo, vault } = requireGit(workspace.place);
  if (process.env.NW_KB_VERIFYING === vault) throw new Failure("A criterion's `run` may not itself verify.");
  const env = { ...outsideHook(), NW_KB_VERIFYING: vault };
  const outcomes: CriterionResult[] = [];
  const report = (criterion: TypedNote, rest: Omit<CriterionResult, keyof Row>): void => {
    const outcome = { ...rowOf(criterion), ...rest };
    outcomes.push(outcome);
    options.onOutcome?.(outcome);
  };
  const look = (): Promise<TypedScripture> => {
    workspace.forget();
    return workspace.scripture({ typedOnly: true });
  };
  const runKey = (criterion: TypedNote): string =>
    JSON.stringify([valuesOf(criterion, "run"), timeoutOf(criterion)]);

  for (const [key, group] of groupBy(criteria, runKey)) {
    const before = await look();
    const runnable = group.flatMap((listed) => {
      const criterion = before.typedAt(listed.path);
      const cause =
        criterion && runKey(criterion) === key
          ? hindrance(before, criterion)
          : "It changed while others ran. Run it again.";
      if (cause) report(listed, { result: "unproven", cause });
      return criterion && !cause ? criterion : [];
    });
    const [first] = runnable;
    if (!first) continue;
    const command = valueOf(first, "run") ?? "";
    options.onStart?.(runnable, command);
    const started = Date.now();
    const ending = await runShell(command, {
      ...options,
      cwd: repo.root,
      env,
      timeout: timeoutOf(first) ?? 0,
    });
    if (ending.interrupted)
      throw new Failure(`Stopped by ${ending.interrupted}. ${first.id} is left as it was.`);
    const seconds = Math.round((Date.now() - started) / 100) / 10;
    const after = await look();
    for (const criterion of runnable) {
      report(criterion, {
        ...(await conclude(workspace, [before, after], criterion, ending, options.check)),
        seconds,
      });
    }
  }
  return outcomes;
}
