import type { Language } from "./languages.ts";
import { blanked } from "./source.ts";

// What is left of code when all that a formatter may change is set aside. It is given without comments.

const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;

/** Formatters choose the quotes, and lay out what is inside a template's `${…}`. */
const plainString = (string: string): string =>
  string
    .replace(/\\?['"]/g, '"')
    .replace(/\$\{[^]*\}/, (inner) => inner.replace(/[\s(),]+/g, ""))
    .replaceAll("\r", "");

/** Marks each line outside brackets with how deep it is indented, whatever the width of a step. */
function markIndentation(code: string): string {
  const widths: number[] = [];
  let brackets = 0;
  return code.replace(/\\\r?\n\s*|^[ \t]*(?=\S)(?![)\]}])|[([{]|[)\]}]|^/gm, (found, at: number) => {
    if (/\S/.test(found)) {
      brackets = Math.max(0, brackets + Number("([{".includes(found)) - Number(")]}".includes(found)));
      return found.startsWith("\\") ? " " : found;
    }
    if (brackets > 0 || !/\S/.test(code.charAt(at + found.length))) return found;
    while ((widths.at(-1) ?? -1) >= found.length) widths.pop();
    return ";".repeat(widths.push(found.length));
  });
}

/** The code with spaces in the place of its imports. */
export const withoutImports = (code: string, { imports }: Language): string =>
  imports ? code.replace(imports, blanked) : code;

/** The words of all imports, in order of the alphabet. */
export const importedWords = (code: string, { imports }: Language): string =>
  [...new Set((imports && code.match(imports))?.join(" ").match(/[\w$*]+/g))].sort().join(" ");

/** Equal for two texts that differ only in spacing and quotes. Strings are kept apart, since their spaces count. */
export function tokensOf(code: string, language: Language): { marks: string; strings: string } {
  const strings: string[] = [];
  const rest = code
    .replace(/\{["'] ["']\}/g, "")
    .replace(/(["'])(?<=[{,]\s*.)([\w$]+)\1(?=\s*:)/g, (quoted, _, key: string) =>
      language.indented ? quoted : key,
    )
    .replace(language.commentOrString, (string) => (strings.push(plainString(string)), '"'))
    .replace(/\b0x[\da-f]+|\b\d[\d.]*e[-+]?\d/gi, (number) => number.toLowerCase())
    .replace(/(?<=\b\d+\.\d+?)0+\b/g, "");
  const tokens = (language.indented ? markIndentation(rest) : rest.replace(/\\\r?\n/g, " ")).match(TOKEN);
  return { marks: tokens?.join(" ") ?? "", strings: strings.join("\0") };
}

/** Without a comma or a semicolon that only ends a list or a block. */
export const withoutTrailing = (marks: string): string => marks.replace(/[,;] (?=[)\]}])/g, "");

/** Without any of the punctuation that formatters add and remove. Only a parser can tell whether that mattered. */
export const withoutGrouping = (marks: string): string => marks.replace(/[(){},;|] ?/g, "").trimEnd();
