import { textsOf } from "../notes/note.ts";
import { sectionRange } from "../notes/sections.ts";
import type { Span } from "../notes/source.ts";
import { slugOf } from "../operations/destination.ts";
import { type Document, type DocumentSection, holds, stemOf } from "./document.ts";

/** A link to another draft, after the text `lead`. If that draft becomes no note, `original` stands here instead. */
export interface DraftLink {
  readonly origin: string;
  readonly lead?: string;
  readonly original?: Span;
}

/** A note's body is made of new text, spans of its document, links, and the bodies of drafts that were merged into it. */
export type DraftPart = string | Span | DraftLink | { readonly merged: NoteDraft };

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
  /** The path of the blank charter whose place it takes. */
  readonly outline?: string;
  readonly properties?: Readonly<Record<string, string | readonly string[] | undefined>>;
  /** The origins that each relation points to. */
  readonly relations?: Readonly<Record<string, readonly string[]>>;
  readonly parts: readonly DraftPart[];
  /** The plan's word for how its document was split, if this is what is left of it. */
  readonly shape?: string;
  /** Why it becomes what it does, and whether that is only a guess. */
  readonly why?: string;
  readonly isGuess?: boolean;
  /** Doubts, which the plan and the report mark with `!`. */
  readonly remarks?: readonly string[];
}

export const withRemarks = (draft: NoteDraft, ...remarks: string[]): NoteDraft => ({
  ...draft,
  remarks: [...(draft.remarks ?? []), ...remarks],
});

export const withProperties = (draft: NoteDraft, properties: NoteDraft["properties"]): NoteDraft => ({
  ...draft,
  properties: { ...draft.properties, ...properties },
});

export const propertyIn = ({ properties }: NoteDraft, key: string): string =>
  textsOf(properties?.[key])[0] ?? "";

export const statusIn = (draft: NoteDraft): string => propertyIn(draft, "status");

/** The origin of the arc that a criterion or a chunk belongs to. */
export const arcOf = ({ relations }: NoteDraft): string | undefined => relations?.arc?.[0];

export const isWhole = ({ origin, document }: NoteDraft): boolean => origin === document.source;

/** The drafts that were merged into this one. */
export const mergedInto = ({ parts }: NoteDraft): NoteDraft[] =>
  parts.flatMap((part) =>
    typeof part === "object" && "merged" in part ? [part.merged, ...mergedInto(part.merged)] : [],
  );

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
export const headingShifts = (document: Document, span: Span, by: number): Replacement[] =>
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
  replaced(trimmed(document, section), [...others, ...headingShifts(document, section, 1 - section.level)]);

/** Gives each piece of a document an origin from its words, so that it survives renumbering and growth. */
export function originMaker({ source }: Document): (...words: string[]) => string {
  const seen = new Map<string, number>();
  return (...words) => {
    const key = words.map((one) => slugOf(one) || "part").join("/");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${source}#${key}${seen.get(key) === 1 ? "" : `~${String(seen.get(key))}`}`;
  };
}

/** Gives a function that adds `~` to a key until it differs from each key that it has given before. */
export function uniqueKeyMaker(): (key: string) => string {
  const taken = new Set<string>();
  return (key) => {
    while (taken.has(key)) key += "~";
    taken.add(key);
    return key;
  };
}

/** A list item that links to the note which a span became. */
export const linkInPlace = (document: Document, span: Span, origin: string): Replacement => ({
  ...trimmed(document, span),
  parts: [{ origin, lead: "- ", original: trimmed(document, span) }],
});

/** The document as one untyped note, less any pieces that became notes of their own. */
export const wholeOf = (document: Document, pieces: readonly Replacement[] = []): NoteDraft => ({
  document,
  origin: document.source,
  name: slugOf(stemOf(document.source)),
  parts: replaced(trimmed(document, document.body), pieces),
});

/** The document as a note that links to the notes which these sections became. Then those notes. */
export function splitInto(
  document: Document,
  sections: readonly DocumentSection[],
  rest: Pick<NoteDraft, "shape" | "why">,
  draftOf: (section: DocumentSection) => Omit<NoteDraft, "document" | "parts">,
): NoteDraft[] {
  const pieces = sections.map((section) => {
    const draft = { ...draftOf(section), document, parts: promoted(document, section) };
    return { draft, link: linkInPlace(document, section, draft.origin) };
  });
  const links = pieces.map(({ link }) => link);
  return [{ ...wholeOf(document, links), ...rest }, ...pieces.map(({ draft }) => draft)];
}

/** Puts a heading above a document's first paragraph, unless it has that section. Reports read sections by name. */
export function headingAbove(document: Document, name: string): Replacement[] {
  const { opening, facts, sections } = document;
  if (!opening || sectionRange(facts, name)) return [];
  const level = Math.min(6, (sections.findLast(({ start }) => start < opening.start)?.level ?? 1) + 1);
  return [{ start: opening.start, end: opening.start, parts: [`${"#".repeat(level)} ${name}\n\n`] }];
}
