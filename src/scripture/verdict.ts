import { valueOf, valuesOf } from "./properties.ts";
import type { TypedNote } from "./scripture.ts";

/** What the control showed. Only the first three are met. */
const VERDICTS = ["proven", "held", "unchecked", "hollow", "untested"] as const;
export const DOUBT_KINDS = ["eased", "flaky", "local"] as const;

/** A reason not to trust a passing run, which takes the architect's judgment. */
export interface Doubt {
  readonly kind: (typeof DOUBT_KINDS)[number];
  readonly text: string;
  readonly seen?: true;
}

/** What `verify` found out beyond the exit code, as the criterion's note holds it. */
export interface Verdict {
  /** Missing where the last run failed, and in a proof that version 0.1.0 made. */
  readonly verdict?: (typeof VERDICTS)[number];
  readonly doubts: readonly Doubt[];
  /** The tests that ran, in a sentence. */
  readonly tests?: string;
  /** The checks that changed since the arc's start, each with its added and removed lines. */
  readonly changes: readonly string[];
  /** The hash of the checks at the last run. */
  readonly checks?: string;
  /** The extra runs were made on earlier code, and are due again before the arc closes. */
  readonly provisional?: true;
}

const DOUBT = new RegExp(`^(${DOUBT_KINDS.join("|")})( \\(seen\\))?: (.*)`, "s");

export const doubtLine = ({ kind, seen, text }: Doubt): string => `${kind}${seen ? " (seen)" : ""}: ${text}`;

function readDoubt(line: string): Doubt | [] {
  const [, kind, seen, text = ""] = DOUBT.exec(line) ?? [];
  return kind ? { kind: kind as Doubt["kind"], text, seen: seen ? true : undefined } : [];
}

export const verdictOf = (criterion: TypedNote): Verdict => ({
  verdict: VERDICTS.find((word) => word === valueOf(criterion, "proof-verdict")),
  doubts: valuesOf(criterion, "proof-doubts").flatMap(readDoubt),
  tests: valueOf(criterion, "proof-tests"),
  changes: valuesOf(criterion, "proof-changes"),
  checks: valueOf(criterion, "proof-checks"),
  provisional: valueOf(criterion, "proof-provisional") === "true" || undefined,
});

/** The properties that hold a verdict. An empty list takes its property out. */
export const verdictValues = (verdict: Verdict): Record<string, readonly string[]> => ({
  "proof-verdict": verdict.verdict ? [verdict.verdict] : [],
  "proof-provisional": verdict.provisional ? ["true"] : [],
  "proof-doubts": verdict.doubts.map(doubtLine),
  "proof-tests": verdict.tests ? [verdict.tests] : [],
  "proof-changes": verdict.changes,
  "proof-checks": verdict.checks ? [verdict.checks] : [],
});

/** An `eased` doubt's text, which names the changed checks and the commit that holds their earlier form. */
export const easedText = (files: string, commit: string, failure: string): string =>
  `${files} changed after ${commit.slice(0, 12)}, and the earlier form fails on today's code${failure && ` (${failure})`}`;

export function readEased({
  kind,
  text,
}: Doubt): { files: string; commit: string; failure: string } | undefined {
  const found = /^(.*?) changed after ([0-9a-f]{12}), and [^(]*(?:\((.*)\))?$/s.exec(text);
  const [, files = "", commit = "", failure = ""] = found ?? [];
  return found && kind === "eased" ? { files, commit, failure } : undefined;
}

/** How much a criterion's last passing run is worth. A doubt outweighs the verdict until the architect has seen it. */
export type Strength = (typeof VERDICTS)[number] | Doubt["kind"];

/** What every report shows of a proof. */
export interface ProofSummary extends Omit<Verdict, "checks"> {
  readonly strength: Strength;
}

export const STRENGTHS: Readonly<Record<Strength, string>> = {
  proven: "its checks fail without the work",
  held: "it passed before the work too",
  unchecked: "no control was run",
  hollow: "only a change of its checks made it pass",
  untested: "the tests that matter did not run",
  eased: "an earlier form of its checks fails",
  flaky: "it has also failed on the same code",
  local: "it was not shown to pass on what git would commit",
};

export function summarise({
  verdict = "unchecked",
  doubts,
  tests,
  changes,
  provisional,
}: Verdict): ProofSummary {
  const doubt = DOUBT_KINDS.find((kind) => doubts.some((one) => one.kind === kind && !one.seen));
  const strength = isRefusal(verdict) ? verdict : (doubt ?? verdict);
  return { strength, verdict, doubts, tests, changes, provisional };
}

/** Whether a run that passed is still not met. */
export const isRefusal = (verdict: Strength | undefined): boolean =>
  verdict === "hollow" || verdict === "untested";

/** A proof in full, one fact to a line. */
export const proofLines = ({ strength, doubts, tests, changes }: ProofSummary): string[] => [
  ...(doubts.some(({ kind }) => kind === strength) ? [] : [`${strength}: ${STRENGTHS[strength]}`]),
  ...doubts.map(doubtLine),
  ...(tests ? [`tests: ${tests}`] : []),
  ...(changes.length > 0 ? [`checks changed in the arc: ${changes.join(", ")}`] : []),
];

/** Whether a proof stood every question, and so needs no second look. */
export const isFirm = (proof: ProofSummary | undefined): boolean =>
  proof?.strength === "proven" || proof?.strength === "held";
