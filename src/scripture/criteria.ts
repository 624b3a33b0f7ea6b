import { linesUnder } from "../notes/anchors.ts";
import { linkTarget } from "../notes/resolve.ts";
import { settlementOf } from "./authority.ts";
import { hasCurrentProof, hasOwnProof } from "./proof.ts";
import { lineOf, statusOf, valueOf, valuesOf } from "./properties.ts";
import { criterionNotesOf, related } from "./relations.ts";
import { standingOf, supersededBy } from "./standing.ts";
import type { BareScripture, Scripture, TypedNote, TypedScripture } from "./scripture.ts";
import { EXIT_HEADING, PROSE } from "../notes/informal-criteria.ts";
import { isRefusal, type ProofSummary, summarise, verdictOf } from "./verdict.ts";
import { wordingOf } from "./wording.ts";
import type { Task } from "../notes/note.ts";

export type CriterionState = "open" | "failed" | "met" | "stale" | "claimed" | "waived";

/** A criterion note, or a checkbox in its arc. */
export interface Criterion {
  /** A checkbox's is the arc's id and its number: `arc-login#2`. */
  readonly id: string;
  readonly title: string;
  readonly path: string;
  readonly line: number;
  readonly state: CriterionState;
  /** Missing for a checkbox. */
  readonly note?: TypedNote;
  /** How strong its last passing run was. Missing where it has none. */
  readonly proof?: ProofSummary;
  /** It is written in its arc, but not as a checkbox under "Exit criteria". */
  readonly informal?: true;
}

/** Whether the state keeps an arc from closing. */
export const isUnmet = ({ state }: { readonly state: CriterionState }): boolean =>
  state === "open" || state === "failed" || state === "stale";

/** A criterion that fails now, and passed once. */
export const isRegression = (scripture: BareScripture, criterion: TypedNote): boolean =>
  valueOf(criterion, "verified") !== undefined && backedState(scripture, criterion) === "failed";

/** The state that the proof, evidence or waiver supports. A `status` with no such support counts as open. */
function backedState(scripture: BareScripture, criterion: TypedNote): Exclude<CriterionState, "stale"> {
  switch (statusOf(criterion)) {
    case "failed":
      return "failed";
    case "waived":
      return related(scripture, criterion, "waived-by").some(
        (one) => standingOf(scripture, one) === "accepted",
      )
        ? "waived"
        : "open";
    case "met":
      if (!valueOf(criterion, "run")) return valueOf(criterion, "evidence") ? "claimed" : "open";
      if (!hasOwnProof(scripture, criterion)) return "open";
      // A later failure may have been taken out of the note, as by `git checkout`.
      return scripture.failureOf?.(criterion) ? "failed" : "met";
    default:
      return "open";
  }
}

/** The decision by which a criterion is waived, where the architect has yet to confirm it. It is open meanwhile. */
export const unconfirmedWaiver = (scripture: Scripture, criterion: TypedNote): TypedNote | undefined =>
  related(scripture, criterion, "waived-by").find(
    (one) =>
      statusOf(criterion) === "waived" &&
      statusOf(one) === "accepted" &&
      standingOf(scripture, one) === "unconfirmed",
  );

/** Says met or waived, with nothing behind it. A waiver that only lacks the architect's confirmation is not that. */
export const isUnbacked = (scripture: Scripture, criterion: TypedNote): boolean =>
  statusOf(criterion) === "waived"
    ? !related(scripture, criterion, "waived-by").some(
        (one) => settlementOf(scripture, one) === "accepted" && supersededBy(scripture, one).length === 0,
      )
    : statusOf(criterion) === "met" && backedState(scripture, criterion) === "open";

/** In a done arc a proof of earlier code still counts, unless the arc is only now `closing`. */
export function stateOf(scripture: TypedScripture, criterion: TypedNote, closing = false): CriterionState {
  const state = backedState(scripture, criterion);
  if (state !== "met") return state;
  const closed = !closing && related(scripture, criterion, "arc").some((arc) => statusOf(arc) === "done");
  return closed || hasCurrentProof(scripture, criterion) ? "met" : "stale";
}

/** The one word for how any note stands: a criterion's state, or another note's standing. */
export const stateOrStanding = (scripture: TypedScripture, note: TypedNote): string =>
  (note.type === "criterion" ? stateOf : standingOf)(scripture, note);

/** The strength of a criterion's proof, or why a run that passed did not meet it. Every report shows this one value. */
export function proofSummary(criterion: TypedNote, state: CriterionState): ProofSummary | undefined {
  const verdict = verdictOf(criterion);
  const hasPassed = state === "met" || state === "stale" || (state === "open" && isRefusal(verdict.verdict));
  return hasPassed ? summarise(verdict) : undefined;
}

/** What the arc's text lists in other forms than checkboxes, unless it only repeats or names a criterion note. */
export function informalItems(scripture: BareScripture, arc: TypedNote): readonly Task[] {
  const items = arc.note.informalCriteria ?? [];
  const notes = items.length > 0 ? criterionNotesOf(scripture, arc) : [];
  const names = (text: string, { id, title }: TypedNote): boolean =>
    text.split(/[^\p{L}\p{N}_-]+/u).includes(id) || wordingOf(text) === wordingOf(title);
  return items.filter(({ text }) => !notes.some((note) => names(text, note)));
}

/**
 * The criteria that an arc holds itself: in its `exit-criteria` property, as checkboxes under "Exit criteria", and
 * in any other form that reads as one. An arc that is done, and not only now `closing`, is not held to those last.
 */
export function checkboxesOf(scripture: BareScripture, arc: TypedNote, closing = false): Criterion[] {
  const { headings, tasks } = arc.note;
  const ranges = headings.flatMap((one) => (EXIT_HEADING.test(one.heading) ? linesUnder(arc.note, one) : []));
  const listed = valuesOf(arc, "exit-criteria").map((item) => {
    const [, task = " ", text = item] = /^(?:[-*] )?\[(.?)\] +(.*)/su.exec(item) ?? [];
    return { task, text, line: lineOf(arc, "exit-criteria") };
  });
  const mirrorsNote = (text: string): boolean => {
    const target = linkTarget(text);
    const note = scripture.typedAt((target && scripture.resolver().resolve(target, arc.path)) ?? "");
    return note?.type === "criterion" && related(scripture, note, "arc").includes(arc);
  };
  const isTicked = ({ task }: Task): boolean => task.toLowerCase() === "x";
  const boxes = tasks.filter(({ line }) => ranges.some(({ first, last }) => line > first && line <= last));
  const informal = informalItems(scripture, arc)
    .filter((item) => item.task !== PROSE && !boxes.some(({ line }) => line === item.line))
    .filter((item) => closing || statusOf(arc) !== "done" || isTicked(item));
  return [...listed, ...boxes, ...informal]
    .filter(({ text }) => text && !mirrorsNote(text))
    .map((item, at) => ({
      id: `${arc.id}#${at + 1}`,
      title: item.text,
      path: arc.path,
      line: item.line,
      state: isTicked(item) ? "claimed" : "open",
      informal: informal.includes(item) || undefined,
    }));
}

export function criteriaOf(scripture: TypedScripture, arc: TypedNote, closing = false): Criterion[] {
  const notes = criterionNotesOf(scripture, arc).map((note) => {
    const { id, title, path } = note;
    const state = stateOf(scripture, note, closing);
    return { id, title, path, line: lineOf(note, "status"), state, note, proof: proofSummary(note, state) };
  });
  return [...notes, ...checkboxesOf(scripture, arc, closing)];
}

/** Whether a met criterion still owes its extra runs on today's code, without which its arc cannot close. */
export const owesExtraRuns = ({ state, note }: Criterion): boolean =>
  state === "met" && !!note && (verdictOf(note).provisional ?? !verdictOf(note).verdict);
