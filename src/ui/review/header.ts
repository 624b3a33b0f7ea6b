import type { Period } from "../../reports/review/model.ts";
import { dayAround, midnight, periodOf } from "../../reports/review/period.ts";
import { headline, periodName, summary } from "../../reports/review/wording.ts";
import { dayOf, timeOf } from "../../scripture/dates.ts";
import { actionButton, attempt, withCode } from "../blocks.ts";
import { button, type Child, el } from "../dom.ts";
import type { ReviewViewContext } from "./parts.ts";

/** Two dates. One that is picked counts at once; one that is typed, on Enter or on leaving them. */
function dayRange(period: Period, show: (period: Period) => void): HTMLElement {
  const day = (name: string, time: number): HTMLInputElement =>
    el("input", { type: "date", "aria-label": name, value: dayOf(new Date(time)), max: dayOf(new Date()) });
  const days = [day("From", period.from), day("To", period.to - 1)];
  const range = el("span", "nw-row nw-muted", days[0], "to", days[1]);
  let isTyping = false;
  function apply(): void {
    isTyping = false;
    const times = days.map(({ value }) => timeOf(value));
    if (times.every((time) => time > 0) && days.some(({ value, defaultValue }) => value !== defaultValue))
      show(periodOf(Math.min(...times), midnight(Math.max(...times), 1), Date.now()));
  }
  range.addEventListener("keydown", ({ key }) => (key === "Enter" ? apply() : (isTyping = true)));
  range.addEventListener("pointerdown", () => (isTyping = false));
  range.addEventListener("change", () => isTyping || apply());
  range.addEventListener("focusout", ({ relatedTarget }) => {
    if (isTyping && !range.contains(relatedTarget as Node | null)) apply();
  });
  return range;
}

function periodControls({
  review: { period },
  actions: { showPeriod, showLatest, markRead },
}: ReviewViewContext): Child {
  if (!showPeriod && !markRead) return undefined;
  const step = (label: string, name: string, time: number, disabled = false): HTMLElement =>
    actionButton(label, () => showPeriod?.(dayAround(time, Date.now())), {
      class: "nw-button",
      "aria-label": name,
      disabled,
    });
  const controls = el(
    "fieldset",
    "nw-row nw-period",
    showPeriod && [
      dayRange(period, (days) => void attempt(controls, () => showPeriod(days))),
      el(
        "span",
        "nw-joined",
        step("‹", "Previous day", period.from - 1),
        step("›", "Next day", period.to, period.open),
      ),
    ],
    showLatest && actionButton("Latest", showLatest),
    markRead && period.open && actionButton("Mark as read", markRead, "nw-button nw-primary"),
  );
  return controls;
}

export function header(context: ReviewViewContext): HTMLElement {
  const { review } = context;
  const when = `${periodName(review.period)}${review.period.unread ? ", since you last read" : ""}`;
  return el(
    "header",
    "nw-head",
    el(
      "div",
      "nw-spread",
      el("p", "nw-muted", el("strong", "", review.project), ` · ${when}`),
      periodControls(context),
    ),
    el("h1", "", headline(review)),
    el("p", "nw-summary", summary(review)),
    review.gaps.map((gap) => el("p", "nw-gap", withCode(gap))),
  );
}

/** A figure that leads to its section. */
export function tile(amount: number, [one, many]: [string, string], hue: string, target: Child): HTMLElement {
  const jump = (): void => (target as Element).scrollIntoView({ behavior: "smooth" });
  const attributes = { class: `nw-tile nw-${amount > 0 ? hue : "grey"}`, disabled: !target };
  return button(
    [el("strong", "", String(amount)), el("span", "", amount === 1 ? one : many)],
    jump,
    attributes,
  );
}
