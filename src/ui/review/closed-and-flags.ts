import {
  type ClosedArc,
  type ClosedCriterion,
  type Flag,
  FLAG_KINDS,
  type NoteRef,
} from "../../reports/review/model.ts";
import {
  closingRemarks,
  originName,
  reviewerName,
  standingName,
  stateTally,
} from "../../reports/review/wording.ts";
import { proofLines } from "../../scripture/verdict.ts";
import { criterionBlock, detail, meta, section, withCode } from "../blocks.ts";
import { type Child, el, firstOf } from "../dom.ts";
import { pill } from "../look.ts";
import { actControl, noteControls } from "./controls.ts";
import {
  command,
  detailsOf,
  diffBlock,
  editList,
  noteLink,
  relatedLinks,
  type ReviewContext,
  titleLink,
  unmergedPill,
} from "./parts.ts";

const restsOn = (context: ReviewContext, decisions: readonly NoteRef[]): Child =>
  decisions.map((decision) =>
    el(
      "span",
      "",
      relatedLinks(context, "By", [decision]),
      " ",
      pill(standingName(decision), decision.status === "accepted" ? "grey" : "orange"),
    ),
  );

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

function flagRow(context: ReviewContext, flag: Flag): HTMLElement {
  const { note, title, details, edits, decisions } = flag;
  return el(
    "article",
    "",
    el(
      "div",
      "nw-spread",
      el("h3", "", note ? noteLink(context, note, title) : title, " ", note && unmergedPill(note)),
      el("span", "nw-origin", originName(flag, context.review.period)),
    ),
    firstOf(details, 4, (line) => detail(withCode(line))),
    flag.diff && diffBlock(flag.diff),
    editList(edits),
    meta(restsOn(context, decisions)),
    note &&
      detailsOf(context, note)?.proof?.doubts.some(({ kind, seen }) => kind === flag.kind && !seen) &&
      noteControls(context, note, actControl(context, "Confirm the proof", { verb: "confirm", note })),
  );
}

export function flagsSection(context: ReviewContext): Child {
  const { flags } = context.review;
  if (flags.length === 0) return undefined;
  const groups = Object.entries(FLAG_KINDS).map(([kind, name]) => {
    const own = flags.filter((flag) => flag.kind === kind);
    const rows = el(
      "div",
      "nw-flag-rows",
      firstOf(own, 6, (flag) => flagRow(context, flag)),
    );
    const hue = kind === "bypassed" || kind === "rules" ? "red" : "orange";
    return own.length > 0 && el("div", "nw-item nw-flags", pill(name, hue), rows);
  });
  return section(
    "Scope and gate",
    "What shrank the scope or went round the gate",
    el("div", "nw-card", groups),
  );
}
