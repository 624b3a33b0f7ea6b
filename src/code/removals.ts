import { git, OFFLINE, unlessFetching } from "../git/git.ts";
import { type Commit, type FileChange, pathsOf, readLog } from "../git/history.ts";
import type { Repo } from "../git/repo.ts";
import { derived } from "../notes/remember.ts";
import { nameOf } from "../notes/resolve.ts";
import { type Definition, definitionsIn, lostDefinitions } from "./definitions.ts";
import { type FindSource, type SourceReader } from "./files.ts";
import { languageOf, notSourceGlob } from "./languages.ts";
import { LARGEST_SOURCE, lineCount, type Source } from "./source.ts";

// A citation can have become false only where something was taken from the code. Collecting those places, from one
// change or from all of history, leaves few citations to look into, however many notes there are.

/** What a change took from one file. */
export interface Removal {
  readonly path: string;
  readonly old: string;
  /** The file's new content. Missing if it was deleted. */
  readonly blob?: string;
  readonly movedTo?: string;
  /** The names that it may no longer define, or define with another value. */
  readonly names: readonly string[];
  readonly shortened: boolean;
  /** Missing for a change that is not committed yet. */
  readonly commit?: string;
}

const takesAnything = ({ blob, movedTo, names, shortened }: Removal): boolean =>
  !blob || movedTo !== undefined || names.length > 0 || shortened;

const namesOf = (definitions: readonly Definition[]): string[] => [
  ...new Set(definitions.map(({ name }) => name)),
];

const MOST_COMPARISONS = 20_000;

const linesOf = derived(({ text }: Source) => new Set(text.match(/\S.*\w/g)));

function likeness(one: Source | undefined, other: Source | undefined): number {
  if (!one || !other) return 0;
  const [these, those] = [linesOf(one), linesOf(other)];
  return [...these].filter((line) => those.has(line)).length / Math.max(these.size, those.size, 1);
}

/** The added file that a deleted one became, judged as git would: the same content, or over half of its lines. */
function successorOf({ path, old }: FileChange, added: readonly FileChange[], find: FindSource) {
  const scored = added.map((file) => {
    const score = file.blob === old ? 2 : likeness(find(path, old), find(file.path, file.blob));
    return { file, score: score + (nameOf(file.path) === nameOf(path) ? 0.25 : 0) };
  });
  const [best, next] = scored.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score);
  return best?.score === next?.score ? undefined : best?.file;
}

/** What a change that is at hand takes from the code. */
export async function removalsIn(reader: SourceReader, changes: readonly FileChange[]): Promise<Removal[]> {
  const added = changes.filter(({ old }) => !old);
  const deleted = changes.filter(({ blob }) => !blob);
  const find = await reader.load(
    (deleted.length > 0 ? changes : changes.filter(({ old }) => old)).flatMap(({ path, old, blob }) => [
      { path, blob: old },
      { path, blob },
    ]),
  );
  const isFew = added.length * deleted.length <= MOST_COMPARISONS;
  return changes
    .flatMap((change) => {
      const { path, old } = change;
      if (!old) return [];
      const candidates = change.blob ? [] : isFew ? added : added.filter(({ blob }) => blob === old);
      const moved = successorOf(change, candidates, find);
      const { path: now, blob } = moved ?? change;
      const [before, after] = [find(path, old), find(now, blob)];
      // Of a file that has grown too large to be read, nothing is known.
      const isComparable = before && blob !== old && (after ?? !blob);
      const names = isComparable
        ? namesOf(lostDefinitions(before.definitions(), after?.definitions() ?? []))
        : [];
      const shortened = !!before && !!after && lineCount(after) < lineCount(before);
      return { path, old, blob, movedTo: moved?.path, names, shortened };
    })
    .filter(takesAnything);
}

/** The hunks of each file's patch, by its old and new blob ids. */
async function patchesOf(repo: Repo, commits: readonly Commit[]): Promise<Map<string, string> | undefined> {
  const patch = ["-p", "-U0", "-M", "--full-index", "--diff-filter=MDR", "--format=", "--no-color"];
  const plain = ["--no-ext-diff", "--no-textconv", "--no-follow", "--no-relative", "--full-history"];
  // Git tries each of these on every entry of every tree that it compares, so it is given only those that it needs.
  const leftOut = new Set(commits.flatMap(pathsOf).flatMap((path) => notSourceGlob(path) ?? []));
  const sources = [".", ...[...leftOut].map((glob) => `:(exclude,glob)${glob}`)];
  const input = commits.map(({ id }) => `${id}\n`).join("");
  const args = [
    "-c",
    `core.bigFileThreshold=${LARGEST_SOURCE}`,
    "log",
    "--no-walk",
    "--stdin",
    ...patch,
    ...plain,
  ];
  const output = await git(repo.root, [...args, "--", ...sources], { input, env: OFFLINE }).catch(
    unlessFetching,
  );
  if (output === undefined) return undefined;
  const patches = output.split(/^index (?=\w+\.\.)/m).slice(1);
  return new Map(patches.map((text) => [/^\S+/.exec(text)?.[0].replace(/\.\.0+$/, "..") ?? "", text]));
}

/** A hunk can stop in the middle of a function's parameters, so they are closed. */
const definedIn = (lines: readonly string[]): Definition[] =>
  definitionsIn(lines.map((line) => line.slice(1).replace(/\($/, "() {")).join("\n"));

function removalOf({ path, from, old = "", blob }: FileChange, patch: string, commit: string): Removal {
  const hunks = languageOf(path)?.data ? "" : patch.slice(patch.indexOf("\n@@"));
  const [removed, added] = [hunks.match(/^-.{0,300}/gm) ?? [], hunks.match(/^\+.{0,300}/gm) ?? []];
  const lost = definedIn(removed);
  const names = lost.length > 0 ? namesOf(lostDefinitions(lost, definedIn(added))) : [];
  return {
    path: from ?? path,
    old,
    blob,
    movedTo: from && path,
    names,
    shortened: added.length < removed.length,
    commit,
  };
}

/** What each of these commits took from the code, read from their patches. Undefined if a partial clone lacks them. */
export async function removalsOf(
  repo: Repo,
  ids: readonly string[],
): Promise<Map<string, Removal[]> | undefined> {
  const log = readLog(repo, ["--no-walk", "--stdin"], `${ids.join("\n")}\n`, OFFLINE);
  const commits = await log.catch(unlessFetching);
  const patches = commits && (await patchesOf(repo, commits));
  if (!commits || !patches) return undefined;
  return new Map(
    commits.map(({ id, files }) => [
      id,
      files
        .filter(({ old }) => old)
        .map((file) => removalOf(file, patches.get(`${file.old ?? ""}..${file.blob ?? ""}`) ?? "", id))
        .filter(takesAnything),
    ]),
  );
}
