// Proposes ledgers: for the documents that describe a part of the code, and then for the folders that are left.
import { Failure } from "../errors.ts";
import { citationsIn } from "../notes/citations.ts";
import { groupBy, sumOf } from "../notes/group.ts";
import { textsOf } from "../notes/note.ts";
import { folderOf, nameOf } from "../notes/resolve.ts";
import { sectionRange } from "../notes/sections.ts";
import { slugOf } from "../operations/destination.ts";
import { filesCited } from "../scripture/cited-files.ts";
import { globMatcher, pathsUnder } from "../scripture/globs.ts";
import { ledgersOwning } from "../scripture/ledgers.ts";
import { count, some } from "../scripture/phrases.ts";
import { coveredBy } from "../scripture/proof.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { type Document, stemOf, titleIn } from "./document.ts";
import { headingAbove, isWhole, type NoteDraft, wholeOf } from "./draft.ts";

const SOURCE_FILE =
  /\.(?:[chmsSR]|cc|cpp|cxx|hh|hpp|mm|cs|rs|go|pyi?|java|kts?|scala|swift|[cm]?[jt]sx?|vue|svelte|rb|php|p[lm]|lua|zig|nim|dart|exs?|erl|hs|mli?|clj|jl|sh|sql|proto|tf|tla|asm|ld)$/;
/** Code from elsewhere. Each folder directly in it is one ledger, whatever cites its files. */
const VENDORED = /^(?:third[-_]?party|vendor(?:ed)?|external|deps)\//;
/** Folders that only hold the parts, each of which is a ledger however small. */
const HOLDS_PARTS = /^(?:|(?:src|lib|packages|crates|internal|pkg)\/)$/;
/** Tests, benchmarks and examples. Such a folder is one ledger however large. */
const TESTS = /(?:^|\/)(?:tests?|__tests__|e2e|benches|benchmarks|examples)(?:-[^/]+)?\/$/;
/** A larger folder is split into those within it, and citing it claims none of its files. */
const MOST_FILES = 40;
/** The lines at the top of a document, where it says what it is about. */
const OPENING_LINES = 15;
/** The least share of its citations for which a document must have the strongest claim, to become a ledger. */
const LEAST_OWN_SHARE = 0.2;
/** Within a folder that is split, a smaller folder than this stays with its parent. */
const LEAST_FILES = 5;

/** A comma would split a list of globs. */
const asGlob = (path: string): string => path.replaceAll(",", "?");

/** The source files that no ledger owns yet. */
export function unownedFiles(scripture: Scripture, drafts: readonly NoteDraft[]): string[] {
  const owners = drafts.flatMap(({ type, properties }) =>
    type === "ledger" ? globMatcher(textsOf(properties?.code)) : [],
  );
  return coveredBy(scripture, []).filter(
    (path) =>
      SOURCE_FILE.test(path) &&
      !path.startsWith(".") &&
      ledgersOwning(scripture, path).length === 0 &&
      !owners.some((owns) => owns(path)),
  );
}

export function asLedger(draft: NoteDraft, code: readonly string[]): NoteDraft {
  const { document } = draft;
  if (!isWhole(draft)) return { ...draft, type: "ledger", relations: undefined, properties: { code } };
  const isNamedByFolder = /^(?:readme|index|overview|design|spec|claude|agents?|gemini)$/i.test(
    stemOf(document.source),
  );
  return {
    ...draft,
    type: "ledger",
    name: (isNamedByFolder && slugOf(nameOf(folderOf(document.source).slice(0, -1)))) || draft.name,
    properties: { code },
    relations: undefined,
    parts: wholeOf(document, headingAbove(document, "Purpose")).parts,
  };
}

interface Claim {
  readonly draft: NoteDraft;
  readonly file: string;
  /** Its share of all that the document cites. */
  readonly share: number;
  readonly strength: number;
  /** The document is about it: it has its name, opens with it, or comes back to it. */
  readonly isSubject: boolean;
}

/** `sched.c` is named in `-the-scheduler-`. A very short name must be a whole word. */
function isNamedIn(words: string, path: string): boolean {
  const name = slugOf(stemOf(path.replace(/\/$/, "")));
  return words.includes(`-${name}${name.length < 4 ? "-" : ""}`);
}

function claimsOf(draft: NoteDraft, paths: readonly string[]): Claim[] {
  const { text, source, body, opening, lineAt } = draft.document;
  const own = `-${slugOf(stemOf(source))}-${slugOf(titleIn(draft.document))}-`;
  const cited = citationsIn(text).flatMap((citation) => {
    const [path = "", other] = filesCited(citation, source, paths);
    const files =
      path && !other && !VENDORED.test(path)
        ? pathsUnder(paths, path).filter((file) => SOURCE_FILE.test(file))
        : [];
    const isNamed = isNamedIn(own, path);
    const opens =
      opening !== undefined && citation.line <= lineAt(opening.end) && citation.form === undefined;
    const isEarly = citation.line < lineAt(body.start) + OPENING_LINES;
    // A folder that is only mentioned in passing is not described.
    return files.length === 1 || (files.length <= MOST_FILES && (isNamed || isEarly))
      ? files.map((file) => ({ file, weight: 1 / files.length, isNamed, isEarly, opens }))
      : [];
  });
  const total = sumOf(cited, ({ weight }) => weight);
  const isReference = sectionRange(draft.document.facts, "Purpose") !== undefined;
  return [...groupBy(cited, ({ file }) => file)].map(([file, times]) => {
    const [isNamed, isEarly] = [times.some((one) => one.isNamed), times.some((one) => one.isEarly)];
    const weight = sumOf(times, (one) => one.weight);
    const share = weight / total;
    const strength =
      share * Math.sqrt(weight) * (isNamed ? 4 : 1) * (isEarly ? 2 : 1) * (isReference ? 2 : 1);
    return {
      draft,
      file,
      share,
      strength,
      isSubject:
        isNamed || (isEarly && cited.length > 1) || times.length > 1 || times.some((one) => one.opens),
    };
  });
}

/** Each file goes to the document with the strongest claim, so that a change to it makes one ledger stale. */
function strongestClaims(claims: readonly Claim[]): Map<NoteDraft, Claim[]> {
  const winners = [...groupBy(claims, ({ file }) => file).values()].map((rivals) =>
    rivals.reduce((best, claim) => (claim.strength > best.strength ? claim : best)),
  );
  return groupBy(winners, ({ draft }) => draft);
}

/** The ledgers that these drafts become, by origin. Those that the plan `wants` as ledgers must all become one. */
export function ledgersByCitation(
  scripture: Scripture,
  unowned: readonly string[],
  candidates: readonly NoteDraft[],
  wanted: readonly NoteDraft[],
): Map<string, NoteDraft> {
  const [paths, free] = [scripture.tree?.paths() ?? [], new Set(unowned)];
  const all = [...wanted, ...candidates].flatMap((draft) => claimsOf(draft, paths));
  const claims = all.filter(({ file }) => free.has(file));
  const first = strongestClaims(claims);
  const describes = (draft: NoteDraft): boolean => {
    const own = first.get(draft) ?? [];
    return own.some(({ isSubject }) => isSubject) && sumOf(own, ({ share }) => share) >= LEAST_OWN_SHARE;
  };
  const ledgers = new Set([...wanted, ...candidates.filter(describes)]);
  const awarded = strongestClaims(claims.filter(({ draft }) => ledgers.has(draft)));
  return new Map(
    [...ledgers].map((draft) => {
      const code = (awarded.get(draft) ?? all.filter((claim) => claim.draft === draft))
        .map(({ file }) => asGlob(file))
        .sort();
      if (code.length === 0)
        throw new Failure(
          `${draft.origin} cites no source file, so the plan must give its code: ledger src/PART/**`,
        );
      const why = `no other document dwells more on ${code.length === 1 ? "this file" : `these ${code.length} files`}`;
      return [draft.origin, { ...asLedger(draft, code), why, isGuess: true }];
    }),
  );
}

/** The folder directly within this one that holds a file, or this one itself. */
const childOf = (folder: string, file: string): string =>
  folder + (/^[^/]*\//.exec(file.slice(folder.length))?.[0] ?? "");

/** A folder's files in groups: as one if they are few, else by the folders within it. */
function groupsIn(folder: string, files: readonly string[]): [string, readonly string[]][] {
  const holdsParts = HOLDS_PARTS.test(folder) || VENDORED.exec(folder)?.[0] === folder;
  const staysWhole = files.length <= MOST_FILES || VENDORED.test(folder) || TESTS.test(folder);
  if (!holdsParts && staysWhole) return [[folder, files]];
  const parts = [...groupBy(files, (file) => childOf(folder, file))].filter(
    ([child, own]) => child !== folder && (holdsParts || own.length >= LEAST_FILES),
  );
  const rest = files.filter((file) => !parts.some(([child]) => file.startsWith(child)));
  const inner = parts.flatMap(([child, own]) => groupsIn(child, own));
  return rest.length > 0 ? [[folder, rest], ...inner] : inner;
}

/** The fewest globs for these files: the folder less what others own, or else the files one by one. */
function globsFor(folder: string, files: readonly string[], paths: readonly string[]): readonly string[] {
  const own = new Set(files);
  const topmost = (path: string): string => {
    const child = childOf(folder, path);
    return pathsUnder(files, child).length === 0 ? `${child}**` : path;
  };
  const others = pathsUnder(paths, folder).filter((path) => SOURCE_FILE.test(path) && !own.has(path));
  const globs = [`${folder}**`, ...new Set(others.map((path) => `!${topmost(path)}`))];
  return folder && globs.length <= files.length ? globs : files;
}

/** The ledgers that folders' own instructions become, by origin. A file goes to the nearest, and then the longest. */
export function ledgersByGuide(
  scripture: Scripture,
  unowned: readonly string[],
  guides: readonly NoteDraft[],
): Map<string, NoteDraft> {
  const ranked = guides.toSorted(
    (a, b) =>
      folderOf(b.origin).length - folderOf(a.origin).length ||
      b.document.text.length - a.document.text.length,
  );
  const owned = groupBy(unowned, (file) => ranked.find(({ origin }) => file.startsWith(folderOf(origin))));
  return new Map(
    [...owned].flatMap(([draft, files]) => {
      if (!draft) return [];
      const code = globsFor(folderOf(draft.origin), files, scripture.tree?.paths() ?? []).map(asGlob);
      return [[draft.origin, { ...asLedger(draft, code), why: "it is its folder's guide", isGuess: true }]];
    }),
  );
}

/** A ledger for each folder of these files. Its origin is the folder, and it says only what the folder holds. */
export function ledgersByFolder(
  scripture: Scripture,
  unowned: readonly string[],
  documentOf: (source: string, markdown: string) => Document,
): NoteDraft[] {
  return groupsIn("", unowned).map(([folder, files]) => {
    const names = some(
      files.map((file) => file.slice(folder.length).replace(/[[\]*]|(?<![a-z\d])_/gi, "\\$&")),
      6,
    );
    const text = `\n## Purpose\n\nThis ledger is not written yet. Its code is ${names}.\n\n## Invariants\n`;
    return {
      ...wholeOf(documentOf(folder || "./", text)),
      type: "ledger",
      name: slugOf(folder) || "root",
      properties: {
        title: folder.slice(0, -1) || "The repository's root",
        code: globsFor(folder, files, scripture.tree?.paths() ?? []).map(asGlob),
      },
      why: `no document describes its ${count(files.length, "source file")}`,
      isGuess: true,
    };
  });
}
