import { type AgentDay, type Commit, GROWTH_KINDS, type WatchSample } from "../../reports/review/model.ts";
import { clock, dayName, growthOf, signed } from "../../reports/review/wording.ts";
import { type Child, el, svg } from "../dom.ts";
import type { Hue } from "../look.ts";

type Series = readonly (readonly [time: number, value: number])[];

/** Lines on shared scales that include zero. They stretch to their box, so no text is drawn among them. */
function lines(
  classes: string,
  all: readonly (readonly [Hue, Series])[],
  marks: readonly number[] = [],
): SVGElement {
  const points = all.flatMap(([, series]) => series);
  const [from, to, low, high] = points.reduce<[number, number, number, number]>(
    (box, [time, value]) => [
      Math.min(box[0], time),
      Math.max(box[1], time),
      Math.min(box[2], value),
      Math.max(box[3], value),
    ],
    [Infinity, -Infinity, 0, 0],
  );
  const x = (time: number): string => (((time - from) / (to - from || 1)) * 1000).toFixed(1);
  const y = (value: number): string => (98 - ((value - low) / (high - low || 1)) * 96).toFixed(1);
  return svg(
    "svg",
    {
      class: `nw-chart ${classes}`,
      viewBox: "0 0 1000 100",
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    svg("path", {
      class: "nw-chart-zero",
      d: `M0 ${y(0)}H1000${marks.map((at) => `M${x(at)} 0V100`).join("")}`,
    }),
    all.map(([hue, series]) => {
      const path = series.map(([time, value]) => `${x(time)} ${y(value)}`).join("L");
      return [
        svg("path", { class: `nw-chart-area nw-${hue}`, d: `M0 ${y(0)}L${path}V${y(0)}Z` }),
        svg("path", { class: `nw-chart-line nw-${hue}`, d: `M${path}` }),
      ];
    }),
  );
}

const GROWTH_HUES = { code: "blue", tests: "green", docs: "purple" } as const;

/** Lines gained since the period's first commit. Commits are in time order. */
export function growthChart(commits: readonly Commit[]): Child {
  const [first, last] = [commits[0]?.time ?? 0, commits.at(-1)?.time ?? 0];
  const margin = Math.max(60_000, (last - first) / 40);
  const all = GROWTH_KINDS.map((kind) => {
    let total = 0;
    const steps = commits.flatMap(({ time, growth }) => [
      [time, total] as const,
      [time, (total += growth[kind])] as const,
    ]);
    return [GROWTH_HUES[kind], [[first - margin, 0], ...steps, [last + margin, total]]] as const;
  });
  const legend = GROWTH_KINDS.map((kind) =>
    el(
      "span",
      `nw-key nw-${GROWTH_HUES[kind]}`,
      el("strong", "", signed(growthOf(commits, kind))),
      ` ${kind}`,
    ),
  );
  const ends = [first, last].map((time) => el("span", "", `${dayName(time)} ${clock(time)}`));
  return el(
    "div",
    "nw-item",
    el("div", "nw-row", legend),
    lines("nw-chart-tall", all),
    el("div", "nw-spread nw-origin", ends),
  );
}

const CURVES: readonly [key: Exclude<keyof WatchSample, "time">, string, Hue, (value: number) => string][] = [
  ["tokens", "context", "purple", (tokens) => `${Math.round(tokens / 1000)}k`],
  ["cpu", "CPU", "blue", (percent) => `${Math.round(percent)}%`],
  ["memory", "RAM", "cyan", (bytes) => `${Math.round(bytes / 2 ** 20)} MB`],
];

/** The watch's samples, with a rule at each stall and restart. */
export function watchCurves({ samples, events }: AgentDay): Child {
  const trouble = events.filter(({ kind }) => kind === "stall" || kind === "restart").map(({ time }) => time);
  const curves = CURVES.flatMap(([key, name, hue, format]) => {
    const series = samples.flatMap(({ time, [key]: value }) =>
      value === undefined ? [] : [[time, value] as const],
    );
    if (series.length < 2) return [];
    const peak = format(series.reduce((most, [, value]) => Math.max(most, value), 0));
    return el(
      "figure",
      "",
      lines("", [[hue, series]], trouble),
      el("figcaption", "", `Peak ${name} ${peak}`),
    );
  });
  return curves.length > 0 && el("div", "nw-curves", curves);
}
