import type { Entry } from "../../reports/review/model.ts";
import { entryKey, periodName } from "../../reports/review/wording.ts";
import { button, el, fill, namedButton, windowOf } from "../dom.ts";
import { keepingPlace, scrollerOf } from "../place.ts";
import { captionOf, draw, drawAxis, type Drawing } from "./draw.ts";
import { neighbour, panAndZoom, type Zoom } from "./gestures.ts";
import { type Frame, type GraphNode, type Lane, type Layout, layOut, NARROWEST } from "./layout.ts";

/** What the reader has done to the plot. It outlives each drawing. */
export interface PlotView {
  /** At 1, all of the time fits. Missing until the reader zooms. */
  zoom?: number;
  /** How far it is panned, in pixels. */
  left: number;
  /** The key of the chosen entry or note. */
  chosen?: string;
  /** The one agent whose lane is shown. */
  followed?: string;
}

/** `mark` is the node's element, which the reading pane must not cover. */
export type ReadNode = (node: GraphNode, mark: Element | undefined) => void;

export interface Plot {
  readonly element: HTMLElement;
  readonly show: (entries: readonly Entry[], span: Frame["span"]) => void;
  readonly dispose: () => void;
}

const HINT =
  "Click a mark to read it, or a name to follow that agent. Drag to pan. Pinch or Ctrl-scroll to zoom.";
const LABEL = "Journal graph. Arrow keys move, Enter reads, plus and minus zoom.";
const MOST_ZOOM = 200;
const ZOOM_STEP = 1.6;

function measurer(element: Element): (text: string) => number {
  const context = el("canvas").getContext("2d");
  if (context) context.font = `11.5px ${windowOf(element).getComputedStyle(element).fontFamily}`;
  return (text) => context?.measureText(text).width ?? text.length * 7;
}

const keysOf = (node: GraphNode): string[] => ("note" in node ? [node.note.id] : node.entries.map(entryKey));

/** The graph itself, which follows its container's width. */
export function plot(view: PlotView, read: ReadNode): Plot {
  const scroller = el("div", {
    class: "nw-graph-scroller",
    tabindex: 0,
    role: "application",
    "aria-label": LABEL,
  });
  const caption = el("p", { class: "nw-graph-caption", "aria-live": "polite" }, HINT);
  const [names, axis, inSight] = [el("div"), el("div", "nw-graph-axis"), el("strong", "nw-graph-time")];
  // The graph's own height follows from its width, so its width is watched on an element with none.
  const ruler = el("div");
  let given: { entries: readonly Entry[]; span: Frame["span"] } = { entries: [], span: [0, 0] };
  let shown: (Drawing & Layout) | undefined;
  let drawnAt = 0;
  let observer: ResizeObserver | undefined;

  const zoomNow = (): number => view.zoom ?? Math.max(1, NARROWEST / drawnAt);
  const chosen = (): GraphNode | undefined =>
    view.chosen === undefined
      ? undefined
      : shown?.nodes.find((node) => keysOf(node).includes(view.chosen ?? ""));

  function laneName({ agent, top }: Lane): HTMLElement {
    const isFollowed = agent === view.followed;
    const follow = (): void => {
      view.followed = isFollowed ? undefined : agent;
      keepingPlace(names, redraw);
      reveal(names.querySelector(":focus") ?? undefined);
    };
    const label = isFollowed ? `Stop following ${agent}` : `Follow ${agent}`;
    const attributes = { class: "nw-chip nw-lane-name", "aria-label": label, "data-place": `lane ${agent}` };
    const made = button(el("span", "", el("bdi", "", agent, isFollowed && " ✕")), follow, attributes);
    made.style.top = `${top + 5}px`;
    return made;
  }

  function redraw(): void {
    drawnAt = scroller.clientWidth;
    if (drawnAt === 0) return;
    const followed = given.entries.filter(({ agent }) => agent === view.followed);
    const frame = { width: drawnAt, zoom: zoomNow(), span: given.span, measure: measurer(scroller) };
    const layout = layOut(followed.length > 0 ? followed : given.entries, frame);
    shown = { ...layout, ...draw(layout) };
    fill(scroller, shown.element);
    fill(axis, drawAxis(layout));
    fill(names, layout.lanes.map(laneName));
    scroller.scrollLeft = view.left;
    followPan();
    light();
  }

  function followPan(): void {
    view.left = axis.scrollLeft = scroller.scrollLeft;
    const [from = 0, to = 0] = [view.left, view.left + drawnAt].map((x) => shown?.timeAt(x));
    fill(inSight, periodName({ from, to, open: false }));
  }

  function light(node = chosen()): void {
    shown?.highlight(node);
    fill(caption, node ? captionOf(node) : HINT);
  }

  function choose(node: GraphNode | undefined): void {
    view.chosen = node && keysOf(node)[0];
    light();
  }

  /** Scrolls an element into sight, and out from under the bar. */
  function reveal(element: Element | undefined): void {
    if (!element) return;
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
    for (let tries = 0; tries < 2; tries++) {
      const hidden = bar.getBoundingClientRect().bottom + 4 - element.getBoundingClientRect().top;
      if (hidden > 0) scrollerOf(bar).scrollTop -= hidden;
    }
  }

  /** What is under the pointer keeps its place, or else what is chosen and in sight, or else the middle. */
  const zoom: Zoom = (factor, clientX) => {
    const ofChosen = (chosen()?.x ?? -Infinity) - scroller.scrollLeft;
    const fallback = ofChosen >= 0 && ofChosen <= drawnAt ? ofChosen : drawnAt / 2;
    const still = clientX === undefined ? fallback : clientX - scroller.getBoundingClientRect().left;
    const at = (scroller.scrollLeft + still) / zoomNow();
    view.zoom = Math.min(MOST_ZOOM, Math.max(1, zoomNow() * factor));
    view.left = at * view.zoom - still;
    redraw();
  };

  function readChosen(): void {
    const node = chosen();
    if (node) read(node, shown?.elementOf(node));
  }

  panAndZoom(scroller, zoom);
  scroller.addEventListener("scroll", followPan);
  scroller.addEventListener("pointerover", ({ target }) => light(shown?.nodeAt(target)));
  scroller.addEventListener("pointerleave", () => light());
  scroller.addEventListener("click", ({ target }) => {
    choose(shown?.nodeAt(target));
    readChosen();
  });
  scroller.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = neighbour(shown?.nodes ?? [], event.key, chosen());
    if (next) {
      choose(next);
      reveal(shown?.elementOf(next));
      event.preventDefault();
    } else if (event.key === "Enter") readChosen();
    else if (event.key === "Escape") choose(undefined);
    else if (["+", "=", "-"].includes(event.key)) zoom(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
  });

  const zoomButtons = el("span", "nw-joined", [
    namedButton("Zoom out", "−", () => zoom(1 / ZOOM_STEP)),
    namedButton("Fit", "Fit", () => zoom(0)),
    namedButton("Zoom in", "+", () => zoom(ZOOM_STEP)),
  ]);
  const bar = el("div", "nw-graph-bar", inSight, zoomButtons, caption, axis);

  return {
    element: el("div", "", ruler, bar, el("div", "nw-graph-body", scroller, names)),
    show(entries, span) {
      given = { entries, span };
      redraw();
      // An observer of another window would not be told.
      observer ??= new (windowOf(ruler).ResizeObserver)(() => scroller.clientWidth !== drawnAt && redraw());
      observer.observe(ruler);
    },
    dispose: () => observer?.disconnect(),
  };
}
