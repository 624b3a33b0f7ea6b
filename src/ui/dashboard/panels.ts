import { groupBy } from "../../notes/group.ts";
import type { HistoryRow, NoteContext, NoteRow, RelationRows } from "../../reports/note-context.ts";
import { isError, type Problem } from "../../rules/rule.ts";
import { count } from "../../scripture/phrases.ts";
import { proofLines } from "../../scripture/verdict.ts";
import { type Child, el, firstOf, link } from "../dom.ts";
import { hueOf, statePill, typeMark } from "../look.ts";
import {
  callout,
  capital,
  detail,
  emptyState,
  heading,
  noteLine,
  type Open,
  staleCallout,
  withCode,
} from "../blocks.ts";
import { idOf } from "../../notes/note.ts";
import { folderOf } from "../../notes/resolve.ts";
import { problemCount } from "../../reports/problems.ts";

function problemLine(problem: Problem, open: Open): HTMLElement {
  const { severity, rule, line, message } = problem;
  const label = [
    el("span", "", withCode(message)),
    el("span", "nw-origin", `${capital(severity)} · line ${line} · ${rule}`),
  ];
  return link(label, () => open(problem), `nw-problem nw-${hueOf(severity)}`);
}

const problemLines = (problems: readonly Problem[], open: Open): Child =>
  firstOf(problems, 10, (problem) => problemLine(problem, open));

/** By note, those with an error first. */
export function problemList(problems: readonly Problem[], notes: number, open: Open): HTMLElement {
  if (problems.length === 0)
    return emptyState(
      "No problems",
      `${count(notes, "note")} checked as you type, by the rules of \`nw-kb check\`.`,
    );
  const byNote = [...groupBy(problems, ({ path }) => path)];
  byNote.sort(([, a], [, b]) => Number(b.some(isError)) - Number(a.some(isError)));
  return el(
    "div",
    "nw-panel",
    el("h3", "", capital(problemCount(problems))),
    detail(`In ${byNote.length} of ${count(notes, "note")}`),
    firstOf(byNote, 25, ([path, own]) =>
      el(
        "section",
        "",
        el("h4", { class: "nw-file", title: path }, idOf(path), el("span", "nw-origin", folderOf(path))),
        problemLines(own, open),
      ),
    ),
  );
}

/** The built-in relations, as read from the other end. */
const INVERSES = new Map([
  ["criterion.arc", "Exit criteria"],
  ["chunk.arc", "Chunks"],
  ["arc.after", "Comes before"],
  ["chunk.after", "Comes before"],
  ["arc.ledgers", "Arcs"],
  ["chunk.ledgers", "Chunks"],
  ["arc.amended-by", "Amends"],
  ["criterion.amended-by", "Amends"],
  ["criterion.waived-by", "Waives"],
  ["decision.affects", "Decisions"],
  ["decision.supersedes", "Successors"],
  ["ledger.depends-on", "Dependants"],
  ["audit.previous", "Next round"],
  ["finding.audit", "Findings"],
  ["finding.deferred-to", "Deferred findings"],
  ["question.blocks", "Questions"],
  ["lesson.affects", "Lessons"],
]);

const nameOf = ({ key, from }: RelationRows): string =>
  from === undefined ? capital(key) : (INVERSES.get(`${from}.${key}`) ?? `${capital(key)} of each ${from}`);

const group = (title: string, amount: number, lines: Child): Child =>
  amount > 0 && el("section", "", heading(title, amount), lines);

const historyDays = (history: readonly HistoryRow[], open: Open): Child =>
  firstOf([...groupBy(history, ({ day }) => day ?? "Undated")], 6, ([day, rows]) =>
    el(
      "div",
      "nw-day",
      el("time", "nw-origin", day),
      firstOf(rows, 6, (row) => noteLine(row, open)),
    ),
  );

function typedPanel(context: NoteContext, problems: Child, open: Open): Child {
  const { note, supersededBy, history, drift, auditDue, links, backlinks, proof } = context;
  const isSuccessor = (path: string): boolean => supersededBy.some((next) => next.path === path);
  const noteGroup = (name: string, notes: readonly NoteRow[]): Child =>
    group(
      name,
      notes.length,
      firstOf(notes, 8, (row) => noteLine(row, open)),
    );
  const relations = [...groupBy(context.relations, nameOf)].map(([name, same]) =>
    noteGroup(
      name,
      same.flatMap((relation) => relation.notes).filter(({ path }) => !isSuccessor(path)),
    ),
  );
  const kind = el("span", "nw-label", typeMark(note.type, note.state), capital(note.type));
  return [
    el("div", "nw-spread", kind, note.state && statePill(note.state)),
    el("h3", "", note.title),
    proof && proofLines(proof).map(detail),
    supersededBy.length > 0 &&
      callout(
        "orange",
        "Superseded by",
        supersededBy.map((row) => noteLine(row, open)),
      ),
    staleCallout(drift),
    auditDue && callout("yellow", "It has no clean audit of today's code"),
    problems,
    relations,
    noteGroup("Linked from", backlinks),
    noteGroup("Links to", links),
    group("History", history.length, historyDays(history, open)),
    [context.relations, history, links, backlinks].flat().length === 0 &&
      detail("No relations yet. A link in this note makes one, and so does a link to it."),
  ];
}

/** Without a context, the note has no type. */
export function notePanel(
  context: NoteContext | undefined,
  problems: readonly Problem[],
  open: Open,
): HTMLElement {
  const listed = group("Problems", problems.length, problemLines(problems, open));
  const untyped = (): Child => [
    emptyState(
      "A plain note",
      "Give it a `type`, such as `decision`, and its state and relations show here.",
    ),
    listed,
  ];
  return el("div", "nw-panel", context ? typedPanel(context, listed, open) : untyped());
}
