import { isFirm, type ProofSummary, STRENGTHS } from "../scripture/verdict.ts";
import { type Child, el, svg } from "./dom.ts";

/** Each is one of the theme's `--color-*` variables, except grey. The class `nw-HUE` sets `--nw-hue`. */
export type Hue = "red" | "orange" | "yellow" | "green" | "cyan" | "blue" | "purple" | "pink" | "grey";

/** SVG paths around the origin, within 7 units of it. */
const SHAPES = {
  hexagon: "M0-7 6.1-3.5V3.5L0 7-6.1 3.5V-3.5Z",
  circle: "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0",
  diamond: "M0-6.8 6.8 0 0 6.8-6.8 0Z",
  triangle: "M0-6 6.5 5.5H-6.5Z",
  square: "M-5-5H5V5H-5Z",
  bar: "M-6-3H6V3H-6Z",
  shield: "M-5.5-5.5H5.5V1.5L0 6.5-5.5 1.5Z",
  star: "M0-7 2.2-2.2 7 0 2.2 2.2 0 7-2.2 2.2-7 0-2.2-2.2Z",
  cross: "M-2-6H2V-2H6V2H2V6H-2V2H-6V-2H-2Z",
  hourglass: "M-5-6H5L1 0 5 6H-5L-1 0Z",
  page: "M-4.5-6H1.5L4.5-3V6H-4.5Z",
  arrow: "M-4.5-6 6 0-4.5 6Z",
  dot: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
};

export interface Look {
  readonly hue: Hue;
  readonly shape: string;
}

/** No two types differ by colour alone. */
export const TYPE_LOOKS: ReadonlyMap<string, Look> = new Map([
  ["arc", { hue: "purple", shape: SHAPES.hexagon }],
  ["chunk", { hue: "purple", shape: SHAPES.bar }],
  ["criterion", { hue: "green", shape: SHAPES.circle }],
  ["decision", { hue: "blue", shape: SHAPES.diamond }],
  ["finding", { hue: "red", shape: SHAPES.triangle }],
  ["ledger", { hue: "cyan", shape: SHAPES.square }],
  ["audit", { hue: "yellow", shape: SHAPES.shield }],
  ["question", { hue: "orange", shape: SHAPES.star }],
  ["lesson", { hue: "pink", shape: SHAPES.cross }],
  ["prediction", { hue: "pink", shape: SHAPES.hourglass }],
  ["charter", { hue: "orange", shape: SHAPES.page }],
  ["handoff", { hue: "grey", shape: SHAPES.arrow }],
  ["journal", { hue: "grey", shape: SHAPES.dot }],
]);

/** A criterion has the colour of its state, so that green always means met. */
export function lookOf(type: string, state?: string): Look {
  const look = TYPE_LOOKS.get(type) ?? { hue: "grey", shape: SHAPES.page };
  return type === "criterion" && state !== undefined ? { ...look, hue: hueOf(state) } : look;
}

/** A type's shape in its colour, the size of a letter. */
export function typeMark(type: string, state?: string): SVGElement {
  const { hue, shape } = lookOf(type, state);
  const attributes = { class: `nw-mark nw-${hue}`, viewBox: "-8 -8 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: shape }));
}

const STATE_HUES: readonly [Hue, string][] = [
  ["green", "met done accepted clean fixed answered right signed"],
  ["red", "failed removed dirty wrong P0 error"],
  ["orange", "unconfirmed waived dropped deferred withdrawn P1 warning"],
  ["yellow", "claimed"],
  ["cyan", "stale"],
  ["blue", "active doing proposed"],
];

/** The colour of a criterion's state, a status, a verdict or a severity. */
export const hueOf = (state: string): Hue =>
  STATE_HUES.find(([, states]) => states.split(" ").includes(state))?.[0] ?? "grey";

export const pill = (text: Child, hue: Hue): HTMLElement => el("span", `nw-pill nw-${hue}`, text);

export const statePill = (state: string): HTMLElement => pill(state, hueOf(state));

export const strengthPill = (proof: ProofSummary | undefined): Child =>
  proof &&
  el(
    "span",
    { class: `nw-pill nw-${isFirm(proof) ? "grey" : "orange"}`, title: STRENGTHS[proof.strength] },
    proof.strength,
  );

/** An arc's criteria as a row of segments. */
export const stateBar = (criteria: readonly { title: string; state: string }[]): HTMLElement =>
  el(
    "span",
    { class: "nw-bar", role: "img", "aria-label": criteria.map(({ state }) => state).join(", ") },
    criteria.map(({ title, state }) =>
      el("span", { class: `nw-${hueOf(state)}`, title: `${state}: ${title}` }),
    ),
  );
