import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Note, titleOf } from "../../notes/note.ts";
import type { NoteIndex } from "../index.ts";
import type { FullText } from "./full-text.ts";
import { FIRST_PASSAGE_ROW, type Passage, PROPERTIES_ROW, splitNote } from "./passages.ts";
import type { QueryTerm } from "./query-terms.ts";
import { quotation } from "./quotation.ts";
import { propertiesOf, type Statement, statementsOf } from "../../notes/statements.ts";
import { definedIdentifiers, identifiersIn, searchable } from "../../scripture/query/words.ts";
import { tryOr } from "../../errors.ts";

const WEB_LINK_TARGET = /\]\(https?:[^)\s]*\)/g;

/** Gives, for any of these texts, how much of each term it has, from 0 to 1, or nothing if it has none. */
function termFinder(text: FullText, terms: readonly QueryTerm[], texts: readonly string[]) {
  // Stemming changes at most the last two letters that it keeps, so most words need not be stemmed to know that they do not match.
  const starts = new Set(
    terms.flatMap(({ stems }) => stems.map((stem) => stem.slice(0, Math.max(2, stem.length - 2)))),
  );
  const wanted = new RegExp(
    `(?<![a-z\\d\\x80-\\uffff])(?:${[...starts].join("|")})[a-z\\d\\x80-\\uffff]*`,
    "g",
  );
  const wordsIn = new Map(
    texts.map((one) => [
      one,
      searchable(one.replace(WEB_LINK_TARGET, "]")).toLowerCase().match(wanted) ?? [],
    ]),
  );
  const words = [...new Set([...wordsIn.values()].flat())].filter(Boolean);
  const stems = text.stemsOf([words.join(" ")])[0] ?? [];
  const stemOf = new Map(words.map((word, at) => [word, stems[at]]));
  const phrases = terms.map((term) => ` ${term.stems.join(" ")}`);

  function sharesIn(one: string, found: readonly string[]): number[] {
    const stemmed = ` ${found.map((word) => stemOf.get(word)).join(" ")} `;
    return terms.map(({ kind, identifier = "" }, at) => {
      const phrase = phrases[at] as string;
      // The start of a longer word counts for a little, as it may be what the note was found by.
      if (!stemmed.includes(`${phrase} `)) return kind === "word" && stemmed.includes(phrase) ? 0.1 : 0;
      if (kind === "definition") return Number(definedIdentifiers(one).includes(identifier));
      return kind === "identifier" && !identifiersIn(one).includes(identifier) ? 0.3 : 1;
    });
  }
  const shares = new Map(
    [...wordsIn].map(([one, found]) => [one, found.length > 0 ? sharesIn(one, found) : undefined]),
  );
  return (one = ""): number[] | undefined => shares.get(one);
}

/** Where in a note a match is, and the words there. */
export interface Snippet {
  readonly heading: string;
  readonly line: number;
  readonly snippet: string;
}

/** A note that was found, and its rows that match best, counted from its first. */
export interface Hit {
  readonly note: Note;
  readonly rows: readonly number[];
}

interface Section {
  readonly heading: string;
  readonly statements: readonly Statement[];
}

/** What a term is worth beside a statement, where the statement need not repeat it, as a share of its weight. */
const [IN_LEAD, IN_HEADING, IN_TITLE, IN_NEIGHBOUR] = [0.8, 1, 0.6, 0.4];

/** A section whose heading has a term is about it, so its statements get this much more of the term's weight. */
const ABOUT = 0.2;

/** A section most often opens with its point, and its examples only repeat the words. */
const OPENING = 1.1;

/** Prose explains more than code does, and a property is quoted only if the body has much less of the query. */
const WORTH: Record<Statement["kind"], number> = { sentence: 1, item: 1, row: 1, code: 0.7, property: 0.5 };

/** An entry of a table of contents, or of a list of links. It has the words, and says nothing. */
const ONLY_A_LINK = /^(?:[-*+] |\d+\. )?!?(?:\[[^\]]*\]\([^)]*\)|\[\[[^\]]*\]\])$/;

function textOf(index: NoteIndex, note: Note): string {
  const isRead = !note.faults.some(({ kind }) => kind === "unreadable") || note.headings.length > 0;
  return isRead ? tryOr("", () => readFileSync(join(index.place.vault, note.path), "utf8")) : "";
}

/** The sections of the hit's rows. Where these have nothing to quote, the first section after them that has. */
function sectionsOf(index: NoteIndex, { note, rows }: Hit): Section[] {
  const { frontmatter, passages } = splitNote(note, textOf(index, note));
  const read = (passage: Passage): Section => ({
    heading: passage.heading,
    statements: statementsOf(passage),
  });
  const places = rows.map((row) => row - FIRST_PASSAGE_ROW).filter((place) => place >= 0);
  const sections = places.flatMap((place) => passages[place] ?? []).map(read);
  for (const passage of passages.slice(places[0] ?? 0)) {
    if (sections.some(({ statements }) => statements.length > 0)) break;
    sections.push(read(passage));
  }
  if (rows.includes(PROPERTIES_ROW)) sections.push({ heading: "", statements: propertiesOf(frontmatter) });
  return sections;
}

/** For each hit, the statement that has most of the query, quoted with what it needs to be understood. */
export function snippetsOf(
  index: NoteIndex,
  text: FullText,
  allTerms: readonly QueryTerm[],
  hits: readonly Hit[],
): Snippet[] {
  const terms = allTerms.filter(({ notes }) => notes > 0).sort((a, b) => b.weight - a.weight);
  const sectionsByHit = hits.map((hit) => sectionsOf(index, hit));
  const texts = sectionsByHit
    .flat()
    .flatMap(({ heading, statements }) => [
      heading,
      ...statements.flatMap((one) => [one.text, one.lead?.text ?? ""]),
    ]);
  const sharesIn = termFinder(text, terms, [
    ...new Set([...hits.map(({ note }) => titleOf(note)), ...texts]),
  ]);

  function score(title: string, { heading, statements }: Section, at: number): number {
    const { kind, text: own, lead, block } = statements[at] as Statement;
    const inOwn = sharesIn(own);
    // A statement with no term of its own is quoted only as the opening of its section.
    if (!inOwn && at > 0) return 0;
    const inBody = (other?: string) => (kind === "property" ? undefined : sharesIn(other));
    const inNeighbour = (other?: Statement) =>
      kind === "sentence" && other?.block === block ? sharesIn(other.text) : undefined;
    const [inLead, inHeading, inTitle] = [inBody(lead?.text), inBody(heading), inBody(title)];
    const [before, after] = [inNeighbour(statements[at - 1]), inNeighbour(statements[at + 1])];
    const total = terms.reduce((sum, { weight }, term) => {
      const share = Math.max(
        inOwn?.[term] ?? 0,
        IN_LEAD * (inLead?.[term] ?? 0),
        IN_HEADING * (inHeading?.[term] ?? 0),
        IN_TITLE * (inTitle?.[term] ?? 0),
        IN_NEIGHBOUR * Math.max(before?.[term] ?? 0, after?.[term] ?? 0),
      );
      return sum + weight * (share + ABOUT * (inHeading?.[term] ?? 0));
    }, 0);
    // Of two statements with the same terms, the shorter is more to the point.
    return (
      (total * WORTH[kind] * (at === 0 ? OPENING : 1) * (ONLY_A_LINK.test(own) ? 0.5 : 1)) /
      (1 + Math.min(Math.max(own.length, 80), 400) / 2000)
    );
  }

  const matchIn = (long: string): number =>
    terms.map(({ stems }) => long.toLowerCase().indexOf(stems[0] ?? "")).find((at) => at >= 0) ?? 0;

  return hits.map(({ note }, nth) => {
    const title = titleOf(note);
    let best: { section: Section; at: number; score: number } | undefined;
    for (const section of sectionsByHit[nth] ?? []) {
      for (const at of section.statements.keys()) {
        const worth = score(title, section, at);
        if (!best || worth > best.score) best = { section, at, score: worth };
      }
    }
    if (!best) return { heading: "", line: 1, snippet: "" };
    const { heading, statements } = best.section;
    return {
      heading,
      line: statements[best.at]?.line ?? 1,
      snippet: quotation(statements, best.at, matchIn, nth === 0),
    };
  });
}
