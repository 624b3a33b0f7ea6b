import type { ClosedArc, ClosedCriterion, NoteRef } from "../../reports/review/model.ts";
import { closingRemarks, originName, reviewerName, stateTally } from "../../reports/review/wording.ts";
import { proofLines } from "../../scripture/verdict.ts";
import { criterionBlock, detail, meta, section } from "../blocks.ts";
import { type Child, el, firstOf } from "../dom.ts";
import { pill } from "../look.ts";
import type { ReviewContext } from "./context.ts";
import { command, editList, noteLink, restsOn, titleLink, unmergedPill } from "./parts.ts";

function criterionRow(context: ReviewContext, criterion: ClosedCriterion): HTMLElement {
  const { note, title, state, run, evidence, proof, decisions, edits } = criterion;
  return criterionBlock(
    state,
    el("div", "nw-spread", note ? titleLink(context, note, title) : el("span", "", title), command(run)),
    proof && proofLines(proof).map(detail),
    editList(edits),
    meta(evidence && el("span", "", `Evidence: ${evidence}`), restsOn(context, decisions)),
  );
}

/** An audit or a finding, in line with the arc's criteria. */
const settledRow = (context: ReviewContext, state: string, note: NoteRef, how: string): HTMLElement =>
  criterionBlock(state, noteLink(context, note), meta(el("span", "", how)));

function closedArc(context: ReviewContext, arc: ClosedArc): HTMLElement {
  const { note, criteria } = arc;
  return el(
    "article",
    "nw-item",
    el("h3", "", noteLink(context, note)),
    meta(
      el("span", "", stateTally(criteria)),
      el("span", "", originName(arc, context.review.period)),
      closingRemarks(arc).map((remark) => pill(remark, "orange")),
      unmergedPill(note),
    ),
    criteria.map((criterion) => criterionRow(context, criterion)),
    arc.audits.map((audit) => settledRow(context, audit.verdict, audit.note, reviewerName(audit))),
    arc.findings.map(({ note, status, severity, why }) =>
      settledRow(context, status, note, why ? `${severity}: ${why}` : severity),
    ),
  );
}

export function closedSection(context: ReviewContext): Child {
  const { closed } = context.review;
  if (closed.length === 0) return undefined;
  const arcs = firstOf(closed, 8, (arc) => closedArc(context, arc));
  return section("Closed arcs", "And what each one rests on", el("div", "nw-card", arcs));
}
