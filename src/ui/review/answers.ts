// Answers in the architect's own words. What is typed outlives a redraw, a rename, and the question itself.
import { commandFor } from "../../reports/review/acts.ts";
import type { NoteRef } from "../../reports/review/model.ts";
import { button, type Child, el, fill } from "../dom.ts";
import { TYPING } from "../place.ts";
import type { ReviewContext } from "./context.ts";
import { copyable, perform } from "./controls.ts";

interface Asked {
  readonly note: NoteRef;
  readonly text: string;
}

export interface AnswerDraft {
  /** Names its input across drawings. */
  readonly place: string;
  question: Asked;
  typed: string;
  /** The question was reworded since the typing began. */
  wasReworded?: boolean;
}

/** Ways to tell that two questions are the same one, the most reliable first. */
const SIGNS: readonly ((asked: Asked) => string)[] = [
  ({ note }) => note.id,
  ({ note }) => note.title,
  ({ text }) => text,
];

export class AnswerDrafts {
  private all: AnswerDraft[] = [];
  private open: readonly Asked[] = [];
  private made = 0;

  /** Gives each open question its draft. */
  follow(open: readonly Asked[]): void {
    const [lost, found] = [new Set(this.all), new Set(open)];
    for (const signOf of SIGNS) {
      for (const draft of lost) {
        const sign = signOf(draft.question);
        const question = [...found].find((one) => sign !== "" && signOf(one) === sign);
        if (!question) continue;
        const wording = ({ note, text }: Asked): string => note.title + text;
        draft.wasReworded =
          draft.typed !== "" && (draft.wasReworded === true || wording(question) !== wording(draft.question));
        draft.question = question;
        lost.delete(draft);
        found.delete(question);
      }
    }
    this.open = open;
    this.all = [
      ...this.all.filter((draft) => draft.typed !== "" || !lost.has(draft)),
      ...[...found].map((question) => ({ place: `answer ${this.made++}`, question, typed: "" })),
    ];
  }

  of(note: NoteRef): AnswerDraft | undefined {
    return this.all.find(({ question }) => question.note.id === note.id);
  }

  /** What was typed for questions that are no longer open. */
  orphans(): AnswerDraft[] {
    return this.all.filter(({ question, typed }) => typed !== "" && !this.open.includes(question));
  }

  /** What was typed stays if it is more than the answer that was given. */
  sent(note: NoteRef, answer: string): void {
    const draft = this.of(note);
    if (draft?.typed.trim() === answer) draft.typed = "";
  }
}

export function draftInput(draft: AnswerDraft, placeholder: string): HTMLInputElement {
  const label = `Answer to ${draft.question.note.title}`;
  const input = el("input", { type: "text", "aria-label": label, "data-place": draft.place, placeholder });
  input.value = draft.typed;
  input.addEventListener("input", () => (draft.typed = input.value));
  input.addEventListener("compositionstart", () => input.toggleAttribute(TYPING, true));
  input.addEventListener("compositionend", () => input.toggleAttribute(TYPING, false));
  return input;
}

export function ownAnswer(context: ReviewContext, note: NoteRef, placeholder: string): Child {
  const draft = context.memory.drafts.of(note);
  if (!draft) return undefined;
  const input = draftInput(draft, placeholder);
  const act = () => ({ verb: "answer", note, value: input.value.trim() }) as const;
  if (!context.actions.act) {
    const command = el("div", "nw-wide");
    const showCommand = (): void => fill(command, act().value && copyable("Your answer", commandFor(act())));
    input.addEventListener("input", showCommand);
    showCommand();
    return [el("span", "nw-answer", input), command];
  }
  const send = (): void => (act().value ? void perform(context, act()) : input.focus());
  input.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && send());
  return [
    el("span", "nw-answer", input, button("Answer", send, "nw-button nw-primary")),
    draft.wasReworded && el("p", "nw-gap nw-wide", "This question changed while you typed. Read it again."),
  ];
}
