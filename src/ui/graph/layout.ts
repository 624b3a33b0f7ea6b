import { groupBy } from "../../notes/group.ts";
import type { Entry, NoteRef } from "../../reports/review/model.ts";
import { type Label, packRows } from "./labels.ts";
import { type Tick, ticksOf } from "./ticks.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** One entry, or several that lie too close together for a dot each. */
export type EntryNode = Point & { readonly entries: readonly [Entry, ...Entry[]] };
export type NoteNode = Point & { readonly note: NoteRef; readonly label?: Label };
export type GraphNode = EntryNode | NoteNode;

export interface Lane {
  readonly agent: string;
  readonly top: number;
  readonly bottom: number;
  /** Where its entries lie. */
  readonly y: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly ticks: readonly Tick[];
  readonly timeAt: (x: number) => number;
  readonly lanes: readonly Lane[];
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly (readonly [EntryNode, NoteNode])[];
}

export interface Frame {
  /** At zoom 1. Zoom stretches time only, so the lanes keep their heights and the labels gain room. */
  readonly width: number;
  readonly zoom: number;
  /** The first and last entry's times, with those that are filtered out. */
  readonly span: readonly [first: number, last: number];
  readonly measure: (text: string) => number;
}

/** Labels get as many rows as they need at this width, or more. A phone starts zoomed in to it. */
export const NARROWEST = 640;
const ROW = 19;
/** From a lane's top, past its name, to its first row. */
const HEADROOM = 36;
const MARGIN = 18;
const CLEARANCE = 26;
const ENTRY_GAP = 13;
const HALF_HOUR = 1_800_000;

/** The arcs and ledgers that an agent works in are drawn above its line, and notes that the work produced below it. */
const isContext = ({ type }: NoteRef): boolean => type === "arc" || type === "ledger";

/**
 * A note is drawn once, in the lane that touched it most, which keeps most edges short. An arc or a ledger stands
 * amid its entries, and any other note at its first.
 */
function positionsOf(entries: readonly Entry[]): { note: NoteRef; agent: string; time: number }[] {
  const touches = entries.flatMap(({ agent, time, links }) => links.map((note) => ({ note, agent, time })));
  return [...groupBy(touches, ({ note }) => note.id).values()].flatMap((all) => {
    const most = [...groupBy(all, ({ agent }) => agent).values()].reduce((a, b) =>
      b.length > a.length ? b : a,
    );
    return most[most.some(({ note }) => isContext(note)) ? (most.length - 1) >> 1 : 0] ?? [];
  });
}

/** Joins entries whose dots would touch. A cluster stands halfway between its first entry and its last. */
function clustersOf(entries: readonly Entry[], xAt: (time: number) => number, y: number): EntryNode[] {
  const clusters: { x: number; y: number; entries: [Entry, ...Entry[]] }[] = [];
  for (const entry of entries) {
    const [x, last] = [xAt(entry.time), clusters.at(-1)];
    if (last && x - last.x < ENTRY_GAP) {
      last.entries.push(entry);
      last.x = (xAt(last.entries[0].time) + x) / 2;
    } else clusters.push({ x, y, entries: [entry] });
  }
  return clusters;
}

/** Time across and a lane for each agent. Entries are in time order. No label touches another, or a mark. */
export function layOut(entries: readonly Entry[], frame: Frame): Layout {
  const from = Math.floor(frame.span[0] / HALF_HOUR) * HALF_HOUR;
  const to = (Math.floor(frame.span[1] / HALF_HOUR) + 1) * HALF_HOUR;
  const width = frame.width * frame.zoom;
  const xAt = (time: number, across = width): number =>
    MARGIN + ((time - from) / (to - from)) * (across - 2 * MARGIN);
  const byAgent = [...groupBy(entries, ({ agent }) => agent)].sort(([a], [b]) => a.localeCompare(b));
  const positions = positionsOf(entries).sort((a, b) => a.time - b.time);
  const mostRows = Math.max(3, Math.floor(14 / byAgent.length));

  const lanes: Lane[] = [];
  const entryNodes: EntryNode[] = [];
  const noteNodes = new Map<string, NoteNode>();

  /** Places one side of a lane, and gives its number of rows. */
  function placeBand(band: typeof positions, top: number): number {
    const marksAcross = (across: number) =>
      band.map(({ note, time }) => ({ note, x: xAt(time, across), text: note.title }));
    const resting = Math.max(NARROWEST, frame.width);
    const atRest = packRows(marksAcross(resting), mostRows, resting, frame.measure);
    const rows = packRows(marksAcross(width), atRest.length, width, frame.measure);
    rows.forEach((row, at) => {
      for (const { note, x, label } of row) noteNodes.set(note.id, { note, x, y: top + at * ROW, label });
    });
    return atRest.length;
  }

  for (const [agent, own] of byAgent) {
    const top = lanes.at(-1)?.bottom ?? 0;
    const notes = positions.filter((one) => one.agent === agent);
    const context = notes.filter(({ note }) => isContext(note));
    const results = notes.filter(({ note }) => !isContext(note));
    const above = placeBand(context, top + HEADROOM);
    const y = top + HEADROOM + (above > 0 ? (above - 1) * ROW + CLEARANCE : 4);
    const below = placeBand(results, y + CLEARANCE);
    lanes.push({ agent, top, y, bottom: y + 16 + (below > 0 ? (below - 1) * ROW + CLEARANCE : 4) });
    entryNodes.push(...clustersOf(own, xAt, y));
  }

  return {
    width,
    height: lanes.at(-1)?.bottom ?? 0,
    ticks: ticksOf(from, to, width - 2 * MARGIN).map((tick) => ({ ...tick, x: tick.x + MARGIN })),
    timeAt: (x) => from + Math.min(1, Math.max(0, (x - MARGIN) / (width - 2 * MARGIN))) * (to - from),
    lanes,
    nodes: [...entryNodes, ...noteNodes.values()],
    edges: entryNodes.flatMap((node) =>
      [...new Set(node.entries.flatMap(({ links }) => links.map(({ id }) => id)))].flatMap((id) => {
        const note = noteNodes.get(id);
        return note ? [[node, note] as const] : [];
      }),
    ),
  };
}
