import { groupBy } from "../../notes/group.ts";
import type {
  ArcProgress,
  AuditRound,
  AuditTrail,
  CriterionLine,
  NoteRef,
} from "../../reports/review/model.ts";
import { arcsUnderWay, byState, roundName, standingName, stateTally } from "../../reports/review/wording.ts";
import { card, criterionBlock, detail, meta, section, withCode } from "../blocks.ts";
import { type Child, el, firstOf, fold, link } from "../dom.ts";
import { hueOf, pill, stateBar, strengthPill } from "../look.ts";
import { growthChart } from "./charts.ts";
import type { ReviewContext } from "./context.ts";
import { verdictControls } from "./controls.ts";
import { detailsOf, noteLink, prose, textOf, titleLink } from "./parts.ts";

function arcRow(context: ReviewContext, { note, criteria, met, lost }: ArcProgress): HTMLElement {
  const among = (lines: readonly CriterionLine[], { title }: CriterionLine): boolean =>
    lines.some((line) => line.title === title);
  function line(criterion: CriterionLine): HTMLElement {
    const { note, title, state } = criterion;
    const name = note
      ? [titleLink(context, note), " ", strengthPill(detailsOf(context, note)?.proof)]
      : title;
    const change = el(
      "span",
      "nw-origin",
      among(met, criterion) && "gained",
      among(lost, criterion) && "lost",
    );
    return criterionBlock(state, el("div", "nw-spread", el("span", "", name), change));
  }
  const changes = [
    [...groupBy(byState(met), ({ state }) => state)].map(([state, { length }]) =>
      pill(`+${length} ${state}`, hueOf(state)),
    ),
    lost.length > 0 && pill(`−${lost.length} lost`, "red"),
  ];
  const summary = el(
    "div",
    "",
    el("div", "nw-spread", el("h3", "", noteLink(context, note)), el("span", "nw-row", changes)),
    stateBar(byState(criteria)),
    meta(el("span", "", `${note.status ?? ""} · ${stateTally(criteria)}`)),
  );
  return fold(context.memory.folds, note.path, summary, () =>
    [...criteria, ...lost.filter((it) => !among(criteria, it))].map(line),
  );
}

const noteItem = (context: ReviewContext, note: NoteRef, content: Child): HTMLElement =>
  el("div", "nw-item", el("h3", "", noteLink(context, note)), content);

function auditRow(context: ReviewContext, { ledger, rounds }: AuditTrail): HTMLElement {
  const round = (audit: AuditRound): Child => {
    const hue = audit.modelChanged ? "orange" : audit.verdict === "clean" ? "green" : "red";
    return el(
      "li",
      "",
      link(roundName(audit), () => context.read(audit.note), `nw-pill nw-${hue}`),
    );
  };
  return noteItem(context, ledger, el("ol", "nw-rounds", rounds.map(round)));
}

const noteRow = (context: ReviewContext, note: NoteRef, aside: string): HTMLElement =>
  el("div", "nw-spread", noteLink(context, note), el("span", "nw-origin", aside));

/** An agent's own decision stands without the architect, so its controls are folded away. */
const decidedRow = (context: ReviewContext, note: NoteRef): HTMLElement =>
  fold(context.memory.folds, note.path, noteRow(context, note, standingName(note)), () => [
    prose(context, textOf(context, note)),
    note.status === "accepted" && verdictControls(context, note),
  ]);

const listCard = <Item>(
  title: string,
  items: readonly Item[],
  most: number,
  draw: (item: Item) => HTMLElement,
): Child => items.length > 0 && card(title, firstOf(items, most, draw));

export function progressSection(context: ReviewContext): Child {
  const { audits, decided, returned, outdated, commits } = context.review;
  const columns = [
    [
      listCard("Exit criteria by arc", arcsUnderWay(context.review), 8, (arc) => arcRow(context, arc)),
      listCard("Notes that the code has left behind", outdated, 6, ({ note, details }) =>
        noteItem(
          context,
          note,
          details.map((line) => detail(withCode(line))),
        ),
      ),
    ],
    [
      commits.length > 0 && card("Lines gained", growthChart(commits)),
      listCard("Audit rounds", audits, 6, (trail) => auditRow(context, trail)),
      listCard("Deferred findings that are open again", returned, 6, ({ note, severity }) =>
        el("div", "nw-item", noteRow(context, note, severity)),
      ),
      listCard("Decided by agents", decided, 6, (note) => decidedRow(context, note)),
    ],
  ].filter((cards) => cards.some(Boolean));
  if (columns.length === 0) return undefined;
  return section(
    "Progress",
    "",
    el(
      "div",
      "nw-columns",
      columns.map((cards) => el("div", "nw-stack", cards)),
    ),
  );
}
