import { WIKILINK, wikilinkAt, type LinkSpan } from "./link-syntax.ts";
import { either, matchesIn } from "./pattern.ts";
import { mask, type Span } from "./source.ts";

export interface Scan {
  readonly wikilinks: readonly LinkSpan[];
  readonly tags: readonly string[];
  /** The text with math and wikilinks masked too: what starts under the mask is not Markdown. */
  readonly rest: string;
}

const ESCAPE = /\\[!-/:-@[-`{-~]/;
const MATH_BLOCK = /\$\$(?<=^[ \t>]{0,40}\$\$)[^]*?\$\$/;
const MATH_DISPLAY = /\$\$(?:[^$\n]|\n(?![ \t\r]*\n))+\$\$/;
// No space just inside a dollar, and no digit after the last: prices are not math.
const MATH_INLINE = /\$(?![\s$])(?:\\.|[^$\\\r\n]){1,2000}(?<!\s)\$(?!\d)/;
const TAG = /#(?<=(?:^|[\s*]|\\\S)#)[^\s\0-,.:-@[-^`{-\x7F\u2000-\u206F\u2E00-\u2E7F]+/;

// Whichever starts first wins, so `[[Cost $5 to $6]]` is a link and `$[[A]]$` is not.
const TOKEN = new RegExp(either(ESCAPE, WIKILINK, MATH_BLOCK, MATH_DISPLAY, MATH_INLINE, TAG), "gm");

/** Finds what Obsidian adds to Markdown. `prose` is the text with its code and HTML masked. */
export function scan(text: string, prose = text): Scan {
  const wikilinks: LinkSpan[] = [];
  const tags: string[] = [];
  const taken: Span[] = [];
  for (const { 0: token, index: start } of matchesIn(prose, TOKEN)) {
    const end = start + token.length;
    if (token.startsWith("\\")) continue;
    if (token.startsWith("#")) {
      if (!/^#\d+$/.test(token)) tags.push(token.slice(1));
      continue;
    }
    taken.push({ start, end });
    const source = text.slice(start, end);
    const written = token.startsWith("$") || /[\r\n]/.test(source) ? undefined : wikilinkAt(source, start);
    if (!written) continue;
    const citation = /^\(<?https?:/.test(text.slice(end, end + 8));
    wikilinks.push(citation ? { ...written, link: { ...written.link, citation } } : written);
  }
  return { wikilinks, tags, rest: mask(prose, taken) };
}
