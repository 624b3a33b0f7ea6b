import { pageKey } from "../../reports/review/acts.ts";
import type { Period, Review } from "../../reports/review/model.ts";
import { dayAround, midnight, periodOf } from "../../reports/review/period.ts";
import {
  gainsOf,
  headline,
  metCount,
  periodName,
  stateTally,
  summary,
} from "../../reports/review/wording.ts";
import { dayOf, timeOf } from "../../scripture/dates.ts";
import { pageHeader, withCode } from "../blocks.ts";
import { button, type Child, el } from "../dom.ts";
import { TYPING } from "../place.ts";
import type { ReviewContext } from "./context.ts";
import { attempt, controlGroup, copyable } from "./controls.ts";

/** Two dates. One that is picked counts at once; one that is typed, on Enter or on leaving them. */
function dayRange(period: Period, show: (period: Period) => void): HTMLElement {
  const day = (name: string, time: number): HTMLInputElement =>
    el("input", { type: "date", "aria-label": name, value: dayOf(new Date(time)), max: dayOf(new Date()) });
  const days = [day("From", period.from), day("To", period.to - 1)];
  const range = el("span", "nw-row nw-muted", days[0], "to", days[1]);
  const isTyping = (): boolean => range.hasAttribute(TYPING);
  const setTyping = (now: boolean): boolean => range.toggleAttribute(TYPING, now);
  function apply(): void {
    setTyping(false);
    const times = days.map(({ value }) => timeOf(value));
    if (times.every((time) => time > 0) && days.some(({ value, defaultValue }) => value !== defaultValue))
      show(periodOf(Math.min(...times), midnight(Math.max(...times), 1), Date.now()));
  }
  range.addEventListener("keydown", ({ key }) => (key === "Enter" ? apply() : setTyping(true)));
  range.addEventListener("pointerdown", () => setTyping(false));
  range.addEventListener("change", () => isTyping() || apply());
  range.addEventListener("focusout", ({ relatedTarget }) => {
    if (isTyping() && relatedTarget && !range.contains(relatedTarget as Node | null)) apply();
  });
  return range;
}

function periodControls(context: ReviewContext): Child {
  const { review, actions } = context;
  const [{ period }, { showPeriod, showLatest, markRead }] = [review, actions];
  if (!showPeriod) return undefined;
  const run = (act: () => Promise<void>) => (): void => void attempt(context, { key: "period" }, act);
  const step = (label: string, name: string, time: number, disabled = false): HTMLElement =>
    button(
      label,
      run(() => showPeriod(dayAround(time, Date.now()))),
      { class: "nw-button", "aria-label": name, disabled },
    );
  return controlGroup(
    context,
    "period",
    "nw-row",
    dayRange(period, (days) => run(() => showPeriod(days))()),
    el(
      "span",
      "nw-joined",
      step("‹", "Previous day", period.from - 1),
      step("›", "Next day", period.to, period.open),
    ),
    showLatest && button("Latest", run(showLatest)),
    markRead && period.open && button("Mark as read", run(markRead), "nw-button nw-primary"),
  );
}

export function header(context: ReviewContext): HTMLElement {
  const { review } = context;
  const name = `${periodName(review.period)}${review.period.unread ? ", since you last read" : ""}`;
  return pageHeader(
    { project: review.project, name, title: headline(review), summary: summary(review) },
    periodControls(context),
    review.gaps.map((gap) => el("p", "nw-gap", withCode(gap))),
    !context.actions.markRead &&
      review.period.open &&
      copyable("Mark this page as read", `nw-kb review --mark-read ${pageKey(review)}`),
  );
}

/** A figure that leads to its section. */
function tile(
  amount: number,
  [one, many]: [string, string],
  hue: string,
  target: Child,
  more?: string,
): HTMLElement {
  const jump = (): void => (target as Element).scrollIntoView({ behavior: "smooth" });
  const attributes = { class: `nw-tile nw-${amount > 0 ? hue : "grey"}`, disabled: !target };
  const [figure, name] = [el("strong", "", String(amount)), el("span", "", amount === 1 ? one : many)];
  return button([figure, name, more && el("small", "", `and ${more}`)], jump, attributes);
}

export function tiles(
  review: Review,
  sections: Record<"closed" | "flags" | "journal" | "progress", Child>,
): HTMLElement {
  const { closed, flags, journal, progress } = sections;
  const unproven = gainsOf(review).filter(({ state }) => state !== "met");
  return el(
    "nav",
    "nw-tiles",
    tile(review.closed.length, ["arc closed", "arcs closed"], "purple", closed),
    tile(review.flags.length, ["scope or gate flag", "scope and gate flags"], "orange", flags),
    tile(review.entries.length, ["journal entry", "journal entries"], "blue", journal),
    tile(
      metCount(review),
      ["criterion met", "criteria met"],
      "green",
      progress ?? closed,
      unproven[0] && stateTally(unproven),
    ),
  );
}
