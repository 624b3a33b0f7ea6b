import { byState, stateTally } from "../../reports/review/wording.ts";
import type { ArcRow, CriterionRow } from "../../reports/status.ts";
import { count, some } from "../../scripture/phrases.ts";
import { card, criterionBlock, detail, meta, type Open } from "../blocks.ts";
import { type Child, el, firstOf, fold, type Folds, link } from "../dom.ts";
import { pill, stateBar, statePill, strengthPill, typeMark } from "../look.ts";
import { failureLines, type Phase, phasesOf } from "../../reports/status-text.ts";

interface RoadmapContext {
  readonly open: Open;
  readonly folds: Folds;
  /** The arcs whose criteria show from the start. */
  readonly shown: readonly ArcRow[];
  readonly titles: ReadonlyMap<string, string>;
}

const isOver = ({ status }: ArcRow): boolean => status === "done" || status === "dropped";

const criterionLine = (criterion: CriterionRow, open: Open): HTMLElement =>
  criterionBlock(
    criterion.state,
    link(criterion.title, () => open(criterion.id.includes("#") ? criterion : { path: criterion.path })),
    criterion.proof && [" ", strengthPill(criterion.proof)],
    criterion.regression && [" ", pill("passed before", "red")],
    criterion.failure && el("pre", "nw-output", failureLines(criterion.failure, 5, "").join("\n")),
  );

function arcFold(arc: ArcRow, { open, folds, shown, titles }: RoadmapContext): HTMLElement {
  const { chunks, awaits, owner } = arc;
  const criteria = byState(arc.criteria);
  const facts = [
    stateTally(criteria),
    chunks.total > 0 && `${chunks.done} of ${count(chunks.total, "chunk")} done`,
    owner,
    awaits.length > 0 && `after ${some(awaits.map((id) => titles.get(id) ?? id))}`,
  ];
  const title = link([typeMark("arc"), arc.title], () => open(arc));
  const summary = el(
    "div",
    "",
    el("div", "nw-spread", el("h3", "", title), statePill(arc.status)),
    stateBar(criteria),
    meta(facts.map((fact) => fact && el("span", "", fact))),
  );
  const content = (): Child =>
    criteria.length > 0
      ? firstOf(criteria, 30, (criterion) => criterionLine(criterion, open))
      : detail("An arc closes on its exit criteria. Add one with New note.");
  return fold(folds, arc.path, summary, content, shown.includes(arc));
}

function phaseCard({ name, tally, arcs }: Phase, context: RoadmapContext): HTMLElement {
  const over = arcs.filter(isOver);
  const draw = (list: readonly ArcRow[]): Child => firstOf(list, 6, (arc) => arcFold(arc, context));
  const title = el("span", "nw-spread", el("span", "", name), el("span", "nw-origin", tally));
  if (over.length <= 2) return card(title, draw(arcs));
  // After months of work most arcs are over, and must not push the others out of sight.
  const summary = el("span", "nw-muted", count(over.length, "finished arc"));
  const finished = fold(context.folds, `\0${name}`, summary, () => el("div", "nw-card", draw(over)));
  return card(title, finished, draw(arcs.filter((arc) => !isOver(arc))));
}

export function roadmap(arcs: readonly ArcRow[], open: Open, folds: Folds): Child {
  const shown = arcs.filter(({ status }) => status === "active").slice(0, 3);
  const context = { open, folds, shown, titles: new Map(arcs.map(({ id, title }) => [id, title])) };
  return phasesOf(arcs).map((phase) => phaseCard(phase, context));
}
