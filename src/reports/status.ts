import { groupBy } from "../notes/group.ts";
import { criteriaOf, type Criterion, type CriterionState, isRegression } from "../scripture/criteria.ts";
import {
  auditsOf,
  bySeverity,
  changedModel,
  type Drift,
  type Drifts,
  isAuditDue,
  ledgerShare,
} from "../scripture/ledgers.ts";
import { naturalKey } from "../scripture/order.ts";
import { isFinished, statusOf, valueOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import {
  activeArcs,
  awaitedArcs,
  chunksOf,
  openQuestions,
  predictionsDue,
  proposedDecisions,
  readyChunks,
  unenforcedLessons,
} from "../scripture/roadmap.ts";
import { compare, type TypedNote, type TypedScripture } from "../scripture/scripture.ts";
import { unconfirmedActs, withStanding } from "../scripture/standing.ts";
import { findingRow, type FindingRow, type Row, rowOf } from "./rows.ts";
import type { ProofSummary } from "../scripture/verdict.ts";

export interface CriterionRow extends Row {
  readonly line: number;
  readonly state: CriterionState;
  /** It fails now, and passed once. */
  readonly regression?: true;
  /** Why it failed, then the end of its output, if it ran in this worktree. */
  readonly failure?: string;
  readonly proof?: ProofSummary;
}

export interface ArcRow extends Row {
  readonly status: string;
  readonly phase?: string;
  readonly owner?: string;
  /** The arcs that must be done before it starts, and are not. */
  readonly awaits: readonly string[];
  readonly criteria: readonly CriterionRow[];
  readonly chunks: { readonly done: number; readonly total: number };
}

export interface Status {
  /** By phase, and within one in the order of `after`. */
  readonly arcs: readonly ArcRow[];
  readonly ready: readonly Row[];
  readonly questions: readonly Row[];
  readonly proposed: readonly Row[];
  /** Answers, signatures and verdicts that the architect has yet to confirm. */
  readonly unconfirmed: readonly Row[];
  /** The open ones, the worst first. */
  readonly findings: readonly FindingRow[];
  readonly staleLedgers: readonly (Row & Drift)[];
  /** The ledgers of active arcs that require an audit, and have no clean one of today's code. */
  readonly auditsDue: readonly Row[];
  /** Latest rounds whose reviewer ended as another model than it began. */
  readonly doubtfulAudits: readonly Row[];
  readonly predictionsDue: readonly (Row & { readonly due: string })[];
  readonly unenforcedLessons: readonly Row[];
  /** The repository's files, and those that a ledger owns. Missing outside git. */
  readonly code?: { readonly files: number; readonly owned: number };
}

export interface StatusInputs {
  readonly now: Date;
  readonly drifts: Drifts;
}

const criterionRow = (scripture: TypedScripture, { note, ...criterion }: Criterion): CriterionRow => ({
  ...criterion,
  regression: (note && isRegression(scripture, note)) || undefined,
  failure: note && scripture.failureOf?.(note),
});

export function arcRow(scripture: TypedScripture, arc: TypedNote): ArcRow {
  const chunks = chunksOf(scripture, arc).filter((chunk) => statusOf(chunk) !== "dropped");
  return {
    ...rowOf(arc),
    status: statusOf(arc),
    phase: valueOf(arc, "phase"),
    owner: valueOf(arc, "owner"),
    awaits: isFinished(arc) ? [] : awaitedArcs(scripture, arc).map(({ id }) => id),
    criteria: criteriaOf(scripture, arc).map((criterion) => criterionRow(scripture, criterion)),
    chunks: { done: chunks.filter(isFinished).length, total: chunks.length },
  };
}

/** So that phase 2 comes before phase 10, and arcs with no phase come last. */
const phaseKey = (arc: TypedNote): string =>
  naturalKey(
    valueOf(arc, "phase")
      ?.toLowerCase()
      .replace(/^phase\s*/, "") ?? "\uffff",
  );

const PROGRESS = ["done", "active", "planned", "dropped"] as const;

function inOrder(scripture: TypedScripture): TypedNote[] {
  const ordered = new Set<TypedNote>();
  const met = new Set<TypedNote>();
  const add = (arc: TypedNote): void => {
    if (met.has(arc)) return;
    met.add(arc);
    related(scripture, arc, "after").forEach(add);
    ordered.add(arc);
  };
  const byStatus = groupBy(scripture.ofType("arc"), statusOf);
  for (const status of [...PROGRESS, ...byStatus.keys()]) byStatus.get(status)?.forEach(add);
  return [...groupBy(ordered, phaseKey)].sort(([a], [b]) => compare(a, b)).flatMap(([, arcs]) => arcs);
}

export const staleLedgers = (scripture: TypedScripture, drifts: Drifts): (Row & Drift)[] =>
  scripture
    .ofType("ledger")
    .flatMap((ledger) => {
      const drift = drifts[ledger.path];
      return drift ? { ...rowOf(ledger), ...drift } : [];
    })
    .sort((a, b) => b.commits - a.commits);

/** The roadmap, and all that waits for someone. */
export function statusReport(
  scripture: TypedScripture,
  { now, drifts }: StatusInputs,
  ready: readonly TypedNote[] = readyChunks(scripture),
): Status {
  const inWork = new Set(activeArcs(scripture).flatMap((arc) => related(scripture, arc, "ledgers")));
  const doubtful = scripture.ofType("audit").filter(changedModel);
  const isLatest = (audit: TypedNote): boolean =>
    related(scripture, audit, "scope").some((ledger) => auditsOf(scripture, ledger)[0] === audit);
  return {
    arcs: inOrder(scripture).map((arc) => arcRow(scripture, arc)),
    ready: ready.map(rowOf),
    questions: openQuestions(scripture).map(rowOf),
    proposed: proposedDecisions(scripture).map(rowOf),
    unconfirmed: unconfirmedActs(scripture).map(rowOf),
    findings: scripture
      .ofType("finding")
      .filter(withStanding(scripture, "open"))
      .sort(bySeverity)
      .map(findingRow),
    staleLedgers: staleLedgers(scripture, drifts),
    auditsDue: [...inWork].filter((ledger) => isAuditDue(scripture, ledger)).map(rowOf),
    doubtfulAudits: doubtful.filter(isLatest).map(rowOf),
    predictionsDue: predictionsDue(scripture, now).map((bet) => ({
      ...rowOf(bet),
      due: valueOf(bet, "due") ?? "",
    })),
    unenforcedLessons: unenforcedLessons(scripture).map(rowOf),
    code: scripture.tree && ledgerShare(scripture),
  };
}
