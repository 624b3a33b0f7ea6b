import { addTo, firstWhere } from "../notes/group.ts";
import { derived, remembered } from "../notes/remember.ts";
import { wildcardMatcher } from "./wildcards.ts";

const WILDCARD = /[*?[\]{}()!\\]/;

/** A glob as people type it, such as `./src/`, `src/a.c#lock_init` or `src/a.c:120`, in its plain form. */
export const cleanGlob = (glob: string): string =>
  glob
    .replace(/\s+\(.*\)$/, "")
    .replace(/(?<=\.\w+)(?::\d[\d-]*|(?:::|#)\S+|\s+[—–]\s.*)$/, "")
    .replace(/^`(.*)`$/, "$1")
    .replace(/^(!?)\.?\/+/, "$1")
    .replace(/\/+$/, "")
    .replace(/^\.?$/, "**");

const BEYOND_ASCII = /[^ -~]/;

/** An accent may be a character of its own (NFD), in a file's name or in a glob. Both are compared composed (NFC). */
export const composed = (path: string): string => (BEYOND_ASCII.test(path) ? path.normalize() : path);

const foldersBefore = (glob: string, at: number): string =>
  at < 0 ? glob : glob.slice(0, glob.lastIndexOf("/", at) + 1);

/** The leading folders that every match of a glob starts with, once it is composed. */
export const globBase = (glob: string): string => composed(foldersBefore(glob, glob.search(WILDCARD)));

/** A path's runs of letters and digits. */
export const wordsOfPath = (path: string): string[] => path.match(/[a-z\d]+/gi) ?? [];

/** Words that every match of a glob has, so that one which starts with a wildcard need not be tried on every path. */
export const wordsOfGlob = (glob: string): string[] =>
  BEYOND_ASCII.test(glob) || glob.includes("\\")
    ? []
    : (glob.replace(/[@+!]?[([{].*[)\]}]|\?/g, "*").match(/(?<![a-z\d*])[a-z\d]+(?![a-z\d*])/gi) ?? []);

const pathsByWord = derived((sorted: readonly string[]) => {
  const paths = new Map<string, string[]>();
  for (const path of sorted)
    for (const word of new Set(wordsOfPath(composed(path)))) addTo(paths, word, path);
  return paths;
});

/** Making the index of words costs about as much as trying all paths this many times. */
const PASSES_WITHOUT_INDEX = 8;
const triedIn = derived<readonly string[], { paths: number }>(() => ({ paths: 0 }));

/** Of sorted paths, those that a glob may match in any spelling. */
function candidatesFor(sorted: readonly string[], glob: string): readonly string[] {
  const base = globBase(glob);
  const tried = triedIn(sorted);
  const under = pathsUnder(sorted, foldersBefore(base, base.search(BEYOND_ASCII)));
  if ((tried.paths += under.length) <= PASSES_WITHOUT_INDEX * sorted.length) return under;
  return wordsOfGlob(glob)
    .map((word): readonly string[] => pathsByWord(sorted).get(word) ?? [])
    .reduce((fewest, paths) => (paths.length < fewest.length ? paths : fewest), under);
}

/** A folder matches all that it holds, and a path matches itself, also one like `app/(shop)/[id]`. */
const matcher = remembered((glob) => {
  const name = composed(glob).replace(/\/\*\*$/, "");
  const folder = `${name}/`;
  const pattern = WILDCARD.test(name) ? wildcardMatcher([composed(glob), `${name}/**`]) : undefined;
  return (given: string): boolean => {
    const path = composed(given);
    return path === name || path.startsWith(folder) || (pattern?.(path) ?? false);
  };
});

export const isExclusion = (glob: string): boolean => glob.startsWith("!");

/** Whether a path matches one of the globs, and none of those that start with `!`. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const included = globs.filter((glob) => !isExclusion(glob)).map(matcher);
  const excluded = globs.filter(isExclusion).map((glob) => matcher(glob.slice(1)));
  return (path) => included.some((test) => test(path)) && !excluded.some((test) => test(path));
}

/** Of sorted paths, the one that is given and all inside it. */
export function pathsUnder(sorted: readonly string[], path: string): readonly string[] {
  const firstFrom = (text: string): number =>
    firstWhere(0, sorted.length, (at) => (sorted[at] as string) >= text);
  const base = path.replace(/\/$/, "");
  if (!base) return sorted;
  // "0" is the character after the slash.
  const inside = sorted.slice(firstFrom(`${base}/`), firstFrom(`${base}0`));
  return sorted[firstFrom(base)] === base ? [base, ...inside] : inside;
}

export const hasMatch = (sorted: readonly string[], glob: string): boolean =>
  candidatesFor(sorted, glob).some(matcher(glob));

/** The matches among sorted paths, in order. */
export function matchSorted(sorted: readonly string[], globs: readonly string[]): string[] {
  const [only = ""] = globs;
  if (globs.length === 1 && !isExclusion(only)) return candidatesFor(sorted, only).filter(matcher(only));
  const candidates = globs.flatMap((glob) => (isExclusion(glob) ? [] : candidatesFor(sorted, glob)));
  return [...new Set(candidates)].filter(globMatcher(globs)).sort();
}
