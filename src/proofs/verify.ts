import { Failure } from "../errors.ts";
import { git } from "../git/git.ts";
import { groupBy } from "../notes/group.ts";
import { isConflicted, recordRun, settled } from "../operations/record-run.ts";
import { type Row, rowOf } from "../reports/rows.ts";
import { criteriaOf } from "../scripture/criteria.ts";
import { some } from "../scripture/phrases.ts";
import { checksHash, codeHash, isCoveredBy, proofOf } from "../scripture/proof.ts";
import { statusOf, valueOf, valuesOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { chunksOf } from "../scripture/roadmap.ts";
import type { TypedScripture, TypedNote } from "../scripture/scripture.ts";
import { isRefusal, type ProofSummary, summaryOf, type Verdict, verdictOf } from "../scripture/verdict.ts";
import { requireGit } from "../workspace/place.ts";
import { coveredBlobs, differing, lastRun } from "../workspace/run-records.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type Depth, examine } from "./examine.ts";
import { hiddenEdits, watchFiles } from "./hidden-edits.ts";
import { openMemory } from "./memory.ts";
import { commandOf, type Run } from "./run.ts";
import { type Inquiry, openSession, type Progress, type Session } from "./session.ts";
import { maskSecrets } from "../notes/secrets.ts";

export interface CriterionResult extends Row {
  /** unproven: it did not fail, but it is not met either. */
  readonly result: "met" | "failed" | "unproven";
  readonly cause?: string;
  readonly proof?: ProofSummary;
  /** The files that were taken as its checks. */
  readonly checks?: readonly string[];
  /** The end of a failed run's output. */
  readonly output?: string;
  /** It failed, and had passed before. */
  readonly regression?: true;
  /** Of its first run. */
  readonly seconds?: number;
  /** The reason for each run beyond the first. */
  readonly extraRuns?: readonly string[];
}

export interface VerifyOptions extends Progress {
  /** Write nothing. */
  readonly check?: boolean;
  /** `once` only asks whether each still passes. `anew` repeats the extra runs, for closed arcs too. */
  readonly depth?: "once" | "anew";
  readonly onStart?: (criteria: readonly TypedNote[], command: string) => void;
  readonly onOutcome?: (outcome: CriterionResult) => void;
}

type Outcome = Omit<CriterionResult, keyof Row>;

/** A criterion's first run, and the checks that were written to meanwhile. */
interface FirstRun {
  readonly criterion: TypedNote;
  readonly run: Run;
  readonly touched: readonly string[];
}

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
  if (!commandOf(criterion).timeout) return "`timeout` is not a length of time such as 90s or 10m.";
  if (codeHash(scripture, criterion)) return undefined;
  const covers = valuesOf(criterion, "covers");
  return covers.length > 0
    ? `\`covers\` (${some(covers)}) matches no file that git would commit, so a run proves nothing.`
    : "The repository has no code yet, so a run proves nothing.";
}

const ANY_VERDICT: Verdict = { verdict: "unchecked", doubts: [], changes: [] };

/** Why a run that passed is of other code, or of another criterion, than there is now. */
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
  return `It passed, but covered code changed during the run: ${some(changed, 8)}. Run it again, and if the command itself writes these, have git ignore them.`;
}

/** Whether the arc has work ahead that will change its code, so that its last extra runs can wait. */
function isFarFromClosing(
  { scripture, place }: Session,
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

function verifier(workspace: DiskWorkspace, session: Session, options: VerifyOptions) {
  const { scripture, place } = session;
  const memory = openMemory(session, options.check);

  async function write(
    criterion: TypedNote,
    status: "met" | "failed" | "open",
    verdict: Verdict,
  ): Promise<void> {
    if (options.check) return;
    const proof = status === "met" ? proofOf(scripture, criterion, verdict) : undefined;
    await recordRun(workspace, scripture, criterion, { status, proof, verdict });
    if (isConflicted(criterion)) await git(place.vault, ["--literal-pathspecs", "add", "--", criterion.path]);
  }

  async function failed(criterion: TypedNote, run: Run, cause = run.failure ?? ""): Promise<Outcome> {
    const old = verdictOf(criterion);
    const checks = checksHash(scripture, criterion);
    const stands = (await session.isClosed(criterion)) || (old.checks === checks && !isRefusal(old.verdict));
    await memory.keepFailure(criterion, run, cause);
    await write(criterion, "failed", stands ? old : { doubts: old.doubts, changes: [], checks });
    const regression = valueOf(criterion, "verified") ? true : undefined;
    return { result: "failed", cause, output: run.tail, regression };
  }

  async function passed(
    { criterion, run }: FirstRun,
    depth: Depth,
    unsure: readonly string[],
  ): Promise<Outcome> {
    const [command, checks] = [commandOf(criterion), session.checksOf(criterion)];
    const extraRuns: string[] = [];
    const announce = (why: string): void => {
      extraRuns.push(why);
      options.onExtraRun?.(criterion, why);
    };
    const runOn: Inquiry["runOn"] = (tree, why, again) =>
      session.runOn(tree, command, () => announce(why), again);
    const mayRepeat = options.depth !== "once" && valueOf(criterion, "control") !== "off";
    for (const number of mayRepeat && memory.isUnsteady(criterion) ? [2, 3] : []) {
      announce(`pass ${number} of 3 in a row, since it has failed on this very code`);
      const again = await session.runHere(command);
      if (again.failure)
        return {
          ...(await failed(criterion, again, `${again.failure} It had just passed on the same code.`)),
          extraRuns,
        };
    }
    const { verdict: found, cause } =
      (depth !== "anew" && memory.refusalOf(criterion)) ||
      (await examine(
        { session, criterion, checks, command, runOn },
        { run, depth, unsure, record: memory.recordOf(criterion) },
      ));
    const told = { cause, checks: checks.files, extraRuns };
    if (!found) return { result: "unproven", ...told };
    // In an arc that has closed, a test that no longer runs is a regression.
    if (depth === "once" && cause) return failed(criterion, run, cause);
    // The proof holds the doubts as the note will, and a test's name may hold a secret.
    const doubts = found.doubts.map((doubt) => ({ ...doubt, text: maskSecrets(doubt.text) }));
    const verdict = memory.withFlaky(criterion, { ...found, doubts });
    const isMet = !isRefusal(verdict.verdict);
    memory.keepPass(criterion, { verdict, cause });
    await write(criterion, isMet ? "met" : "open", verdict);
    return { result: isMet ? "met" : "unproven", proof: summaryOf(verdict), ...told };
  }

  return { failed, passed };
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
  const { failed, passed } = verifier(workspace, session, options);
  const outcomes: CriterionResult[] = [];
  const report = (criterion: TypedNote, rest: Outcome, seconds?: number): void => {
    const outcome = { ...rowOf(criterion), ...rest, seconds };
    outcomes.push(outcome);
    options.onOutcome?.(outcome);
  };
  const runnable = criteria.flatMap((listed) => {
    const criterion = scripture.typedAt(listed.path);
    const cause = criterion ? hindrance(scripture, criterion) : "It was moved just now. Run it again.";
    if (cause) report(listed, { result: "unproven", cause });
    return criterion && !cause ? criterion : [];
  });

  try {
    const runs: FirstRun[] = [];
    for (const group of groupBy(runnable, (criterion) => JSON.stringify(commandOf(criterion))).values()) {
      const [first] = group as [TypedNote];
      options.onStart?.(group, commandOf(first).run);
      const written = watchFiles(repo, session.checksOf(first).files);
      const run = await session.runHere(commandOf(first));
      const touched = written();
      for (const criterion of group) {
        runs.push({ criterion, run, touched });
        if (run.failure) report(criterion, await failed(criterion, run), run.seconds);
      }
    }
    const passes = runs.filter(({ run }) => !run.failure);
    if (passes.length === 0 || !scripture.tree) return outcomes;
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
    return outcomes;
  } finally {
    await session.close();
  }
}
