import type { Link } from "./note.ts";
import type { Span } from "./source.ts";

/** A `file` or `text` string of a canvas, with the place of its JSON literal. */
export interface CanvasCard extends Span {
  readonly kind: "file" | "text";
  readonly value: string;
  readonly subpath: string;
}

interface CanvasNode {
  readonly type?: unknown;
  readonly file?: unknown;
  readonly text?: unknown;
  readonly subpath?: unknown;
}

export const cardLink = (file: string, subpath: string, line: number): Link => ({
  link: file + subpath,
  line,
  embed: true,
  card: true,
});

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const MEMBER = new RegExp(`(${STRING})(?:\\s*:\\s*(${STRING}))?`, "g");

/** The cards that can hold links, in order. Throws when the text is not JSON. */
export function cardsOf(text: string): CanvasCard[] {
  if (!text.trim()) return [];
  const { nodes } = (JSON.parse(text.trimStart()) ?? {}) as { nodes?: unknown };
  const wanted = (Array.isArray(nodes) ? (nodes as (CanvasNode | null)[]) : []).filter(
    (node) => (node?.type === "file" || node?.type === "text") && typeof node[node.type] === "string",
  );
  // JSON.parse gives no positions, so each node is looked up again in the source.
  const cards: CanvasCard[] = [];
  for (const { 0: member, 1: key, 2: literal, index } of text.matchAll(MEMBER)) {
    const node = wanted[cards.length];
    const kind = node?.type === "file" ? "file" : "text";
    const value = node?.[kind];
    if (key !== `"${kind}"` || !literal || typeof value !== "string" || JSON.parse(literal) !== value)
      continue;
    const end = index + member.length;
    const subpath = typeof node?.subpath === "string" ? node.subpath : "";
    cards.push({ kind, value, subpath, start: end - literal.length, end });
  }
  return cards;
}
