import { commandLine } from "../../reports/review/acts.ts";
import { byWorkHeldUp, heldUpTally, type Need } from "../../reports/review/held-up.ts";
import type {
  Needs,
  NoteRef,
  OpenFinding,
  Proposal,
  Question,
  Regression,
  UnconfirmedAct,
} from "../../reports/review/model.ts";
import { actName, needCount } from "../../reports/review/wording.ts";
import { capital, detail, meta, section } from "../blocks.ts";
import { type Child, el, firstOf } from "../dom.ts";
import { pill, statePill, typeMark } from "../look.ts";
import { ownAnswer } from "./answers.ts";
import type { ReviewContext } from "./context.ts";
import { actControl, copyable, noteControls, verdictControls } from "./controls.ts";
import { attemptsCard } from "./attempts.ts";
import { command, prose, relatedLinks, textOf, titleLink, unmergedPill } from "./parts.ts";

function item(context: ReviewContext, need: Need, facts: Child, ...children: Child[]): HTMLElement {
  const { note, holdsUp = [] } = need;
  return el(
    "article",
    "nw-item nw-need",
    typeMark(note.type, note.status),
    el(
      "div",
      "",
      el("h3", "", titleLink(context, note)),
      meta(facts, unmergedPill(note)),
      meta(relatedLinks(context, `Holds up ${heldUpTally(need)}:`, holdsUp.slice(0, 3))),
      children,
    ),
  );
}

/** A note's whole text, so that a decision is read with its context and options. */
function excerpt(context: ReviewContext, note: NoteRef, otherwise = ""): Child {
  const text = textOf(context, note) || otherwise;
  return (
    text !== "" &&
    el("div", { class: "nw-excerpt", "data-place": `text of ${note.title}` }, prose(context, text))
  );
}

/** What `item` does not name already as held up. */
const notHeldUp = ({ holdsUp = [] }: Need, notes: readonly NoteRef[]): NoteRef[] =>
  notes.filter(({ id }) => !holdsUp.slice(0, 3).some((one) => one.id === id));

function question(context: ReviewContext, asked: Question): HTMLElement {
  const { note, askedBy, options } = asked;
  const facts = [
    el("span", "", askedBy ? `Question from ${askedBy}` : "Question"),
    relatedLinks(context, "Blocks", notHeldUp(asked, asked.blocks)),
  ];
  const controls = noteControls(
    context,
    note,
    options.map((value) => actControl(context, value, { verb: "answer", note, value })),
    ownAnswer(context, note, options.length > 0 ? "Or answer in your own words" : "Your answer"),
  );
  return item(context, asked, facts, excerpt(context, note), controls);
}

const effects = (context: ReviewContext, { amends, supersedes, overturns }: Proposal): Child => [
  relatedLinks(context, "Amends", amends),
  relatedLinks(
    context,
    "Supersedes",
    supersedes.filter(({ id }) => !overturns.some((one) => one.id === id)),
  ),
  relatedLinks(context, "Would overturn", overturns),
];

function unconfirmedAct(context: ReviewContext, act: UnconfirmedAct): HTMLElement {
  const { note, gist, answer } = act;
  const facts = [
    statePill("unconfirmed"),
    el("span", "", actName(act)),
    effects(context, act),
    relatedLinks(context, "Still blocks", notHeldUp(act, act.blocks)),
  ];
  const verb = act.act === "rejected" ? "accept" : "reject";
  const controls = noteControls(
    context,
    note,
    actControl(context, "Confirm", { verb: "confirm", note }, true),
    note.type === "decision" && actControl(context, capital(verb), { verb, note }),
    ownAnswer(context, note, "Or give another answer"),
  );
  return item(
    context,
    act,
    facts,
    excerpt(context, note, gist),
    answer && detail(`Answer: ${answer}`),
    controls,
  );
}

function proposal(context: ReviewContext, proposed: Proposal): HTMLElement {
  const { note, gist } = proposed;
  const facts = [el("span", "", "Proposed decision"), effects(context, proposed)];
  return item(context, proposed, facts, excerpt(context, note, gist), verdictControls(context, note));
}

function regression(context: ReviewContext, failing: Regression): HTMLElement {
  const { note, arc, run } = failing;
  const facts = [
    pill("regression", "red"),
    relatedLinks(context, "In", notHeldUp(failing, arc ? [arc] : [])),
    command(run),
  ];
  // Run anywhere else, it would judge other code.
  const label = note.unmerged === undefined ? "Run it again" : `Run it again in ${note.unmerged}`;
  return item(
    context,
    failing,
    facts,
    noteControls(context, note, copyable(label, commandLine("verify", [note.id]))),
  );
}

function finding(context: ReviewContext, found: OpenFinding): HTMLElement {
  const { note, severity, ledgers, deferredTo } = found;
  const facts = [
    statePill(severity),
    relatedLinks(context, "Open in", ledgers),
    relatedLinks(context, "Back from", deferredTo ? [deferredTo] : []),
  ];
  return item(context, found, facts, excerpt(context, note));
}

function prediction(context: ReviewContext, bet: Needs["predictions"][number]): HTMLElement {
  const { note, due } = bet;
  const controls = (["right", "wrong"] as const).map((value) =>
    actControl(context, `It was ${value}`, { verb: "settle", note, value }),
  );
  return item(
    context,
    bet,
    el("span", "", `Prediction, due ${due}`),
    excerpt(context, note),
    noteControls(context, note, controls),
  );
}

const MOST_SHOWN = 8;

function needList(context: ReviewContext): HTMLElement {
  const { questions, decisions, unconfirmed, regressions, findings, predictions } = context.review.needs;
  const kind = <Item extends Need>(
    items: readonly Item[],
    draw: (context: ReviewContext, need: Item) => HTMLElement,
  ) => items.map((need) => ({ ...need, draw: () => draw(context, need) }));
  const kinds: (Need & { draw: () => HTMLElement })[][] = [
    kind(questions, question),
    kind(decisions, proposal),
    kind(unconfirmed, unconfirmedAct),
    kind(regressions, regression),
    kind(findings, finding),
    kind(predictions, prediction),
  ];
  // What holds up most work comes first. The rest go by kind, so that many of one kind hide no other.
  const leading = kinds
    .flat()
    .filter(({ holdsUp }) => holdsUp?.length)
    .sort(byWorkHeldUp)
    .slice(0, MOST_SHOWN);
  const { drafts, attempts } = context.memory;
  const isInHand = ({ note }: Need): boolean => Boolean(drafts.of(note)?.typed) || attempts.has(note.path);
  const rest = kinds.map((all) => {
    const needs = all.filter((need) => !leading.includes(need));
    return firstOf(needs, Math.max(MOST_SHOWN, needs.findLastIndex(isInHand) + 1), ({ draw }) => draw());
  });
  return el(
    "div",
    "nw-card",
    leading.map(({ draw }) => draw()),
    rest,
  );
}

export function needsSection(context: ReviewContext): Child {
  const { review } = context;
  const listed = (Object.values(review.needs) as Need[][]).flat().map(({ note }) => note.path);
  const done = attemptsCard(context, (path) => listed.includes(path));
  if (needCount(review) === 0) return done && el("section", "nw-section", done);
  return section(
    "Needs you",
    "As things stand now, in every worktree",
    el("div", "nw-stack", needList(context), done),
  );
}
