import { type Citation, type Note, propertyOf, textsOf } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { cleanGlob } from "./globs.ts";
import { isHistory } from "./history.ts";
import { lineOf, splitList, writtenValues } from "./properties.ts";
import type { BareScripture, TypedNote, TypedScripture } from "./scripture.ts";
import type { CodeEdit } from "./staleness.ts";

/** A citation that was once true and no longer is. */
export interface FalseCitation {
  /** The note's path. */
  readonly path: string;
  readonly line: number;
  /** As it is written. */
  readonly text: string;
  /** broken: the path or name is gone. outdated: the code gives another value, or the line is past the end. */
  readonly kind: "broken" | "outdated";
  /** What holds instead, as the rest of a sentence that starts with the citation: "is gone from the code". */
  readonly reason: string;
  /** The file whose change made it false, from the repository's root. */
  readonly cause: string;
  /** Missing while that change is not committed. */
  readonly commit?: string;
  /** What to write in its place. */
  readonly instead?: { readonly text: string; readonly certain: boolean };
}

/** What the code says of a change. Rules and reports are given this, and never read the code themselves. */
export interface CodeFacts {
  /** The citations in these notes that the change makes false, or that are false after it, whatever made them so. */
  readonly falseCitations: (
    scripture: TypedScripture,
    notes: readonly Note[],
    scope: "change" | "ever",
  ) => Promise<FalseCitation[]>;
  /** What the change does to the wanted files, by path. One with only new comments or layout is left out. */
  readonly edits: (
    scripture: TypedScripture,
    isWanted: (path: string) => boolean,
  ) => Promise<Map<string, CodeEdit>>;
  /** The repository's files after the change, sorted. */
  readonly files: () => readonly string[];
  /** Whether a file's code lacks a word after the change. False for a file that is missing, or is not read. */
  readonly lacks: (path: string, word: string) => Promise<boolean>;
  /** The functions, types and constants that a file defines after the change. */
  readonly symbolsIn: (path: string) => Promise<string[]>;
  /** Those of these names that several files near this one define too, so that a name alone does not mean this one. */
  readonly commonNames: (path: string, names: readonly string[]) => Promise<string[]>;
}

/** These record what was, or plan what will be. */
const NOT_OF_TODAY = "decision finding arc chunk criterion question prediction".split(" ");

/** Documents without a type that do the same, by their folder or their name. */
const RECORD_OR_PLAN =
  /(?:^|\/)(?:adrs?|decisions|rfcs?|proposals|plans|blog|_?posts|releases|changelogs?|audits|postmortems)\/|(?:^|[/_ -])(?:change-?log|changes|history|news|release[-_ ]?notes|migrat\w+|upgrad\w+|deprecat\w+|\d{4}-\d\d-\d\d)(?![a-z])[^/]*$/i;

/** Whether a note describes the code as it is now, and so is held to its citations. */
export function describesThePresent(scripture: TypedScripture, note: Note): boolean {
  if (isHistory(scripture, note)) return false;
  if (textsOf(propertyOf(note, "history")).length > 0) return true;
  const typed = scripture.typedAt(note.path);
  return typed ? !NOT_OF_TODAY.includes(typed.type) : !RECORD_OR_PLAN.test(note.path);
}

/** The entries of a ledger's `code` that name a symbol, such as `src/syscall.c#sys_open`. */
export const ownedSymbols = derived((ledger: TypedNote): Citation[] =>
  splitList(writtenValues(ledger, "code").join(", ")).flatMap((text) => {
    const name = /(?<=\.\w+#)[^\s`()/]+/.exec(text)?.[0];
    return name && !/^L\d+(?:-|$)/.test(name)
      ? { line: lineOf(ledger, "code"), text, path: cleanGlob(text), name, form: "property" }
      : [];
  }),
);

/** All that a note cites, whether or not it describes the present. */
export function citationsOf(scripture: BareScripture, note: Note): readonly Citation[] {
  const { citations = [] } = note;
  const typed = scripture.typedAt(note.path);
  return typed?.type === "ledger" ? [...ownedSymbols(typed), ...citations] : citations;
}

/** The parts of a qualified name: `Oven::heat_up` has two. */
export const partsOf = (name: string): string[] =>
  name.split(/::~?|\.|->|#/).filter((part) => !/^(?:self|this|crate|super)$/.test(part));

/** What is wrong, as a sentence without its full stop. */
export const falsehoodOf = ({ text, reason, commit }: FalseCitation): string =>
  `\`${text}\` ${reason}${commit ? ` (since commit ${commit.slice(0, 7)})` : ""}`;

/** `heat_up` and `heatUp` can only be code, while `heat` may be any word. */
export const looksLikeCode = (name: string): boolean => /[^_]_[^_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]/.test(name);
