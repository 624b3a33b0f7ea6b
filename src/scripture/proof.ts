import { statedTitle } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { CONFIG_FILE } from "./config/config.ts";
import { globMatcher, isExclusion, matchSorted } from "./globs.ts";
import { valueOf, valuesOf } from "./properties.ts";
import { related } from "./relations.ts";
import type { CodeTree, TypedNote, TypedScripture } from "./scripture.ts";
import { foldedTitle } from "./wording.ts";

/** The scripture and the editor's settings are never code. */
export function isCode(scripture: TypedScripture, path: string): boolean {
  if (/(^|\/)\.obsidian\//.test(path)) return false;
  if (!path.startsWith(scripture.prefix)) return true;
  const inside = path.slice(scripture.prefix.length);
  return inside !== CONFIG_FILE && !scripture.typedAt(inside);
}

/** No glob means everything outside a vault that has its own folder. */
const orEverything = ({ prefix }: TypedScripture, globs: readonly string[]): readonly string[] =>
  globs.every(isExclusion) ? ["**", ...(prefix ? [`!${prefix}**`] : []), ...globs] : globs;

/** The code that these globs match, sorted. */
export const coveredBy = (scripture: TypedScripture, globs: readonly string[]): string[] =>
  matchSorted(scripture.tree?.paths() ?? [], orEverything(scripture, globs)).filter((path) =>
    isCode(scripture, path),
  );

/** A test of whether a criterion covers a path, which need not exist. */
export function isCoveredBy(scripture: TypedScripture, criterion: TypedNote): (path: string) => boolean {
  const matches = globMatcher(orEverything(scripture, valuesOf(criterion, "covers")));
  return (path) => matches(path) && isCode(scripture, path);
}

const codeOfLedger = (scripture: TypedScripture, ledger: TypedNote): string[] => {
  const globs = valuesOf(ledger, "code");
  return globs.length > 0 ? coveredBy(scripture, globs) : [];
};

/** The files that a criterion covers, that a ledger describes, or that an audit's ledgers describe. */
export function coveredFiles(scripture: TypedScripture, note: TypedNote): string[] {
  if (note.type === "criterion") return coveredBy(scripture, valuesOf(note, "covers"));
  const ledgers = note.type === "audit" ? related(scripture, note, "scope") : [note];
  return [...new Set(ledgers.flatMap((ledger) => codeOfLedger(scripture, ledger)))].sort();
}

function subjectOf(note: TypedNote): string {
  if (note.type !== "criterion") return note.type;
  const run = valueOf(note, "run")?.replaceAll("\r\n", "\n");
  return JSON.stringify([
    foldedTitle(statedTitle(note.note) ?? ""),
    run,
    [...new Set(valuesOf(note, "covers"))].sort(),
  ]);
}

/** Remembered, since a run of commits asks about the same versions of the same notes again and again. */
const subjectHashes = new WeakMap<TypedNote, string>();

function subjectHash({ hash }: CodeTree, note: TypedNote): string {
  const known = subjectHashes.get(note) ?? hash(subjectOf(note));
  subjectHashes.set(note, known);
  return known;
}

const codeHashes = derived<TypedScripture, Map<string, string | undefined>>(() => new Map());

function codeHash(scripture: TypedScripture, note: TypedNote): string | undefined {
  const known = codeHashes(scripture);
  const key = note.type === "criterion" ? JSON.stringify(valuesOf(note, "covers")) : note.path;
  if (!known.has(key)) {
    const listing = coveredFiles(scripture, note).map(
      (path) => `${path}\0${scripture.tree?.blob(path) ?? ""}\0`,
    );
    known.set(key, listing.length > 0 ? scripture.tree?.hash(listing.join("")) : undefined);
  }
  return known.get(key);
}

/** The proof that a criterion or an audit would get now. None if it covers no file: that proves nothing. */
export function proofOf(scripture: TypedScripture, note: TypedNote): string | undefined {
  const code = codeHash(scripture, note);
  return code && scripture.tree && `${subjectHash(scripture.tree, note)}-${code}`;
}

/** Whether the note's `proof` was made for it as it now reads, on whatever code. */
export function hasOwnProof(scripture: TypedScripture, note: TypedNote): boolean {
  const subject = /^([0-9a-f]+)-[0-9a-f]+$/.exec(valueOf(note, "proof") ?? "")?.[1];
  return subject !== undefined && (!scripture.tree || subject === subjectHash(scripture.tree, note));
}

/** Whether the note's `proof` was made for this note, on the code as it is now. */
export const hasCurrentProof = (scripture: TypedScripture, note: TypedNote): boolean =>
  hasOwnProof(scripture, note) && (!scripture.tree || valueOf(note, "proof") === proofOf(scripture, note));
