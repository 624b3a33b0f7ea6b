import { join } from "node:path";
import { readFileSync } from "node:fs";
import type { Note } from "../../notes/note.ts";
import { brief } from "../../scripture/phrases.ts";
import type { NoteIndex } from "../index.ts";
import type { FullText } from "./full-text.ts";
import { FIRST_PASSAGE_ROW, type Passage, PROPERTIES_ROW, splitNote } from "./passages.ts";
import type { Clue } from "./clues.ts";
import { searchable } from "../../scripture/query/words.ts";

/** Where in a note a match is, and the words there. */
export interface Excerpt {
  readonly heading: string;
  readonly line: number;
  readonly snippet: string;
}

const SNIPPET_LENGTH = 240;

/** A line, or of a long line a few sentences, or failing that some words. */
const FRAGMENT =
  /\S(?:.{0,179}$|.{20,179}[.!?。](?=\s|[^\0-\x7f])|.{0,179}(?=\s)|.{0,179}[\udc00-\udfff]?)/gs;
const NO_PROSE = /^\s*(?:#{1,6}\s|```|~~~|<!--|%%|[-=|:\s]*$)/;

interface Fragment {
  readonly passage: Passage;
  readonly at: number;
  readonly start: number;
  readonly text: string;
}

const fragmentsOf = (passage: Passage): Fragment[] =>
  passage.lines.flatMap((line, at) =>
    [...line.matchAll(FRAGMENT)].map(({ 0: text, index: start }) => ({ passage, at, start, text })),
  );

function textOf(index: NoteIndex, note: Note): string {
  try {
    const isRead = !note.faults.some(({ kind }) => kind === "unreadable") || note.headings.length > 0;
    return isRead ? readFileSync(join(index.place.vault, note.path), "utf8") : "";
  } catch {
    return "";
  }
}

/** The fragments of a row, or without one the note's first prose. */
function candidates(index: NoteIndex, note: Note, row: number | undefined): Fragment[] {
  const { frontmatter, passages } = splitNote(note, textOf(index, note));
  const passage = row === PROPERTIES_ROW ? frontmatter : passages[(row ?? 0) - FIRST_PASSAGE_ROW];
  // A result shows its title anyway.
  if (passage === frontmatter) return fragmentsOf(passage).filter(({ text }) => !/^title:/i.test(text));
  if (passage) return fragmentsOf(passage);
  const opening = passages.slice(0, 5).flatMap(fragmentsOf);
  return opening.filter(({ text }) => !NO_PROSE.test(text)).slice(0, 1);
}

/** From the fragment on, to the end of its paragraph. A heading gives way to the text under it. */
function excerptAt({ passage: { heading, line, lines }, at, start }: Fragment): Excerpt {
  const rest = [(lines[at] ?? "").slice(start, start + 2 * SNIPPET_LENGTH), ...lines.slice(at + 1, at + 9)];
  const first = Math.max(
    0,
    /^#{1,6}\s/.test(rest[0] ?? "") ? rest.findIndex((text) => !NO_PROSE.test(text)) : 0,
  );
  const end = rest.findIndex(
    (text, place) => place > first && (NO_PROSE.test(text) || /^[\w-]+:(\s|$)/.test(text)),
  );
  const words = rest
    .slice(first, end < 0 ? undefined : end)
    .map((text) => text.replace(/^[\s>]*>/, ""))
    .join(" ");
  const isCut = /\S/.test(lines[at]?.slice(0, start) ?? "");
  return { heading, line: line + at, snippet: brief(isCut ? `…${words}` : words, SNIPPET_LENGTH) };
}

/** For each note, the part of the given row that has most of the clues. */
export function excerpts(
  index: NoteIndex,
  text: FullText,
  clues: readonly Clue[],
  hits: readonly { note: Note; row: number | undefined }[],
): Excerpt[] {
  const choices = hits.map(({ note, row }) => candidates(index, note, row));
  const terms = text.termsOf(choices.flat().map((fragment) => searchable(fragment.text)));
  const phrases = clues.map(({ terms, weight }) => ({ phrase: ` ${terms.join(" ")}`, weight }));
  let next = 0;
  return choices.map((fragments) => {
    const scores = fragments.map(() => {
      const stems = ` ${terms[next++]?.join(" ") ?? ""} `;
      // The start of a longer word counts for a little, as it may be what the note was found by.
      const share = (phrase: string) => (stems.includes(`${phrase} `) ? 1 : stems.includes(phrase) ? 0.1 : 0);
      return phrases.reduce((sum, { phrase, weight }) => sum + share(phrase) * weight, 0);
    });
    const best = fragments[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0))];
    return best ? excerptAt(best) : { heading: "", line: 1, snippet: "" };
  });
}
