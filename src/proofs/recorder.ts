import { git } from "../git/git.ts";
import { isConflicted, recordRun } from "../operations/record-run.ts";
import { type Row } from "../reports/rows.ts";
import { checksHash, proofOf } from "../scripture/proof.ts";
import { valueOf } from "../scripture/properties.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { isRefusal, type ProofSummary, summarise, type Verdict, verdictOf } from "../scripture/verdict.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type Depth, examine } from "./examine.ts";
import { openMemory } from "./memory.ts";
import { allowsExtraRuns, type Run } from "./run.ts";
import { type CriterionContext, type Progress, type VerifySession } from "./session.ts";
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
  /** Every run is remembered, but only a pass is written: that of these criteria, and one that raises a doubt. */
  readonly renewOnly?: readonly TypedNote[];
  /** `once` only asks whether each still passes. `anew` repeats the extra runs, for closed arcs too. */
  readonly depth?: "once" | "anew";
  readonly onStart?: (criteria: readonly TypedNote[], command: string) => void;
  readonly onResult?: (result: CriterionResult) => void;
}

export type ResultDetails = Omit<CriterionResult, keyof Row>;

/** A criterion's first run, and the checks that were written to meanwhile. */
export interface FirstRun {
  readonly criterion: TypedNote;
  readonly run: Run;
  readonly touched: readonly string[];
}

/** Takes a criterion from its first run to its result, and writes that in its note and in the run records. */
export function openRecorder(workspace: DiskWorkspace, session: VerifySession, options: VerifyOptions) {
  const { scripture, place } = session;
  const memory = openMemory(session, options.check);

  async function write(
    criterion: TypedNote,
    status: "met" | "failed" | "open",
    verdict: Verdict,
  ): Promise<void> {
    const isRenewed =
      status === "met" &&
      (options.renewOnly?.some(({ path }) => path === criterion.path) === true ||
        verdict.doubts.length > verdictOf(criterion).doubts.length);
    if (options.check || (options.renewOnly && !isRenewed)) return;
    const proof = status === "met" ? proofOf(scripture, criterion, verdict) : undefined;
    await recordRun(workspace, scripture, criterion, { status, proof, verdict });
    if (isConflicted(criterion)) await git(place.vault, ["--literal-pathspecs", "add", "--", criterion.path]);
  }

  async function failed(criterion: TypedNote, run: Run, cause = run.failure ?? ""): Promise<ResultDetails> {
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
  ): Promise<ResultDetails> {
    const [command, checks] = [session.commandOf(criterion), session.checksOf(criterion)];
    const extraRuns: string[] = [];
    const announce = (why: string): void => {
      extraRuns.push(why);
      options.onExtraRun?.(criterion, why);
    };
    const runOn: CriterionContext["runOn"] = (tree, why, again) =>
      session.runOn(tree, command, () => announce(why), again);

    for (const number of allowsExtraRuns(criterion) && memory.isUnsteady(criterion) ? [2, 3] : []) {
      announce(`pass ${number} of 3 in a row, since it has failed on this very code`);
      const again = await session.runHere(command);
      if (again.failure)
        return {
          ...(await failed(criterion, again, `${again.failure} It had just passed on the same code.`)),
          extraRuns,
        };
    }
    const {
      verdict: found,
      cause,
      forms,
    } = (depth !== "anew" && memory.refusalOf(criterion)) ||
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
    memory.keepPass(criterion, { verdict, cause, forms });
    await write(criterion, isMet ? "met" : "open", verdict);
    return { result: isMet ? "met" : "unproven", proof: summarise(verdict), ...told };
  }

  return { failed, passed };
}
