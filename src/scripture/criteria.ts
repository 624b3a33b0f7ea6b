import { linkTarget } from "../notes/resolve.ts";
import { hasCurrentProof, hasOwnProof } from "./proof.ts";
import { lineOf, statusOf, valueOf, valuesOf, withStatus } from "./properties.ts";
import { referrers, related } from "./relations.ts";
import { standingOf } from "./standing.ts";
import type { BareScripture, Scripture, TypedNote, TypedScripture } from "./scripture.ts";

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
}

/** Whether the state keeps an arc from closing. */
export const isUnmet = ({ state }: { readonly state: CriterionState }): boolean =>
  state === "open" || state === "failed" || state === "stale";

/** A criterion that fails now, and passed once. */
export const isRegression = (criterion: TypedNote): boolean =>
  statusOf(criterion) === "failed" && valueOf(criterion, "verified") !== undefined;

/** The state that the proof, evidence or waiver supports. A `status` with no such support counts as open. */
function backedState(scripture: TypedScripture, criterion: TypedNote): Exclude<CriterionState, "stale"> {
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
      if (valueOf(criterion, "run")) return hasOwnProof(scripture, criterion) ? "met" : "open";
      return valueOf(criterion, "evidence") ? "claimed" : "open";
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

/** Says met or waived, with nothing behind it. */
export const isUnbacked = (scripture: Scripture, criterion: TypedNote): boolean =>
  withStatus("met", "waived")(criterion) &&
  backedState(scripture, criterion) === "open" &&
  !unconfirmedWaiver(scripture, criterion);

/** In a done arc a proof of earlier code still counts, unless the arc is only now `closing`. */
export function stateOf(scripture: TypedScripture, criterion: TypedNote, closing = false): CriterionState {
  const state = backedState(scripture, criterion);
  if (state !== "met") return state;
  const closed = !closing && related(scripture, criterion, "arc").some((arc) => statusOf(arc) === "done");
  return closed || hasCurrentProof(scripture, criterion) ? "met" : "stale";
}

/** The checkboxes under an arc's "Exit criteria" headings and in its `exit-criteria` property. */
export function checkboxesOf(scripture: BareScripture, arc: TypedNote): Criterion[] {
  const { headings, tasks } = arc.note;
  const ranges = headings.flatMap(({ heading, level, line }, at) =>
    /^[\W\d]*exit[- ]criteri(a|on)\b/i.test(heading)
      ? { line, end: headings.slice(at + 1).find((next) => next.level <= level)?.line ?? Infinity }
      : [],
  );
  const listed = valuesOf(arc, "exit-criteria").map((item) => {
    const [, task = " ", text = item] = /^(?:[-*] )?\[(.?)\] +(.*)/su.exec(item) ?? [];
    return { task, text, line: lineOf(arc, "exit-criteria") };
  });
  const mirrorsNote = (text: string): boolean => {
    const target = linkTarget(text);
    const note = scripture.typedAt((target && scripture.resolver().resolve(target, arc.path)) ?? "");
    return note?.type === "criterion" && related(scripture, note, "arc").includes(arc);
  };
  return [
    ...listed,
    ...tasks.filter((task) => ranges.some(({ line, end }) => task.line > line && task.line < end)),
  ]
    .filter(({ text }) => text && !mirrorsNote(text))
    .map(({ task, text, line }, at) => {
      const state = task.toLowerCase() === "x" ? "claimed" : "open";
      return { id: `${arc.id}#${at + 1}`, title: text, path: arc.path, line, state };
    });
}

export function criteriaOf(scripture: TypedScripture, arc: TypedNote, closing = false): Criterion[] {
  const notes = referrers(scripture, arc, "criterion", "arc").map((note) => {
    const { id, title, path } = note;
    return { id, title, path, line: lineOf(note, "status"), state: stateOf(scripture, note, closing), note };
  });
  return [...notes, ...checkboxesOf(scripture, arc)];
}
