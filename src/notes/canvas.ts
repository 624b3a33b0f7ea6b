import type { Link } from "./note.ts";
import type { Span } from "./source.ts";

/** A `file`, `text` or `background` string of a canvas, with the place of its JSON literal. */
export interface CanvasCard extends Span {
  readonly kind: "file" | "text";
  readonly value: string;
  readonly subpath: string;
}

interface CanvasNode {
  readonly type?: unknown;
  readonly file?: unknown;
  readonly text?: unknown;
  readonly background?: unknown;
  readonly subpath?: unknown;
}

/** The member of a node that can hold links. A group's is its background image. */
const memberOf = (node?: CanvasNode | null) =>
  node?.type === "group"
    ? "background"
    : node?.type === "file" || node?.type === "text"
      ? node.type
      : undefined;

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
  const wanted = (Array.isArray(nodes) ? (nodes as (CanvasNode | null)[]) : []).filter((node) => {
    const name = memberOf(node);
    return name && typeof node?.[name] === "string" && (name !== "background" || node[name] !== "");
  });
  // JSON.parse gives no positions, so each node is looked up again in the source.
  const cards: CanvasCard[] = [];
  for (const { 0: member, 1: key, 2: literal, index } of text.matchAll(MEMBER)) {
    const node = wanted[cards.length];
    const name = memberOf(node) ?? "text";
    const value = node?.[name];
    if (key !== `"${name}"` || !literal || typeof value !== "string" || JSON.parse(literal) !== value)
      continue;
    const end = index + member.length;
    const subpath = typeof node?.subpath === "string" ? node.subpath : "";
    cards.push({ kind: name === "text" ? "text" : "file", value, subpath, start: end - literal.length, end });
  }
  return cards;
}
