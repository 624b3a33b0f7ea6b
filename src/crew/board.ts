import { DAY } from "../scripture/dates.ts";
import { now } from "../system/processes.ts";
import { count, some } from "../scripture/phrases.ts";
import { table } from "./columns.ts";
import type { AgentRow, Roster } from "./roster.ts";

/** A heading and its rows, which already fit the width. */
export interface Panel {
  readonly heading: string;
  readonly rows: readonly string[];
}

const UNITS = [
  [DAY, "d"],
  [3_600_000, "h"],
  [60_000, "m"],
  [1000, "s"],
] as const;

/** A length of time that fits a narrow column: "4m". */
function shortSpan(milliseconds: number): string {
  const [size, unit] = UNITS.find(([least]) => milliseconds >= least * 1.5) ?? UNITS[3];
  return `${Math.max(0, Math.round(milliseconds / size))}${unit}`;
}

const since = (time: string): string => shortSpan(now().getTime() - Date.parse(time));

const seenText = ({ seen, left }: AgentRow): string =>
  seen ? `${left ? "left " : ""}${since(seen)} ago` : "never";

export function agentsPanel(agents: readonly AgentRow[], width: number): Panel {
  const rows = agents.map((agent) => [
    agent.name + (agent.you ? " (you)" : agent.host ? ` (${agent.host})` : ""),
    agent.watch,
    seenText(agent),
    agent.unread > 0 ? String(agent.unread) : "-",
    agent.branch ?? "(detached)",
    agent.chunks.join(", ") || "-",
    agent.ledgers.join(", ") || "-",
    some(agent.touching, 6) || "-",
  ]);
  const titles = ["AGENT", "WATCH", "SEEN", "MAIL", "BRANCH", "CHUNK", "LEDGERS", "TOUCHING"];
  const [heading = "", ...lines] = table([titles, ...rows], width, [6, 4, 3, 2]);
  return { heading, rows: lines };
}

function panel(name: string, rows: readonly string[][], width: number, optional: number[]): Panel {
  return { heading: name, rows: rows.length > 0 ? table(rows, width, optional) : ["none"] };
}

/** The agents first, then what needs the operator most. */
export function panelsOf({ agents, calls, leases, questions }: Roster, width: number): Panel[] {
  const asked = questions.map(({ id, title, askedBy }) => [askedBy.join(", "), title, id]);
  const held = leases.map(({ name, holder, reason, until, since: start, queue }) => [
    name,
    holder,
    until && Date.parse(until) > now().getTime()
      ? `${shortSpan(Date.parse(until) - now().getTime())} left`
      : `running ${since(start)}`,
    queue.length > 0 ? `queue: ${queue.join(", ")}` : "",
    reason,
  ]);
  const said = calls.map(({ from, to, sent, state, text }) => [
    `${from} → ${to}`,
    since(sent),
    state === "read" ? "" : state,
    text,
  ]);
  return [
    agentsPanel(agents, width),
    panel("OPEN QUESTIONS", asked, width, [2]),
    panel("LEASES", held, width, [4]),
    panel("CALLS", said, width, [1]),
  ];
}

export const panelText = ({ heading, rows }: Panel): string => [heading, ...rows].join("\n");

export const summaryOf = ({ agents, calls, questions }: Roster): string =>
  [
    count(agents.length, "agent"),
    count(questions.length, "open question"),
    `${count(calls.filter(({ state }) => state === "waiting").length, "call")} waiting`,
  ].join(" · ");

/** Shares a height among the panels, giving the first twice as many lines. Its selected row stays in view. */
export function fitPanels(
  panels: readonly Panel[],
  height: number,
  chosen: number,
): (Panel & { from: number })[] {
  const free = height - 2 * panels.length;
  const dealt = panels
    .flatMap(({ rows }, at) => rows.map((_, row) => ({ at, turn: at === 0 ? (row - 1) / 2 : row })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Math.max(free, panels.length + 1));
  return panels.map(({ heading, rows }, at) => {
    const room = dealt.filter((line) => line.at === at).length;
    if (rows.length <= room) return { heading, rows, from: 0 };
    const shown = room - 1;
    const from = at === 0 ? Math.max(0, chosen - shown + 1) : 0;
    return { heading, from, rows: [...rows.slice(from, from + shown), `…${rows.length - shown} not shown`] };
  });
}
