import type { Span } from "../notes/source.ts";
import { slugOf } from "../operations/destination.ts";
import { type Document, holds, type DocumentSection, stemOf } from "./document.ts";

/** A note's body is made of new text, spans of its document, and links to other drafts. */
export type DraftPart = string | Span | { readonly origin: string };

/** A note that is yet to be written, in the built-in schema's names. It does not depend on the vault that it goes into. */
export interface NoteDraft {
  readonly document: Document;
  /** What it came from: the source, then `#` and a key if it is a piece. A later run knows the note by it. */
  readonly origin: string;
  readonly type?: string;
  /** Its preferred id, without its type's prefix. */
  readonly name: string;
  /** For an untyped note. */
  readonly folder?: string;
  readonly properties?: Readonly<Record<string, string | undefined>>;
  /** The origins that each relation points to. */
  readonly relations?: Readonly<Record<string, readonly string[]>>;
  readonly parts: readonly DraftPart[];
  /** What was guessed, for the report. */
  readonly remarks?: readonly string[];
}

export const isSpan = (part: DraftPart): part is Span => typeof part === "object" && "start" in part;

/** A span, and what stands in its place. */
export interface Replacement extends Span {
  readonly parts: readonly DraftPart[];
}

export function replaced(span: Span, replacements: readonly Replacement[]): DraftPart[] {
  const parts: DraftPart[] = [];
  let start = span.start;
  for (const replacement of replacements.toSorted((a, b) => a.start - b.start)) {
    if (!holds({ start, end: span.end }, replacement.start)) continue;
    parts.push({ start, end: replacement.start }, ...replacement.parts);
    start = replacement.end;
  }
  return [...parts, { start, end: Math.max(start, span.end) }];
}

/** Without the white space at its end, which changes when a document grows. */
export const trimmed = ({ text }: Document, { start, end }: Span): Span => ({
  start,
  end: start + text.slice(start, end).trimEnd().length,
});

/** Moves the headings in a span by some levels. */
export const shifts = (document: Document, span: Span, by: number): Replacement[] =>
  document.sections
    .filter(({ start }) => by !== 0 && holds(span, start))
    .map(({ start, below, level, words }) => ({
      start,
      end: below,
      parts: [`${"#".repeat(Math.min(6, Math.max(1, level + by)))} `, words],
    }));

/** A section as a note of its own, whose title is its heading. */
export const promoted = (
  document: Document,
  section: DocumentSection,
  others: readonly Replacement[] = [],
): DraftPart[] =>
  replaced(trimmed(document, section), [...others, ...shifts(document, section, 1 - section.level)]);

/** Gives each piece of a document an origin from its words, so that it survives renumbering and growth. */
export function originMaker({ source }: Document): (...words: string[]) => string {
  const seen = new Map<string, number>();
  return (...words) => {
    const key = words.map((one) => slugOf(one) || "part").join("/");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${source}#${key}${seen.get(key) === 1 ? "" : `~${String(seen.get(key))}`}`;
  };
}

/** A list item that links to the note which a span became. */
export const linkInPlace = (document: Document, span: Span, origin: string): Replacement => ({
  ...trimmed(document, span),
  parts: ["- ", { origin }],
});

/** The document as one untyped note, less any pieces that became notes of their own. */
export const wholeOf = (document: Document, pieces: readonly Replacement[] = []): NoteDraft => ({
  document,
  origin: document.source,
  name: slugOf(stemOf(document.source)),
  parts: replaced(trimmed(document, document.body), pieces),
});
