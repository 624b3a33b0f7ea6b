import type { Link } from "./note.ts";
import type { Span } from "./source.ts";
import { tryOr } from "../errors.ts";

/** A link, and where its target and subpath are written. */
export interface LinkSpan extends Span {
  readonly link: Omit<Link, "line">;
  /** In a table, a pipe needs a backslash. */
  readonly inTable?: boolean;
}

/** The innermost `[[…]]` on one line. */
export const WIKILINK = /!?\[\[(?!\[)(?:(?!\[\[|\]\]).){1,2000}\]\]/;

const WHOLE_WIKILINK = new RegExp(`^${WIKILINK.source}$`);
const WHOLE_MARKDOWN =
  /^(!?\[(?:[^[\]]|\[[^[\]]*\])*\]\( *)(<[^<>]*>|(?:[^\s()]|\([^\s()]*\))+)(?: +"[^"]*")? *\)$/;

/** Reads `[[target|text]]`, which was found at an offset. */
export function wikilinkAt(source: string, offset: number): LinkSpan | undefined {
  const embed = source.startsWith("!");
  const opening = embed ? 3 : 2;
  const typed = source.slice(opening, -2).replace(/^([^|]+?)\\?\|.*/, "$1");
  const link = typed.trim();
  if (!link) return undefined;
  const start = offset + opening + typed.indexOf(link);
  return { link: embed ? { link, embed } : { link }, start, end: start + link.length };
}

const decode = (url: string): string =>
  url.replace(/(?:%[\da-f]{2})+/gi, (escapes) => tryOr(escapes, () => decodeURIComponent(escapes)));

/** Whether a Markdown link's destination may be a file. A URL is no link of the vault. */
export const isLocal = (url: string): boolean =>
  url.trim() !== "" && !/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(url);

/** Reads the destination of a Markdown link. */
export function destinationAt(
  url: string,
  typed: string,
  offset: number,
  embed: boolean,
): LinkSpan | undefined {
  if (!isLocal(url)) return undefined;
  const bracket = typed.startsWith("<") ? 1 : 0;
  const link = { link: decode(url).trim(), markdown: true } as const;
  return {
    link: embed ? { ...link, embed } : link,
    start: offset + bracket,
    end: offset + typed.length - bracket,
  };
}

/** As in Obsidian, a property's value is a link only when it is nothing else. */
export function wholeLink(value: string): LinkSpan | undefined {
  const source = value.trim();
  if (!source.endsWith("]]") && !source.endsWith(")")) return undefined;
  const offset = value.indexOf(source);
  if (WHOLE_WIKILINK.test(source)) return wikilinkAt(source, offset);
  const [, opening, typed] = WHOLE_MARKDOWN.exec(source) ?? [];
  if (opening === undefined || typed === undefined) return undefined;
  return destinationAt(
    typed.replace(/^<(.*)>$/, "$1"),
    typed,
    offset + opening.length,
    source.startsWith("!"),
  );
}
