import { byWorkHeldUp, heldUpTally, type Need } from "../../reports/review/held-up.ts";
import type { NoteRef, Proposal, Question, UnconfirmedAct } from "../../reports/review/model.ts";
import { actName, needCount } from "../../reports/review/wording.ts";
import { actionButton, attempt, meta, section } from "../blocks.ts";
import { button, type Child, el, firstOf } from "../dom.ts";
import { pill, statePill, typeMark } from "../look.ts";
import { command, prose, related, type ReviewViewContext, textOf, titleLink, unmergedPill } from "./parts.ts";

const item = (context: ReviewViewContext, note: NoteRef, facts: Child, ...children: Child[]): HTMLElement =>
  el(
    "article",
    "nw-item nw-need",
    typeMark(note.type),
    el("div", "", el("h3", "", titleLink(context, note)), meta(facts, unmergedPill(note)), children),
  );

function excerpt(context: ReviewViewContext, text: string): Child {
  return text !== "" && el("div", "nw-excerpt", prose(context, text));
}

/** For a page that cannot act. It gets pasted into a shell, so an id that would mean something there is left out. */
const hint = (verb: string, { id }: NoteRef, rest = ""): Child =>
  command(`nw-kb review ${verb} ${/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(id) ? id : "ID"}${rest}`);

function answerForm({ actions: { answer }, drafts }: ReviewViewContext, { note, options }: Question): Child {
  if (!answer) {
    const offered = options.map((option) => el("span", "nw-option", option));
    return el("div", "nw-row", offered, hint("answer", note, " TEXT"));
  }
  const input = el("input", { type: "text", "aria-label": `Answer to ${note.title}`, "data-key": note.id });
  input.placeholder = options.length > 0 ? "Or answer in your own words" : "Your answer";
  input.value = drafts.get(note.id) ?? "";
  input.addEventListener("input", () => drafts.set(note.id, input.value));
  const send = (text: string): void => {
    if (!text.trim()) {
      input.focus();
      return;
    }
    void attempt(controls, async () => {
      await answer(note, text.trim());
      drafts.delete(note.id);
    });
  };
  input.addEventListener(
    "keydown",
    ({ key, isComposing }) => key === "Enter" && !isComposing && send(input.value),
  );
  const controls = el(
    "fieldset",
    "nw-row",
    options.map((option) => button(option, () => send(option))),
    el(
      "span",
      "nw-answer",
      input,
      button("Answer", () => send(input.value), "nw-button nw-primary"),
    ),
  );
  return controls;
}

function question(context: ReviewViewContext, asked: Question): HTMLElement {
  const { note, askedBy, blocks } = asked;
  const facts = [
    el("span", "", askedBy ? `Question from ${askedBy}` : "Question"),
    related(context, "Blocks", blocks),
  ];
  return item(context, note, facts, excerpt(context, textOf(context, note)), answerForm(context, asked));
}

export const verdictButtons = ({ actions: { decide } }: ReviewViewContext, note: NoteRef): Child =>
  decide &&
  el(
    "fieldset",
    "nw-row",
    actionButton("Accept", () => decide(note, "accepted"), "nw-button nw-primary"),
    actionButton("Reject", () => decide(note, "rejected")),
  );

const effects = (context: ReviewViewContext, { amends, supersedes, overturns }: Proposal): Child => [
  related(context, "Amends", amends),
  related(
    context,
    "Supersedes",
    supersedes.filter(({ id }) => !overturns.some((one) => one.id === id)),
  ),
  related(context, "Would overturn", overturns),
];

function unconfirmedAct(context: ReviewViewContext, act: UnconfirmedAct): HTMLElement {
  const { note, gist, answer, blocks } = act;
  const { confirm, decide } = context.actions;
  const controls = el(
    "fieldset",
    "nw-row",
    confirm ? actionButton("Confirm", () => confirm(note), "nw-button nw-primary") : hint("confirm", note),
    decide &&
      note.type === "decision" &&
      act.act !== "rejected" &&
      actionButton("Reject", () => decide(note, "rejected")),
  );
  return item(
    context,
    note,
    [
      statePill("unconfirmed"),
      el("span", "", actName(act)),
      effects(context, act),
      related(context, "Still blocks", blocks),
    ],
    excerpt(context, gist),
    answer && el("p", "nw-detail", `Answer: ${answer}`),
    controls,
    note.type === "question" && confirm && answerForm(context, { note, options: [], blocks }),
  );
}

function proposal(context: ReviewViewContext, proposed: Proposal): HTMLElement {
  const { note, gist } = proposed;
  const facts = [el("span", "", "Proposed decision"), effects(context, proposed)];
  const controls = verdictButtons(context, note) ?? el("div", "nw-row", hint("accept", note));
  return item(context, note, facts, excerpt(context, gist), controls);
}

const MOST_SHOWN = 8;

function withHeldUp(context: ReviewViewContext, need: Need, article: HTMLElement): HTMLElement {
  const nearest = need.holdsUp?.slice(0, 3) ?? [];
  if (nearest.length > 0)
    article
      .querySelector(".nw-meta")
      ?.after(meta(related(context, `Holds up ${heldUpTally(need)}:`, nearest)));
  return article;
}

export function needsSection(context: ReviewViewContext): Child {
  if (needCount(context.review) === 0) return undefined;
  const { questions, decisions, unconfirmed, regressions, findings, predictions } = context.review.needs;
  const kind = <Item extends Need>(items: readonly Item[], draw: (need: Item) => HTMLElement) =>
    items.map((need) => ({ ...need, draw: () => withHeldUp(context, need, draw(need)) }));
  const kinds: (Need & { draw: () => HTMLElement })[][] = [
    kind(questions, (asked) => question(context, asked)),
    kind(decisions, (proposed) => proposal(context, proposed)),
    kind(unconfirmed, (act) => unconfirmedAct(context, act)),
    kind(regressions, ({ note, arc, run }) =>
      item(context, note, [
        pill("regression", "red"),
        related(context, "In", arc ? [arc] : []),
        command(run),
      ]),
    ),
    kind(findings, ({ note, severity, ledgers, deferredTo }) =>
      item(context, note, [
        statePill(severity),
        related(context, "Open in", ledgers),
        related(context, "Back from", deferredTo ? [deferredTo] : []),
      ]),
    ),
  ];
  // What holds up most work leads. The rest go by kind, so that many of one kind hide no other.
  const leading = kinds
    .flat()
    .filter(({ holdsUp }) => holdsUp?.length)
    .sort(byWorkHeldUp)
    .slice(0, MOST_SHOWN);
  return section(
    "Needs you",
    "As things stand now, in every worktree",
    el(
      "div",
      "nw-card",
      leading.map(({ draw }) => draw()),
      kinds.map((needs) =>
        firstOf(
          needs.filter((need) => !leading.includes(need)),
          MOST_SHOWN,
          ({ draw }) => draw(),
        ),
      ),
      firstOf(predictions, 4, ({ note, due }) =>
        item(context, note, el("span", "", `Prediction, due ${due}`)),
      ),
    ),
  );
}
