import { type Citation, idOf, titleOf } from "../notes/note.ts";
import { nameOf } from "../notes/resolve.ts";
import { LINE_END } from "../notes/source.ts";
import { statementsOf } from "../notes/statements.ts";
import { describesThePresent, looksLikeCode, partsOf } from "../scripture/citations.ts";
import { filesCited } from "../scripture/cited-files.ts";
import { brief } from "../scripture/phrases.ts";
import { type CodelessScripture, compare, ignoringCode } from "../scripture/scripture.ts";
import { named, type Row } from "./rows.ts";
import { marked, type Trust, warnings } from "./trust.ts";

/** Some code that notes may cite. */
export interface CitedCode {
  /** Files or folders, from the repository's root. */
  readonly paths: readonly string[];
  /** The names that count. */
  readonly symbols: readonly string[];
  /** Whether a path that is cited without a symbol counts too. */
  readonly byPath: boolean;
}

export interface CitingNote extends Row, Trust {
  /** It tells of the past or of a plan, and is not held to the code. */
  readonly history?: true;
  /** Its sentences, items or rows that cite the code, the most telling first. */
  readonly lines: readonly { readonly line: number; readonly text: string }[];
}

const LINES_SHOWN = 2;
const LINE_LENGTH = 300;

/** A long line is cut around its citation. */
function around(line: string, { text }: Citation): string {
  const start =
    line.length > LINE_LENGTH ? line.lastIndexOf(" ", line.indexOf(text) - LINE_LENGTH / 2) + 1 : 0;
  return (start > 0 ? "…" : "") + brief(line.slice(start), LINE_LENGTH);
}

/** The notes that cite some code, best first. `files` are all of the repository's, sorted. */
export function citingNotes(
  scripture: CodelessScripture,
  files: readonly string[],
  code: CitedCode,
  most: number,
): CitingNote[] {
  const [asked, symbols] = [new Set(code.paths), new Set(code.symbols)];
  const lastNames = new Set(code.paths.map(nameOf));
  const stems = new Set([...lastNames].map((name) => name.replace(/\.\w+$/, "")));
  function weightOf(citation: Citation, from: string): number {
    const [name, owner] = citation.name ? partsOf(citation.name).reverse() : [];
    const hasName = name !== undefined && symbols.has(name);
    if (!citation.path && !code.byPath) return Number(hasName);
    // A plain word, as in `user.name`, counts only as a call. A member of one of the file's types always counts.
    const isCall = /^\w+\(/.test(citation.text) || (stems.has(owner ?? "") && /\(|::/.test(citation.text));
    const isOfType = /^[A-Z]/.test(owner ?? name ?? "") && symbols.has(owner ?? name ?? "");
    if (!citation.path) return Number(isOfType || (hasName && (looksLikeCode(name) || isCall)));
    if (!(code.byPath || hasName) || !lastNames.has(nameOf(citation.path.replace(/\/$/, "")))) return 0;
    const meant = filesCited(citation, from, files);
    return meant.length <= 2 && meant.some((path) => asked.has(path)) ? 3 / meant.length : 0;
  }
  const found = scripture.notes.flatMap((note) => {
    const cited = (note.citations ?? [])
      .map((citation) => ({ citation, weight: weightOf(citation, scripture.prefix + note.path) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);
    if (cited.length === 0) return [];
    // Each different citation counts in full, and each repetition a little.
    const distinct = new Map(cited.map(({ citation, weight }) => [citation.text, weight]));
    const score = [...distinct.values()].reduce((sum, weight) => sum + weight, Math.log2(cited.length));
    return { note, cited, score, isPresent: describesThePresent(ignoringCode(scripture), note) };
  });
  return found
    .sort(
      (a, b) =>
        Number(b.isPresent) - Number(a.isPresent) || b.score - a.score || compare(a.note.path, b.note.path),
    )
    .slice(0, most)
    .map(({ note, cited, isPresent }) => {
      const text = scripture.text(note.path).split(LINE_END);
      const statements = statementsOf({ line: 1, lines: text });
      const quoted = new Map<string, CitingNote["lines"][number]>();
      for (const { citation } of cited) {
        const { line } = citation;
        const whole =
          statements.findLast((one) => one.line <= line && one.text.includes(citation.text))?.text ??
          text[line - 1] ??
          "";
        if (!quoted.has(whole)) quoted.set(whole, { line, text: around(whole, citation) });
        if (quoted.size === LINES_SHOWN) break;
      }
      return {
        id: idOf(note.path),
        path: note.path,
        title: titleOf(note),
        ...(!isPresent && { history: true }),
        lines: [...quoted.values()],
      };
    });
}

export const citingText = (note: CitingNote): string =>
  [
    `- ${named(note)}${note.history ? " (a record or a plan)" : ""}`,
    ...warnings({ stale: note.stale }).map((line) => `  ${line}`),
    ...note.lines.map(({ line, text }) => `  ${line}: ${marked(text, note)}`),
  ].join("\n");
