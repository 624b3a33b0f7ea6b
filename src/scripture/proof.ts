import { statedTitle } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { CONFIG_FILE } from "./config/config.ts";
import { globMatcher, isExclusion, matchSorted } from "./globs.ts";
import { valueOf, valuesOf } from "./properties.ts";
import { related } from "./relations.ts";
import {
  type BareScripture,
  type CodeTree,
  type TypedNote,
  type TypedScripture,
  vaultPathOf,
} from "./scripture.ts";
import { foldedTitle } from "./wording.ts";
import { checkGlobs, checkKinds, mayBeCheck } from "./checks.ts";
import { doubtLine, type Verdict, verdictOf, verdictValues } from "./verdict.ts";

/** The scripture and the editor's settings are never code. */
export function isCode(scripture: TypedScripture, path: string): boolean {
  if (/(^|\/)\.obsidian\//.test(path)) return false;
  const inside = vaultPathOf(scripture, path);
  return !inside || (inside !== CONFIG_FILE && !scripture.typedAt(inside));
}

/** No glob means everything outside a vault that has its own folder. */
const orEverything = ({ prefix }: TypedScripture, globs: readonly string[]): readonly string[] =>
  globs.every(isExclusion) ? ["**", ...(prefix ? [`!${prefix}**`] : []), ...globs] : globs;

/** The code that these globs match, sorted. */
export const coveredBy = (scripture: TypedScripture, globs: readonly string[]): string[] =>
  matchSorted(scripture.tree?.paths() ?? [], orEverything(scripture, globs)).filter((path) =>
    isCode(scripture, path),
  );

/** A criterion's checks always count towards its proof. Tests inside a source file count if that file is covered. */
function isCheckOf(scripture: TypedScripture, criterion: TypedNote): (path: string) => boolean {
  const kindOf = checkKinds(scripture, criterion);
  return (path) => (kindOf(path) ?? "inline") !== "inline" && isCode(scripture, path);
}

/** A test of whether a criterion's proof depends on a path, which need not exist. */
export function isCoveredBy(scripture: TypedScripture, criterion: TypedNote): (path: string) => boolean {
  const matches = globMatcher(orEverything(scripture, valuesOf(criterion, "covers")));
  const isCheck = isCheckOf(scripture, criterion);
  return (path) => (matches(path) && isCode(scripture, path)) || isCheck(path);
}

const memos = derived<TypedScripture, Map<string, unknown>>(() => new Map());

/** Many criteria share their globs, and each answer takes a pass over the whole tree. */
function shared<Value>(scripture: TypedScripture, key: readonly unknown[], compute: () => Value): Value {
  const [known, text] = [memos(scripture), JSON.stringify(key)];
  if (!known.has(text)) known.set(text, compute());
  return known.get(text) as Value;
}

/** The criterion's checks and build files, sorted. */
export function checkFiles(scripture: TypedScripture, criterion: TypedNote): readonly string[] {
  const globs = checkGlobs(scripture, criterion);
  const paths = shared(scripture, ["candidates", globs], () =>
    (scripture.tree?.paths() ?? []).filter(mayBeCheck(globs)),
  );
  return shared(scripture, ["checks", globs, valueOf(criterion, "run")], () =>
    paths.filter(isCheckOf(scripture, criterion)),
  );
}

const codeOfLedger = (scripture: TypedScripture, ledger: TypedNote): string[] => {
  const globs = valuesOf(ledger, "code");
  return globs.length > 0 ? coveredBy(scripture, globs) : [];
};

/** The files that a criterion covers, that a ledger describes, or that an audit's ledgers describe. */
export function coveredFiles(scripture: TypedScripture, note: TypedNote): string[] {
  if (note.type === "criterion") {
    const covers = valuesOf(note, "covers");
    return shared(scripture, ["covered", covers], () => coveredBy(scripture, covers));
  }
  const ledgers = note.type === "audit" ? related(scripture, note, "scope") : [note];
  return [...new Set(ledgers.flatMap((ledger) => codeOfLedger(scripture, ledger)))].sort();
}

/** The files that a note's proof is of: for a criterion, those that it covers and its checks. */
export function provenFiles(scripture: TypedScripture, note: TypedNote): string[] {
  const covered = coveredFiles(scripture, note);
  if (note.type !== "criterion" || valuesOf(note, "covers").length === 0) return covered;
  return [...new Set([...covered, ...checkFiles(scripture, note)])].sort();
}

const hashOf = ({ tree }: TypedScripture, paths: readonly string[]): string | undefined =>
  tree?.hash(paths.map((path) => `${path}\0${tree.blob(path) ?? ""}\0`).join(""));

/** The half of a proof that stands for the code. A proof by version 0.1.0 was made `withoutChecks`. */
export function codeHash(
  scripture: TypedScripture,
  note: TypedNote,
  withoutChecks = false,
): string | undefined {
  const covers = valuesOf(note, "covers");
  const checks =
    withoutChecks || covers.length === 0 ? [] : [checkGlobs(scripture, note), valueOf(note, "run")];
  return shared(scripture, ["hash", ...(note.type === "criterion" ? [covers, checks] : [note.path])], () => {
    const covered = coveredFiles(scripture, note);
    return covered.length > 0
      ? hashOf(scripture, withoutChecks ? covered : provenFiles(scripture, note))
      : undefined;
  });
}

const settingsOf = (criterion: TypedNote): string[][] =>
  ["checks", "report", "guard", "control"].map((key) => valuesOf(criterion, key).toSorted());

/** Stands for one version of a criterion's checks, with the settings under which they are run. */
export function checksHash(scripture: TypedScripture, criterion: TypedNote): string | undefined {
  const files = hashOf(scripture, checkFiles(scripture, criterion));
  const run = valueOf(criterion, "run");
  return scripture.tree?.hash(JSON.stringify([files, run, settingsOf(criterion), scripture.config.proofs]));
}

/** What a proof is for. The verdict is part of it, so editing the verdict by hand makes the proof invalid. */
function subjectOf(note: TypedNote, { verdict, doubts, provisional }: Verdict): string {
  if (note.type !== "criterion") return note.type;
  const run = valueOf(note, "run")?.replaceAll("\r\n", "\n");
  return JSON.stringify([
    foldedTitle(statedTitle(note.note) ?? ""),
    run,
    [...new Set(valuesOf(note, "covers"))].sort(),
    ...(verdict ? [settingsOf(note), verdict, provisional, doubts.map(doubtLine)] : []),
  ]);
}

/** Remembered, since a run of commits asks about the same versions of the same notes again and again. */
const subjectHashes = new WeakMap<TypedNote, string>();

function subjectHash(hash: CodeTree["hash"], note: TypedNote): string {
  const known = subjectHashes.get(note) ?? hash(subjectOf(note, verdictOf(note)));
  subjectHashes.set(note, known);
  return known;
}

/** The proof that a criterion or an audit would get now. None if it covers no file: that proves nothing. */
export function proofOf(
  scripture: TypedScripture,
  note: TypedNote,
  verdict = verdictOf(note),
): string | undefined {
  const code = codeHash(scripture, note, !verdict.verdict);
  return code && scripture.tree && `${scripture.tree.hash(subjectOf(note, verdict))}-${code}`;
}

const halvesOf = (note: TypedNote): (string | undefined)[] =>
  /^([0-9a-f]+)-([0-9a-f]+)$/.exec(valueOf(note, "proof") ?? "")?.slice(1) ?? [];

/** The `codeHash` of the code that the note's `proof` was made on. */
export const provenCode = (note: TypedNote): string | undefined => halvesOf(note)[1];

/** Whether the note's `proof` was made for it as it now reads, on whatever code. */
export function hasOwnProof({ hash }: BareScripture, note: TypedNote): boolean {
  const [subject] = halvesOf(note);
  return subject !== undefined && (!hash || subject === subjectHash(hash, note));
}

/** Whether the note's `proof` is its own, and of this very code. */
export const hasCurrentProof = (scripture: TypedScripture, note: TypedNote): boolean =>
  hasOwnProof(scripture, note) && (!scripture.tree || valueOf(note, "proof") === proofOf(scripture, note));

/** The properties to write once the architect has seen a criterion's doubts. Undefined if there is none to see. */
export function seenDoubts(
  scripture: TypedScripture,
  criterion: TypedNote,
): Record<string, readonly string[]> | undefined {
  const old = verdictOf(criterion);
  if (old.doubts.every(({ seen }) => seen)) return undefined;
  const verdict: Verdict = { ...old, doubts: old.doubts.map((doubt) => ({ ...doubt, seen: true })) };
  const subject = hasOwnProof(scripture, criterion) && scripture.tree?.hash(subjectOf(criterion, verdict));
  const { "proof-doubts": doubts = [] } = verdictValues(verdict);
  // The empty item keeps a single doubt from being read as a list with commas.
  return {
    "proof-doubts": ["", ...doubts],
    ...(subject && { proof: [`${subject}-${provenCode(criterion) ?? ""}`] }),
  };
}
