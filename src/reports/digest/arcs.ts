import { bodyOf, withoutComments } from "../../notes/sections.ts";
import { criteriaOf, type CriterionState, isUnmet } from "../../scripture/criteria.ts";
import { isAuditDue } from "../../scripture/ledgers.ts";
import { brief, linesOf, shellWord, some, someIds } from "../../scripture/phrases.ts";
import { valueOf, withStatus } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import { activeArcs, arcsFor, awaitedArcs, awaitedFromArchitect, goalOf } from "../../scripture/roadmap.ts";
import type { TypedNote, TypedScripture } from "../../scripture/scripture.ts";
import { type ArcStep, stepFor } from "../arc-steps.ts";
import { fitSections, type Section } from "../budget.ts";
import { named } from "../rows.ts";
import { failureLines } from "../status-text.ts";
import { arcRow, type CriterionRow } from "../status.ts";
import { doubtLine } from "../../scripture/verdict.ts";

interface Reader {
  readonly agent: string;
  /** Those that have been tried against the gate. */
  readonly steps?: readonly ArcStep[];
  /** A subagent may be a reviewer, who must not start from the belief that all is well. */
  readonly isSubagent?: boolean;
}

const URGENCY: readonly CriterionState[] = ["failed", "open", "stale"];
const TAIL = 4;
/** What a criterion needs for its command and a line of its output. */
const ROOM_FOR_DETAIL = 750;
/** What an arc needs for its goal and criteria to be worth telling. */
const ROOM_FOR_ARC = 1500;
const MOST_NAMED = 5;

/** How a criterion is met. One that is only a checkbox has no note. */
function meansOf(note: TypedNote | undefined): string[] {
  if (note?.type !== "criterion") return [];
  const run = valueOf(note, "run");
  if (!run) return ["  It has no `run`, so it is met on `evidence`."];
  // A command is shown whole or not at all, since part of one would mislead.
  return brief(run, 160) === run ? [`  Runs: ${run}`] : [];
}

function criterionItem(
  { state, regression, failure, ...row }: CriterionRow,
  means: string[],
  tail: number,
): string {
  const remark = regression ? ", which passed before" : state === "stale" ? ", met on earlier code" : "";
  const why = failure
    ? failureLines(failure, tail, "  ")
    : state === "failed"
      ? [`  To see why: nw-kb verify ${shellWord(row.id)}`]
      : [];
  return [`- ${state}: ${named(row)}${remark}`, ...means, ...why].join("\n");
}

function criteriaSection(
  scripture: TypedScripture,
  arc: TypedNote,
  { steps, isSubagent }: Reader,
  budget: number,
): Section {
  const { criteria } = arcRow(scripture, arc);
  const more = `nw-kb status ${shellWord(arc.id)}`;
  const unmet = criteria.filter(isUnmet).sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
  const claimed = criteria.filter(({ state }) => state === "claimed").length;
  const aside = claimed > 0 ? ` (${claimed} only claimed)` : "";
  const due = related(scripture, arc, "ledgers").filter((ledger) => isAuditDue(scripture, ledger));
  const audits = due.length > 0 ? [`It also needs a clean audit of ${someIds(due)}.`] : [];
  const doubts = criteria.flatMap(({ id, proof }) =>
    (proof?.doubts ?? []).flatMap((doubt) =>
      doubt.seen ? [] : `- ${id} is in doubt, ${brief(doubtLine(doubt))}`,
    ),
  );
  const step = steps?.find((one) => one.arc === arc.id) ?? stepFor(scripture, arc);
  if (unmet.length === 0) {
    const holding = criteria.length > 0 ? `All its exit criteria hold${aside}. ` : "";
    const verdict = holding + (step?.text ?? "It can close when its chunks are done.");
    return {
      items: [...(isSubagent ? [] : [verdict]), ...doubts, ...(step?.action === "audit" ? [] : audits)],
      more,
      weight: 12,
    };
  }
  // So that every criterion fits, a long list gives only each failure's cause, and the output of the first few.
  const isShort = unmet.length * ROOM_FOR_DETAIL <= budget;
  const items = unmet.map((row, at) =>
    criterionItem(
      row,
      isShort ? meansOf(scripture.withId(row.id)) : [],
      at < Math.round(budget / 2000) ? TAIL : Number(isShort),
    ),
  );
  return {
    heading: `Unmet exit criteria, ${unmet.length} of ${criteria.length}${aside}:`,
    items: [...items, ...doubts, ...audits, ...(step?.action === "wait" ? [step.text] : [])],
    more,
    weight: 12,
  };
}

function noArc(scripture: TypedScripture): Section {
  const arcs = scripture.ofType("arc");
  const ready = arcs.filter(withStatus("planned")).filter((arc) => awaitedArcs(scripture, arc).length === 0);
  const line =
    arcs.length === 0
      ? "There are no arcs yet. The nw-kb-bootstrap skill plans them with the architect, and nw-kb-adopt brings in existing plans."
      : `You have no active arc.${ready.length > 0 ? ` Ready to start: ${some(ready.map(named))}.` : ""}`;
  return { items: [line], more: "nw-kb status" };
}

/** Where there is no Goal section, what stands between the title and the first heading. */
const openingOf = (scripture: TypedScripture, arc: TypedNote): string =>
  withoutComments(bodyOf(scripture.text(arc.path)))
    .replace(/^\s*# .*/, "")
    .replace(/^#+ [^]*/m, "")
    .replaceAll("\r", "");

/** The goal and the unmet criteria of the arcs that are this agent's to work on, and a line for each other. */
export function arcSections(scripture: TypedScripture, reader: Reader, budget: number): Section[] {
  const told = arcsFor(scripture, reader.agent).slice(0, Math.max(1, Math.floor(budget / ROOM_FOR_ARC)));
  const others = activeArcs(scripture).filter((arc) => !told.includes(arc));
  const line = (arc: TypedNote): string => {
    const owner = valueOf(arc, "owner");
    return `- ${named(arc)}${owner ? `, with ${owner}` : ""}`;
  };
  return [
    ...(told.length === 0 ? [noArc(scripture)] : []),
    ...told.flatMap((arc): Section[] => {
      const goal = proseItems(goalOf(scripture, arc) || openingOf(scripture, arc), budget);
      const [heading, more] = [`## Active arc: ${named(arc)}`, `nw-kb show ${shellWord(arc.id)}`];
      return [
        goal.length > 0 ? { heading, items: goal, more, weight: 3 } : { items: [heading], more },
        criteriaSection(scripture, arc, reader, budget),
      ];
    }),
    {
      heading: "## Other active arcs",
      items: others.slice(0, MOST_NAMED).map(line),
      total: others.length,
      more: "nw-kb status",
    },
  ];
}

/**
 * Someone's text as a section's items, which are kept or left out whole. A paragraph too long to fit its share of
 * the budget becomes a line for each sentence, so that its start is still told.
 */
export const proseItems = (text: string, budget: number): string[] =>
  linesOf(text).flatMap((line) =>
    line.length > budget / 6 ? line.split(/(?<=[.!?])\s+(?=\S)|(?<=[。！？])(?=\S)/) : line,
  );

/** The unmet criteria of an agent's arcs and nothing else. Empty if there are none. */
export const reminderText = (scripture: TypedScripture, agent: string, budget: number): string =>
  fitSections(
    arcsFor(scripture, agent)
      .filter((arc) => awaitedFromArchitect(scripture, arc).length === 0)
      .map((arc) => ({
        heading: `${named(arc)} is not done until these exit criteria are met:`,
        items: criteriaOf(scripture, arc)
          .filter(isUnmet)
          .map((criterion) => `- ${criterion.state}: ${named(criterion)}`),
        more: `nw-kb status ${shellWord(arc.id)}`,
      })),
    budget,
    "nw-kb status",
  );
