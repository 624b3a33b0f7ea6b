// What `verify` remembers of a criterion's runs in this worktree. Unlike the note, it outlives a `git checkout`.
import { once } from "../notes/remember.ts";
import { checksHash, codeHash, coveredBy } from "../scripture/proof.ts";
import { valueOf, valuesOf } from "../scripture/properties.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { isRefusal, type Verdict } from "../scripture/verdict.ts";
import {
  type CheckForm,
  keepProvenFiles,
  keepRun,
  lastRun,
  type RunRecord,
} from "../workspace/run-records.ts";
import { installedPackages } from "./carry.ts";
import type { Conclusion } from "./examine.ts";
import { withRedRun } from "./lost-tests.ts";
import { commandOf, type Run } from "./run.ts";
import type { VerifySession } from "./session.ts";

const MOST_FAILURES_KEPT = 50;
/** Each form costs a run, so only the first and the latest two are kept. */
const fewest = (forms: readonly CheckForm[]): CheckForm[] =>
  forms.filter((_, at) => at === 0 || at >= forms.length - 2);
/** A shell's exit code for a program that is not installed, which says nothing of the code. */
const NOT_FOUND = 127;
/** If the same code passes after such a failure, something has been installed, built or put on the path. */
const MISSING = /No module named|Cannot find (?:module|package)|: (?:command )?not found$/m;

export function openMemory({ scripture, place, head, today, checksOf }: VerifySession, isReadOnly = false) {
  const hash = (value: unknown): string => scripture.tree?.hash(JSON.stringify(value)) ?? "";
  const hashOf = (globs: readonly string[]) =>
    once(() => hash(coveredBy(scripture, globs).map((path) => [path, scripture.tree?.blob(path)])));
  const [allCode, withVault] = [hashOf([]), hashOf(["**"])];
  const packages = once(() => hash(installedPackages(place.repo.root)));
  /** All that a run depends on, as far as that can be known. A narrow `covers` does not make other code the same. */
  const conditionsHash = (criterion: TypedNote): string =>
    hash([
      commandOf(criterion),
      checksOf(criterion).readsVault ? withVault() : allCode(),
      codeHash(scripture, criterion),
      packages(),
    ]);
  const refusalKey = (criterion: TypedNote): string =>
    hash([conditionsHash(criterion), checksHash(scripture, criterion), goalHash(criterion), head]);
  /** A new `run` or an amendment may leave a test out, so failing tests are remembered only while these stay. */
  const goalHash = (criterion: TypedNote): string =>
    hash([valueOf(criterion, "run"), valuesOf(criterion, "amended-by")]);

  function recordOf(criterion: TypedNote): RunRecord {
    const record = lastRun(place, criterion);
    return record.goal === goalHash(criterion) ? record : { ...record, reds: [] };
  }
  const keep = (criterion: TypedNote, record: RunRecord): void => {
    if (!isReadOnly) keepRun(place, criterion, { ...record, goal: goalHash(criterion) });
  };
  const hasFailed = (criterion: TypedNote): boolean =>
    recordOf(criterion).failedUnder?.includes(conditionsHash(criterion)) ?? false;

  /** The hashes of the code whose files have been listed for `changedSinceProof`. */
  const listed = new Set<string | undefined>();

  return {
    recordOf,

    /** Whether it has failed on this very code, and has not passed three times in a row since. */
    isUnsteady: (criterion: TypedNote): boolean =>
      hasFailed(criterion) && recordOf(criterion).steadied !== conditionsHash(criterion),

    withFlaky(criterion: TypedNote, verdict: Verdict): Verdict {
      const text = `it both failed and passed on the same code (${conditionsHash(criterion).slice(0, 7)})`;
      const isKnown = verdict.doubts.some(
        (doubt) => doubt.kind === "flaky" && (!doubt.seen || doubt.text === text),
      );
      if (!hasFailed(criterion) || isKnown) return verdict;
      return {
        ...verdict,
        verdict: verdict.verdict ?? "unchecked",
        doubts: [...verdict.doubts, { kind: "flaky", text }],
      };
    },

    /** The last conclusion, if it was a refusal and nothing has changed since. */
    refusalOf(criterion: TypedNote): Conclusion | undefined {
      const { refusal, failure } = recordOf(criterion);
      return refusal?.key === refusalKey(criterion)
        ? { verdict: refusal.verdict, cause: failure }
        : undefined;
    },

    async keepFailure(
      criterion: TypedNote,
      { tests, tail, exit, failure }: Run,
      cause: string,
    ): Promise<void> {
      if (isReadOnly) return;
      const { reds = [], forms = [], failedUnder = [] } = recordOf(criterion);
      // Without a snapshot, as on a full disk, the names and the counts are still worth keeping.
      const tree = await today().catch(() => "none");
      const checks = checksHash(scripture, criterion);
      const isCodeAtFault = failure !== undefined && exit !== NOT_FOUND;
      keep(criterion, {
        failure: `${cause}\n${tail}`.trim(),
        failedCode: isCodeAtFault ? codeHash(scripture, criterion) : undefined,
        failedUnder: [
          ...new Set([
            ...failedUnder,
            ...(isCodeAtFault && !MISSING.test(tail) ? [conditionsHash(criterion)] : []),
          ]),
        ].slice(-MOST_FAILURES_KEPT),
        reds: tests ? withRedRun(reds, tests, { tree, head }) : reds,
        forms: fewest([...forms.filter((form) => form.checks !== checks), { tree, head, checks }]),
      });
    },

    keepPass(criterion: TypedNote, conclusion: Conclusion & { verdict: Verdict }): void {
      const { reds, failedUnder, forms: known = [] } = recordOf(criterion);
      const { verdict, cause, forms = known } = conclusion;
      const refused = isRefusal(verdict.verdict)
        ? {
            reds,
            failure: cause,
            refusal: verdict.verdict === "hollow" ? { key: refusalKey(criterion), verdict } : undefined,
          }
        : {};
      keep(criterion, { ...refused, forms: fewest(forms), failedUnder, steadied: conditionsHash(criterion) });
      const code = codeHash(scripture, criterion);
      if (!isReadOnly && !listed.has(code)) keepProvenFiles(place, scripture, criterion);
      listed.add(code);
    },
  };
}
