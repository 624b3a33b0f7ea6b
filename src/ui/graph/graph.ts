import type { Entry, Review } from "../../reports/review/model.ts";
import { empty } from "../blocks.ts";
import { button, type Child, el, fill } from "../dom.ts";
import { TYPE_LOOKS, typeMark } from "../look.ts";
import { plot, type PlotView, type ReadNode } from "./plot.ts";

/** What the reader has chosen. It is kept when the review is drawn again. */
export interface GraphView extends PlotView {
  dayBefore: boolean;
  readonly hiddenAgents: Set<string>;
  readonly hiddenTypes: Set<string>;
}

export const newGraphView = (): GraphView => ({
  left: 0,
  dayBefore: false,
  hiddenAgents: new Set(),
  hiddenTypes: new Set(),
});

function toggle(
  label: Child,
  pressed: boolean,
  classes: string,
  set: (pressed: boolean) => void,
): HTMLElement {
  const flip = (): void => {
    made.ariaPressed = String((pressed = !pressed));
    set(pressed);
  };
  const made = button(label, flip, { class: classes, "aria-pressed": String(pressed) });
  return made;
}

/** The journal graph with its legend, which is also its filter. Draw it once it is in the document. */
export function journalGraph(
  review: Review,
  view: GraphView,
  read: ReadNode,
): { element: HTMLElement; draw: () => void; dispose: () => void } {
  const graph = plot(view, read);
  const filters = el("div", "nw-graph-filters");
  const nothing = empty();
  const entries = (): readonly Entry[] => (view.dayBefore ? review.dayBefore : review.entries);

  function show(): void {
    const shown = entries()
      .filter(({ agent }) => !view.hiddenAgents.has(agent))
      .map((entry) => ({ ...entry, links: entry.links.filter(({ type }) => !view.hiddenTypes.has(type)) }));
    graph.element.hidden = shown.length === 0;
    nothing.hidden = shown.length > 0;
    const hint = ["No journal entries. Agents write them with ", el("code", "", "nw-kb log"), "."];
    fill(nothing, entries().length > 0 ? "Every agent is filtered out." : hint);
    graph.show(shown, [entries()[0]?.time ?? 0, entries().at(-1)?.time ?? 0]);
  }

  function chips(group: string, names: string[], hidden: Set<string>, mark?: (name: string) => Child): Child {
    const chip = (name: string): HTMLElement =>
      toggle([mark?.(name), name], !hidden.has(name), "nw-chip", (pressed) => {
        hidden[pressed ? "delete" : "add"](name);
        show();
      });
    return el("div", { role: "group", "aria-label": group }, names.map(chip));
  }

  function start(): void {
    const types = new Set(entries().flatMap(({ links }) => links.map(({ type }) => type)));
    const inOrder = [...new Set([...TYPE_LOOKS.keys(), ...types])].filter((type) => types.has(type));
    const agents = [...new Set(entries().map(({ agent }) => agent))].sort((a, b) => a.localeCompare(b));
    fill(
      filters,
      chips("Types", inOrder, view.hiddenTypes, typeMark),
      chips("Agents", agents, view.hiddenAgents),
    );
    show();
  }

  const dayBefore = toggle("Day before", view.dayBefore, "nw-button", (pressed) => {
    view.dayBefore = pressed;
    start();
  });
  return {
    element: el(
      "div",
      "nw-card nw-graph",
      el("div", "nw-spread nw-graph-tools", filters, dayBefore),
      graph.element,
      nothing,
    ),
    draw: start,
    dispose: graph.dispose,
  };
}
