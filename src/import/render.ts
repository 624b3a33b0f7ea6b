import { setProperties } from "../notes/edit-properties.ts";
import { readProperties } from "../notes/frontmatter.ts";
import { wholeLink, type LinkSpan } from "../notes/link-syntax.ts";
import { idOf } from "../notes/note.ts";
import { codeBlock, type TextEdit, frontmatterSpan, type Span, splice } from "../notes/source.ts";
import { doubleQuoted } from "../notes/plain-yaml.ts";
import { assign, ownName, updatesFor } from "../operations/assignments.ts";
import { DEFAULT_SCHEMA } from "../scripture/default-schema.ts";
import { expectation } from "../scripture/properties.ts";
import { canonical, canonicalValue, fold } from "../scripture/schema.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { type Document, holds, type Mention } from "./document.ts";
import { type DraftPart, isSpan, isWhole, type NoteDraft } from "./draft.ts";

export interface RenderContext {
  readonly scripture: Scripture;
  readonly homes: ReadonlyMap<string, string>;
  /** The edits for a link of a document that stands in `text`. */
  readonly relink: (document: Document, text: string, written: LinkSpan) => TextEdit[];
  /** The path of the note that a mention names. */
  readonly mentioned: (document: Document, mention: Mention) => string | undefined;
}

const linkTo = ({ homes }: RenderContext, origin: string): string => `[[${idOf(homes.get(origin) ?? "")}]]`;

/** The definitions that these spans use, of links and footnotes, and that stayed in another piece. */
function missingDefinitions(document: Document, spans: readonly Span[]): Span[] {
  const within = (at: number): boolean => spans.some((span) => holds(span, at));
  const found = document.definitions.filter(({ start, uses }) => !within(start) && uses.some(within));
  return found.length === 0 ? [] : [...found, ...missingDefinitions(document, [...spans, ...found])];
}

function mentionLinks(context: RenderContext, document: Document, span: Span): TextEdit[] {
  return document.mentions.flatMap((mention) => {
    const { start, end, inTable } = mention;
    const path = holds(span, start) && end <= span.end && context.mentioned(document, mention);
    const words = document.text.slice(start, end).replaceAll("`", "");
    return path ? { start, end, text: `[[${idOf(path)}${inTable ? "\\" : ""}|${words}]]` } : [];
  });
}

export function bodyFrom(context: RenderContext, document: Document, given: readonly DraftPart[]): string {
  const parts = given.map((part) =>
    typeof part === "object" && "origin" in part && !context.homes.has(part.origin)
      ? (part.original ?? "")
      : part,
  );
  const textOf = (part: DraftPart): string => {
    if (typeof part === "string") return part;
    if ("merged" in part) return `\n${bodyFrom(context, part.merged.document, part.merged.parts)}`;
    if (!isSpan(part)) return (part.lead ?? "") + linkTo(context, part.origin);
    const edits = document.links
      .filter(({ start }) => holds(part, start))
      .flatMap((written) => context.relink(document, document.text, written))
      .concat(mentionLinks(context, document, part))
      .map(({ start, end, text }) => ({ start: start - part.start, end: end - part.start, text }));
    return splice(document.text.slice(part.start, part.end), edits);
  };
  const definitions = missingDefinitions(document, parts.filter(isSpan)).flatMap((span) => ["\n\n", span]);
  const body = [...parts, ...definitions]
    .map(textOf)
    .join("")
    .replace(/^\s*\n/, "")
    .trimEnd();
  return body && `\n${body}\n`;
}

/** The source's own frontmatter. A key that would mean something else in the vault gains the prefix `source-`. */
function sourceFrontmatter(
  context: RenderContext,
  document: Document,
  head: string,
  isTaken: (key: string, value: unknown) => boolean,
): string {
  const { scalars, frontmatter, propertyLines } = readProperties(head);
  const edits = scalars.flatMap(({ value, start, end, unquoted }) => {
    const written = wholeLink(value);
    const next = written ? splice(value, context.relink(document, value, written)) : value;
    const typed = head.slice(start, end).trimEnd();
    return next === value && !unquoted ? [] : { start, end: start + typed.length, text: doubleQuoted(next) };
  });
  const lines = head.split("\n");
  const renames = Object.entries(frontmatter).flatMap(([key, value]) => {
    if (!isTaken(key, value)) return [];
    const above = lines.slice(0, (propertyLines[key] ?? 1) - 1).join("\n").length;
    const start = head.indexOf(key, above);
    let prefix = "source-";
    while (Object.hasOwn(frontmatter, prefix + key)) prefix += "source-";
    return { start, end: start, text: prefix };
  });
  return splice(head, [...edits, ...renames]);
}

/** A draft as a note, in the project's own names. */
export function noteFrom(context: RenderContext, draft: NoteDraft): string {
  const { scripture, homes } = context;
  const { document, origin, type } = draft;
  const schema = type ? scripture.config.schema[type] : undefined;
  const relations = Object.entries(draft.relations ?? {}).map(
    ([key, origins]) =>
      [key, origins.filter((one) => homes.has(one)).map((one) => linkTo(context, one))] as const,
  );
  // A project may have narrowed a built-in property. What it would refuse is still in the note's text.
  const fits = (key: string, value: unknown): boolean => {
    const property = schema?.properties[key];
    if (!property) return true;
    if (Array.isArray(value) && property.kind === "globs") return true;
    if (property.kind === "relation" || typeof value !== "string") return false;
    return !expectation(property, canonicalValue(property, value) ?? value);
  };
  const assignments = assign({
    type: type && ownName(type, schema),
    ...Object.fromEntries(Object.entries(draft.properties ?? {}).filter(([key, value]) => fits(key, value))),
    ...Object.fromEntries(relations),
    source: origin,
  });
  const blank = { ...document.facts, frontmatter: {}, path: homes.get(origin) ?? "" };
  const settings = updatesFor(scripture, blank, assignments, new Date(0));
  const isTaken = (key: string, value: unknown): boolean => {
    const ours = Object.entries(settings).find(([name]) => fold(name) === fold(key))?.[1];
    if (typeof value === "string" && typeof ours === "string" && fold(value) === fold(ours)) return false;
    if (ours !== undefined || /^(?:type|imported)$/i.test(key)) return true;
    const name = canonical(schema?.properties ?? {}, key);
    return (
      name !== undefined && (name in (DEFAULT_SCHEMA[type ?? ""]?.properties ?? {}) || !fits(name, value))
    );
  };

  const span = isWhole(draft) ? frontmatterSpan(document.text) : undefined;
  const head = span ? document.text.slice(0, span.body).replace(/\n?$/, "\n") : "";
  const body = bodyFrom(context, document, draft.parts);
  try {
    return setProperties(sourceFrontmatter(context, document, head, isTaken), settings) + body;
  } catch {
    // Frontmatter that is not valid, or cannot be added to, is kept as text.
    return `${setProperties("", settings)}\n${codeBlock(head.slice(0, -1), "yaml")}\n${body}`;
  }
}
