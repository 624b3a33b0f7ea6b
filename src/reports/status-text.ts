import { groupBy } from "../notes/group.ts";
import type { CriterionState } from "../scripture/criteria.ts";
import { brief, count, shellWord, some } from "../scripture/phrases.ts";
import { fitSections, type Section } from "./budget.ts";
import { findingLine, listSection, named } from "./rows.ts";
import type { ArcRow, CriterionRow, Status } from "./status.ts";
import { isFirm, proofLines } from "../scripture/verdict.ts";

const MARKS: Readonly<Record<CriterionState, string>> = {
  met: "✓",
  claimed: "◐",
  waived: "–",
  stale: "~",
  open: "○",
  failed: "✗",
};

const TAIL_AT_A_GLANCE = 5;

/** A stack's frames, a lone bracket or rule, and the lines with which Node and npm sign off. */
const NOISE =
  /^\s+at .*[:)]|^[^\p{L}\p{N}]*$|^Node\.js v\d|^npm (ERR!|error) (code|path|command|A complete log)/u;
/** How programs and test runners begin to say what went wrong. */
const COMPLAINT =
  /(\berror|Error|Exception)\b.*?: |\bpanic(ked)?\b|\bassert(ion)?\b.*\bfailed|^\W*(not ok|FAIL)|^E {3}/;

/** A failure's cause, then the end of its output; or, where a summary has buried it, the first complaint and the last line. */
export function failureLines(failure: string, most: number, indent: string): string[] {
  const [cause = "", ...output] = failure.split("\n");
  const lines = output.filter((line) => !NOISE.test(line));
  const complaint = lines.findIndex((line) => COMPLAINT.test(line));
  const from = Math.max(0, lines.length - most);
  const isEarly = complaint >= 0 && complaint < from;
  const picked = isEarly
    ? [...lines.slice(complaint, complaint + Math.max(1, most - 1)), ...lines.slice(-1)]
    : lines.slice(from);
  const tail = picked.slice(0, most);
  return [cause, ...tail.map((line) => `| ${brief(line)}`)].map((line) => indent + line);
}

function criterionLines({ state, regression, failure, proof, ...row }: CriterionRow, tail: number): string[] {
  const mark = state === "met" && !isFirm(proof) && proof?.strength !== "unchecked" ? "!" : MARKS[state];
  const remark = regression
    ? ", which passed before"
    : proof && state !== "stale"
      ? `, ${proof.strength}`
      : "";
  const details = proof && tail === Infinity ? proofLines(proof).map((line) => `      ${line}`) : [];
  return [
    `  ${mark} ${state.padEnd(7)} ${named(row)}${remark}`,
    ...(failure ? failureLines(failure, tail, "      ") : details),
  ];
}

function arcLines(arc: ArcRow, inFull: boolean): string[] {
  const states = groupBy(arc.criteria, ({ state }) => state);
  const tally = Object.keys(MARKS).flatMap((state) => {
    const alike = states.get(state as CriterionState);
    return alike ? `${alike.length} ${state}` : [];
  });
  const details = [
    tally.join(", ") || "no exit criteria",
    arc.chunks.total > 0 && `${arc.chunks.done} of ${count(arc.chunks.total, "chunk")} done`,
    arc.awaits.length > 0 && `after ${some(arc.awaits)}`,
    arc.owner && `owner ${arc.owner}`,
  ];
  const listed = inFull || arc.status === "active" ? arc.criteria : (states.get("failed") ?? []);
  return [
    `${arc.status.padEnd(7)} ${named(arc)}: ${details.filter(Boolean).join(" · ")}`,
    ...listed.flatMap((criterion) => criterionLines(criterion, inFull ? Infinity : TAIL_AT_A_GLANCE)),
  ];
}

/** Some arcs, each with every criterion and the whole of each failure that was kept. */
export const arcsText = (arcs: readonly ArcRow[], budget?: number): string =>
  fitSections(
    arcs.map((arc) => ({ items: arcLines(arc, true), more: `nw-kb status ${shellWord(arc.id)}` })),
    budget,
  );

export interface Phase {
  readonly name: string;
  /** "1 of 3 done", without the arcs that were dropped. */
  readonly tally: string;
  readonly arcs: readonly ArcRow[];
}

export function phasesOf(arcs: readonly ArcRow[]): Phase[] {
  const noPhase = arcs.some(({ phase }) => phase !== undefined) ? "No phase" : "Arcs";
  const nameOf = (arc?: ArcRow): string => arc?.phase?.replace(/^(?=\d)/, "Phase ") ?? noPhase;
  return [...groupBy(arcs, (arc) => nameOf(arc).toLowerCase()).values()].map((own) => {
    const done = own.filter(({ status }) => status === "done").length;
    const wanted = own.filter(({ status }) => status !== "dropped").length;
    return { name: nameOf(own[0]), tally: `${done} of ${wanted} done`, arcs: own };
  });
}

function roadmap(arcs: readonly ArcRow[], tight: boolean): Section[] {
  const more = "nw-kb status";
  if (arcs.length === 0) return [{ items: ['No arcs yet. Plan one: nw-kb new arc "TITLE"'], more }];
  const lines = (own: readonly ArcRow[]): string[] => own.flatMap((arc) => arcLines(arc, false));
  if (tight) {
    const isLive = (arc: ArcRow): boolean =>
      arc.status === "active" || arc.criteria.some(({ state }) => state === "failed");
    const items = [...lines(arcs.filter(isLive)), ...lines(arcs.filter((arc) => !isLive(arc)))];
    return [{ heading: "## Arcs", items, more, weight: 8 }];
  }
  return phasesOf(arcs).map(({ name, tally, arcs: own }) => ({
    heading: `## ${name}: ${tally}`,
    items: lines(own),
    more,
  }));
}

/** The roadmap by phase. Where that would pass the budget, the arcs that are under way come first. */
export function statusText(status: Status, budget = Infinity): string {
  const { files = 0, owned = 0 } = status.code ?? {};
  const share = `Ledgers own ${Math.floor((100 * owned) / files)}% of the code: ${owned} of ${count(files, "file")}.`;
  const rest = [
    listSection("Open questions", status.questions, "nw-kb query type:question status:open"),
    listSection("Proposed decisions", status.proposed, "nw-kb query type:decision status:proposed"),
    listSection("Unconfirmed by the architect", status.unconfirmed, "nw-kb query status:unconfirmed"),
    listSection("Ready chunks", status.ready, "nw-kb next"),
    listSection("Open findings", status.findings, "nw-kb query type:finding status:open", findingLine),
    listSection("Audits due", status.auditsDue, "nw-kb status --json"),
    listSection("Audits whose model changed on the way", status.doubtfulAudits, "nw-kb check"),
    listSection("Stale ledgers", status.staleLedgers, "nw-kb check", (ledger) => {
      return `- ${named(ledger)}: ${count(ledger.commits, "commit")} behind, in ${some(ledger.files, 2)}`;
    }),
    listSection(
      "Predictions due",
      status.predictionsDue,
      "nw-kb status --json",
      (bet) => `- ${named(bet)}: ${bet.due}`,
    ),
    listSection("Lessons that nothing enforces", status.unenforcedLessons, "nw-kb status --json"),
    { items: files > 0 ? [share] : [], more: "nw-kb status" },
  ];
  const whole = fitSections([...roadmap(status.arcs, false), ...rest]);
  return whole.length < budget
    ? whole
    : fitSections([...roadmap(status.arcs, true), ...rest], budget, "nw-kb status");
}
