import { idOf } from "../notes/note.ts";
import { fold } from "./schema.ts";

// What a text says, apart from how it is linked, wrapped or formatted: renames and editors change only those.

/** A wikilink's target and alias, or a Markdown link's label and destination. */
const LINK = /!?\[\[([^[\]|\n]*?)\\?(?:\|([^[\]\n]*))?\]\]|!?\[([^[\]\n]*)\]\(<?([^()\n]*?)>?\)/g;

/** In Chinese and Japanese each character counts as a word. */
export const wordsOf = (text: string): string[] =>
  fold(text).match(
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu,
  ) ?? [];

const LINK_OR_CODE = new RegExp(`${LINK.source}|\`[^\`\\n]+\``, "g");

/** Each link as the words that a reader sees. What stands in backticks is no link. */
export const asRead = (text: string): string =>
  text.replace(
    LINK_OR_CODE,
    (code, target?: string, alias?: string, label?: string) => alias ?? label ?? target ?? code,
  );

/** Each link as a break, with its label if that is more than the target's name. */
export const withoutTargets = (text: string): string =>
  text.replace(LINK, (_, target?: string, alias?: string, label?: string, url?: string) => {
    const name = (target ?? url ?? "").replaceAll("%20", " ");
    const own = alias ?? label ?? "";
    const repeats = [name, ...name.split("#").map(idOf)].some(
      (part) => wordsOf(part).join() === wordsOf(own).join(),
    );
    return repeats ? "\n" : `\n${own}\n`;
  });

/** A title without its spacing, letter case and links, whose labels a rename may change. Stored proofs depend on it. */
export const foldedTitle = (title: string): string => fold(title.replace(LINK, "\n")).replace(/\s+/g, " ");

const EMPHASIS = /(?<![\p{L}\p{N}*_])(\*{1,3}|_{1,3})(?=[^\s*_])(.{0,500}?[^\s*_])\1(?![\p{L}\p{N}*_])/gu;

/** Equal for two titles that also differ in what a formatter changes: marks of emphasis, and escapes. */
export const wordingOf = (title: string): string =>
  foldedTitle(title)
    .split(/(`[^`]*`)/)
    .map((part, at) => (at % 2 ? part : part.replace(/\\(?=\p{P}|\p{S})/gu, "")))
    .join("")
    .replace(EMPHASIS, "$2")
    .replace(EMPHASIS, "$2");

/** What each link names, without its heading or block. */
export const linkTargetsIn = (text: string): string[] =>
  [...text.matchAll(LINK)].map(([, target, , , url]) => (target ?? url ?? "").replace(/#.*/, ""));

/** What is left of a ledger when dates, link targets and the frontmatter's style are set aside. */
export function substanceOf(text: string): string {
  const dateless = text
    .replace(/^[\w-]+: *["']?\d{4}-\d\d-\d\d[-\d:TZ+. ]*["']?\s*$/gm, "")
    .replace(
      /^(\uFEFF?---\r?\n)(.*?\n---)/s,
      (_, open: string, rest: string) => open + rest.replace(/(^|\s)#.*/g, ""),
    )
    .replace(/\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?/g, "");
  return wordsOf(withoutTargets(dateless)).join(" ");
}
