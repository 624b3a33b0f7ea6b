import { becomes, earlier } from "../../rules/judging/identity.ts";
import type { Change } from "../../rules/rule.ts";
import { checkboxesOf, criteriaOf, stateOf } from "../../scripture/criteria.ts";
import { auditsOf, findingsOn, isBlocking, isSerious, settledBy } from "../../scripture/ledgers.ts";
import { hasCurrentProof } from "../../scripture/proof.ts";
import { statusOf, valueOf, withStatus } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { wordingOf } from "../../scripture/wording.ts";
import { criterionEdits } from "./edits.ts";
import type { ClosedArc, ClosedCriterion, Origin } from "./model.ts";
import { refOf } from "./refs.ts";

export type Closing = Omit<ClosedArc, keyof Origin>;

/** What an arc asked for while it was under way. */
export interface ArcPast {
  /** Its own versions. */
  readonly arcs: readonly TypedNote[];
  /** The first version of each of its criteria that changed, by the path that it had last. */
  readonly criteria: ReadonlyMap<string, TypedNote>;
  /** Whether an audit or a finding has not changed since before the start. */
  readonly predatesStart: (note: TypedNote) => boolean;
}

/** The arcs that a change closes. In the vault's first commit, all that are done. */
export const arcsClosedBy = (change: Change): TypedNote[] =>
  change.after
    .ofType("arc")
    .filter((arc) => (change.before ? becomes(change, arc, "done") : withStatus("done")(arc)));

/** The audits that a close rests on, and the P0 and P1 findings that were settled on the way. */
function auditingOf(
  scripture: Scripture,
  arc: TypedNote,
  past?: ArcPast,
): Pick<Closing, "audits" | "findings"> {
  const ledgers = related(scripture, arc, "ledgers");
  const onLedgers = (find: typeof auditsOf): TypedNote[] => [
    ...new Set(ledgers.flatMap((ledger) => find(scripture, ledger))),
  ];
  const isOnTheWay = (note: TypedNote): boolean => !past?.predatesStart(note);
  return {
    audits: onLedgers(auditsOf)
      .filter((audit) => isOnTheWay(audit) || hasCurrentProof(scripture, audit))
      .reverse()
      .map((audit) => ({
        note: refOf(audit),
        verdict: valueOf(audit, "verdict") ?? "",
        reviewer: valueOf(audit, "reviewer"),
      })),
    findings: onLedgers(findingsOn)
      .filter((finding) => isSerious(finding) && !isBlocking(scripture, finding) && isOnTheWay(finding))
      .map((finding) => ({
        note: refOf(finding),
        severity: valueOf(finding, "severity") ?? "",
        status: statusOf(finding),
        why: settledBy(scripture, finding),
      })),
  };
}

/** An arc at the moment of closing: what each criterion rests on, and what was changed on the way. */
export function closingOf(change: Change, arc: TypedNote, past?: ArcPast): Closing {
  const { after } = change;
  const arrivedDone = earlier(change, arc) ? undefined : true;
  const final = criteriaOf(after, arc, !arrivedDone);
  const amendments = related(after, arc, "amended-by").map(refOf);
  const kept = final.map(({ note, title, state, proof }): ClosedCriterion => {
    if (!note) return { title, state, decisions: [], edits: [] };
    const first = past?.criteria.get(note.path);
    const edits = first ? criterionEdits(first, note) : [];
    const own = ["waived-by", "amended-by"].flatMap((key) => related(after, note, key)).map(refOf);
    const decisions = own.length === 0 && edits.length > 0 ? amendments : own;
    const [run, evidence] = [valueOf(note, "run"), valueOf(note, "evidence")];
    const staleProof = state === "stale" ? valueOf(note, "proof") : undefined;
    return { note: refOf(note), title, state, run, evidence, proof, staleProof, decisions, edits };
  });

  const removed = { state: "removed", decisions: amendments, edits: [] };
  const notes = [...(past?.criteria ?? [])]
    .filter(([path]) => !final.some(({ note }) => note?.path === path))
    .map(([, note]) => ({ ...removed, note: refOf(note), title: note.title, run: valueOf(note, "run") }));
  const boxes = new Map(
    past?.arcs.flatMap((old) => checkboxesOf(after, old)).map(({ title }) => [wordingOf(title), title]),
  );
  for (const { title } of final) boxes.delete(wordingOf(title));
  // A box that only links to a criterion note is that note's mirror.
  const lostBoxes = [...boxes].flatMap(([words, title]) => (words.trim() ? { ...removed, title } : []));
  return {
    note: refOf(arc),
    arrivedDone,
    criteria: [...kept, ...notes, ...lostBoxes],
    ...auditingOf(after, arc, past),
  };
}

/** A rebase leaves a close with stale proofs. Those that have passed again since, as `land` has them do, are met. */
export function withRenewedProofs(present: Scripture, arc: ClosedArc): ClosedArc {
  const criteria = arc.criteria.map((criterion) => {
    const note = criterion.staleProof && present.withId(criterion.note?.id ?? "");
    const isRenewed =
      note &&
      stateOf(present, note) === "met" &&
      valueOf(note, "run") === criterion.run &&
      valueOf(note, "proof") !== criterion.staleProof;
    return isRenewed ? { ...criterion, state: "met", staleProof: undefined } : criterion;
  });
  return { ...arc, criteria };
}
