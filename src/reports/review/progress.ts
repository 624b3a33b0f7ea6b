import { groupBy } from "../../notes/group.ts";
import { earlier } from "../../rules/judging/identity.ts";
import type { Change } from "../../rules/rule.ts";
import { criteriaOf, type Criterion } from "../../scripture/criteria.ts";
import { auditsOf, changedModel, isSerious } from "../../scripture/ledgers.ts";
import { statusOf, valueOf } from "../../scripture/properties.ts";
import { referrers, related } from "../../scripture/relations.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { wordingOf } from "../../scripture/wording.ts";
import type { ArcProgress, AuditTrail, CriterionLine, NoteRef } from "./model.ts";
import type { CombinedVault } from "./present.ts";
import { refOf } from "./refs.ts";

/** A criterion began to be met, or stopped, or was only renamed. */
export interface CriterionMove {
  readonly arc: NoteRef;
  readonly line: CriterionLine;
  /** Missing for a rename alone. */
  readonly met?: boolean;
  /** The path that it had before. */
  readonly formerly?: string;
}

export const criterionLine = ({ note, title, state }: Criterion): CriterionLine => ({
  note: note && refOf(note),
  title,
  state,
});

/** A stale proof is neither a gain nor a loss: it is normal while work goes on. */
export const hasPassed = ({ state }: Criterion): boolean => ["met", "stale", "claimed"].includes(state);

/** Leaves out the files, to save hashing them for every commit. A met criterion then counts as stale, which `hasPassed` accepts too. */
const withoutCode = (scripture: Scripture): Scripture => ({
  ...scripture,
  tree: scripture.tree && { ...scripture.tree, paths: () => [] },
});

const keyOf = ({ note, title }: { note?: { path: string }; title: string }): string =>
  note?.path ?? wordingOf(title);

export function movesIn(change: Change): CriterionMove[] {
  if (change.before === change.after) return [];
  const [before, after] = [change.before && withoutCode(change.before), withoutCode(change.after)];
  return after.ofType("arc").flatMap((arc) => {
    const old = earlier(change, arc);
    const passed = new Map(
      (old && before ? criteriaOf(before, old) : []).filter(hasPassed).map((one) => [keyOf(one), one]),
    );
    const moves = criteriaOf(after, arc).flatMap((one) => {
      const was = one.note && earlier(change, one.note);
      const had = passed.delete(keyOf({ ...one, note: was }));
      const formerly = was?.path === one.note?.path ? undefined : was?.path;
      const met = had === hasPassed(one) ? undefined : !had;
      return met === undefined && !formerly ? [] : { line: criterionLine(one), met, formerly };
    });
    const gone = [...passed.values()].map((one) => ({
      line: { ...criterionLine(one), state: "removed" },
      met: false,
    }));
    return [...moves, ...gone].map((move) => ({ ...move, arc: refOf(arc) }));
  });
}

/** Each criterion's gains and losses in order, by the key that it had last. */
function movesByCriterion(moves: readonly CriterionMove[]): Map<string, CriterionMove[]> {
  const grouped = new Map<string, CriterionMove[]>();
  for (const move of moves) {
    const key = move.formerly ?? keyOf(move.line);
    const soFar = grouped.get(key) ?? [];
    grouped.delete(key);
    grouped.set(keyOf(move.line), move.met === undefined ? soFar : [...soFar, move]);
  }
  return grouped;
}

/** The active arcs, and those whose criteria moved. `moves` are in order of time. */
export function arcsOf(
  { scripture, criterionState }: CombinedVault,
  moves: readonly CriterionMove[],
): ArcProgress[] {
  const byArc = groupBy(moves, ({ arc }) => scripture.withId(arc.id));
  const stateWhereHeld = (criterion: Criterion): Criterion =>
    criterion.note ? { ...criterion, state: criterionState(criterion.note) } : criterion;
  return scripture
    .ofType("arc")
    .filter((arc) => statusOf(arc) === "active" || byArc.get(arc)?.some(({ met }) => met !== undefined))
    .map((arc) => {
      const criteria = criteriaOf(scripture, arc).map(stateWhereHeld).map(criterionLine);
      const grouped = [...movesByCriterion(byArc.get(arc) ?? [])];
      const ending = (met: boolean): CriterionLine[] =>
        grouped.flatMap(([key, own]) => {
          const last = own.at(-1);
          // A criterion that failed and was met again is no gain. One that was met and then failed is still a loss.
          if (last?.met !== met || (met && !own[0]?.met)) return [];
          return criteria.find((line) => keyOf(line) === key) ?? last.line;
        });
      return { note: refOf(arc), criteria, met: ending(true), lost: ending(false) };
    })
    .sort((a, b) => b.lost.length - a.lost.length || b.met.length - a.met.length);
}

const ROUNDS_SHOWN = 8;

/** The latest rounds of each ledger that these audits are about. */
export function auditTrails(scripture: Scripture, audits: readonly TypedNote[]): AuditTrail[] {
  const ledgers = new Set(audits.flatMap((audit) => related(scripture, audit, "scope")));
  return [...ledgers].map((ledger) => ({
    ledger: refOf(ledger),
    rounds: auditsOf(scripture, ledger)
      .filter((audit, at) => at < ROUNDS_SHOWN || audits.includes(audit))
      .reverse()
      .map((audit) => {
        const findings = referrers(scripture, audit, "finding", "audit");
        const major = findings.filter(isSerious).length;
        return {
          note: refOf(audit),
          verdict: valueOf(audit, "verdict") ?? "",
          major,
          minor: findings.length - major,
          modelChanged: changedModel(audit) || undefined,
        };
      }),
  }));
}
