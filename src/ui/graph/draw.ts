import { entriesName } from "../../reports/review/wording.ts";
import { brief } from "../../scripture/phrases.ts";
import { asRead } from "../../scripture/wording.ts";
import { svg } from "../dom.ts";
import { type Hue, lookOf } from "../look.ts";
import type { EntryNode, GraphNode, Layout, NoteNode } from "./layout.ts";

export interface Drawing {
  readonly element: SVGSVGElement;
  readonly nodeAt: (target: EventTarget | null) => GraphNode | undefined;
  readonly elementOf: (node: GraphNode) => Element | undefined;
  /** Highlights a node and its neighbours, and dims the rest. */
  readonly highlight: (node?: GraphNode) => void;
}

type Edge = Layout["edges"][number];

const round = (number: number): number => Math.round(number * 10) / 10;

function curve([from, to]: Edge): string {
  const [start, end, middle] = [round(from.x), round(to.x), (from.y + to.y) / 2];
  return `M${start} ${from.y}C${start} ${middle} ${end} ${middle} ${end} ${to.y}`;
}

/** One path for each colour, however many edges there are. */
function drawEdges(edges: readonly Edge[], classes: string): SVGElement[] {
  const paths = new Map<Hue, string>();
  for (const edge of edges) {
    const { hue } = lookOf(edge[1].note.type, edge[1].note.status);
    paths.set(hue, (paths.get(hue) ?? "") + curve(edge));
  }
  return [...paths].map(([hue, d]) => svg("path", { class: `${classes} nw-${hue}`, d }));
}

export function captionOf(node: GraphNode): string {
  if ("note" in node) {
    const { type, status, title } = node.note;
    return `${type}${status ? `, ${status}` : ""}: ${title}`;
  }
  return `${entriesName(node.entries)}: ${brief(asRead(node.entries[0].text), 160)}`;
}

const at = ({ x, y }: GraphNode): string => `translate(${round(x)} ${y})`;
const clickArea = (): SVGElement => svg("rect", { x: -6.5, y: -9, width: 13, height: 18 });

function drawEntries(node: EntryNode): SVGElement {
  const { length } = node.entries;
  return svg(
    "g",
    { class: "nw-node nw-node-entry", transform: at(node), "data-entries": length },
    clickArea(),
    length === 1
      ? svg("path", { d: lookOf("journal").shape })
      : [svg("circle", { r: 6 }), svg("text", { y: 3 }, length > 9 ? "+" : String(length))],
  );
}

function drawNote(node: NoteNode): SVGElement {
  const { note, label, x } = node;
  const { hue, shape } = lookOf(note.type, note.status);
  const left = round((label?.left ?? x) - x);
  return svg(
    "g",
    { class: `nw-node nw-node-note nw-${hue}`, transform: at(node) },
    clickArea(),
    svg("path", { d: shape }),
    label && [
      svg("rect", {
        class: "nw-plate",
        x: left - 2,
        y: -6,
        width: round(label.width) + 4,
        height: 13,
        rx: 3,
      }),
      svg("text", { x: left, y: 4 }, label.text),
    ],
  );
}

export const drawAxis = ({ width, ticks }: Layout): SVGElement =>
  svg(
    "svg",
    { width, height: 22, "aria-hidden": "true" },
    ticks
      .filter(({ x }) => x < width - 30)
      .map(({ x, text, midnight }) =>
        svg(
          "text",
          { class: midnight ? "nw-tick nw-strong" : "nw-tick", x: Math.max(x, midnight ? 38 : 20), y: 15 },
          text,
        ),
      ),
  );

export function draw({ width, height, ticks, lanes, nodes, edges }: Layout): Drawing {
  const elements = new Map(nodes.map((node) => [node, "note" in node ? drawNote(node) : drawEntries(node)]));
  const byElement = new Map<unknown, GraphNode>([...elements].map(([node, made]) => [made, node]));
  const crosses = ([entry, { y }]: Edge): boolean =>
    !lanes.some((lane) => lane.y === entry.y && lane.top < y && y < lane.bottom);
  const litEdges = svg("g");
  const element = svg(
    "svg",
    { width, height, "aria-hidden": "true" },
    ticks.map(({ x }) => svg("path", { class: "nw-grid", d: `M${round(x)} 0V${height}` })),
    lanes.map(({ top, y }) => [
      svg("path", { class: "nw-lane-border", d: `M0 ${top + 0.5}H${width}` }),
      svg("path", { class: "nw-lane-line", d: `M0 ${y}H${width}` }),
    ]),
    drawEdges(edges.filter(crosses), "nw-edge nw-edge-far"),
    drawEdges(
      edges.filter((edge) => !crosses(edge)),
      "nw-edge",
    ),
    litEdges,
    [...elements.values()],
  );
  return {
    element,
    nodeAt: (target) => byElement.get((target as Element | null)?.closest(".nw-node")),
    elementOf: (node) => elements.get(node),
    highlight(node) {
      const own = edges.filter((edge) => edge[0] === node || edge[1] === node);
      for (const lit of element.querySelectorAll(".nw-lit")) lit.classList.remove("nw-lit", "nw-focus");
      element.classList.toggle("nw-dimmed", node !== undefined);
      litEdges.replaceChildren(...drawEdges(own, "nw-edge-lit"));
      for (const near of own.flat()) elements.get(near)?.classList.add("nw-lit");
      if (node) elements.get(node)?.classList.add("nw-lit", "nw-focus");
    },
  };
}
