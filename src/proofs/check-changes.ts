// Which files are a criterion's checks, how they differ between two trees, and the trees that mix checks and code.
import { posix } from "node:path";
import { fields } from "../git/git.ts";
import { type CheckKind, checkKinds, namedBy } from "../scripture/checks.ts";
import { checkFiles, isCode } from "../scripture/proof.ts";
import { valueOf } from "../scripture/properties.ts";
import type { TypedScripture, TypedNote } from "../scripture/scripture.ts";
import { blend, startedBy } from "./mixed-files.ts";
import { openRunners } from "./open-runners.ts";
import { type Difference, type Entry, type Snapshots, SUBMODULE, SYMLINK } from "./snapshots.ts";

/** How one criterion divides the files. */
export interface Checks {
  readonly kindOf: (path: string) => CheckKind | undefined;
  /** Its `run`, and the scripts and recipes that this starts. */
  readonly commands: string;
  /** The test runners among those commands whose output is sure to be seen. */
  readonly runners: readonly string[];
  readonly isNamed: (path: string) => boolean;
  /** Its commands name a path in the vault, so the vault's plain notes may be the work. */
  readonly readsVault: boolean;
  /** Whether a file is, at least in part, the code that is judged. */
  readonly isSource: (path: string) => boolean;
  /** The files that are wholly checks, and the build files that hold what it runs. */
  readonly files: readonly string[];
}

const isWholeCheck = (kind: CheckKind | undefined): boolean => kind === "test" || kind === "settings";

/** `readFile` gives the working copy of a file, by its path from the root. */
export function findChecks(
  scripture: TypedScripture,
  criterion: TypedNote,
  readFile: (path: string) => string,
): Checks {
  const run = valueOf(criterion, "run") ?? "";
  const paths = checkFiles(scripture, criterion);
  const plainKind = checkKinds(scripture, criterion);
  const builds = paths
    .filter((path) => plainKind(path) === "build")
    .map((path) => [path, readFile(path)] as const);
  const started = (commands: string) =>
    builds.map(([path, text]) => ({ path, lines: startedBy(path, text, commands) }));
  const withStarted = (commands: string): string => {
    const isNamed = namedBy(commands);
    const scripts = paths.filter((path) => /\.(ba)?sh$/.test(path) && isNamed(path)).map(readFile);
    return [run, ...scripts, ...started(commands).flatMap(({ lines }) => lines)].join("\n");
  };
  // Twice, since a shell script, a Makefile and an npm script may each start another.
  const commands = withStarted(withStarted(run));
  const anyKind = checkKinds(scripture, criterion, commands);
  const kindOf = (path: string): CheckKind | undefined => {
    const kind = anyKind(path);
    return kind && isCode(scripture, path) ? kind : undefined;
  };
  const readsVault = commands.includes(scripture.prefix);
  return {
    kindOf,
    commands,
    runners: openRunners(commands),
    isNamed: namedBy(commands),
    readsVault,
    isSource: (path) =>
      isCode(scripture, path) &&
      (readsVault || !path.startsWith(scripture.prefix)) &&
      !isWholeCheck(kindOf(path)),
    files: [
      ...(commands === run ? paths : (scripture.tree?.paths() ?? [])).filter((path) =>
        isWholeCheck(kindOf(path)),
      ),
      ...started(commands).flatMap(({ path, lines }) => (lines.length > 0 ? path : [])),
    ],
  };
}

/** A check that differs between two trees. */
export interface CheckChange extends Difference {
  /** What the file must hold for the code's side to have the other side's checks. Missing if it must go. */
  readonly wanted?: Entry;
}

const stemOf = (path: string): string => posix.basename(path).replace(/\.\w+$/, "");

/**
 * The checks among the differences from an earlier tree to today's. With `checksFrom` "today" they are to be put on
 * the earlier code, as for the control; with "earlier", on today's code.
 */
export async function changedChecks(
  snapshots: Snapshots,
  { kindOf, commands, isSource }: Checks,
  differences: readonly Difference[],
  checksFrom: "today" | "earlier",
): Promise<CheckChange[]> {
  const sides = ({ from, to }: Difference) =>
    checksFrom === "today" ? { code: from, checks: to } : { code: to, checks: from };
  const changes: CheckChange[] = differences
    .filter(({ path }) => isWholeCheck(kindOf(path)))
    .map((one) => ({ ...one, wanted: sides(one).checks }));
  const mixed = differences.filter(({ path, from, to }) => {
    const kind = kindOf(path);
    return kind === "build" ? to && to.mode !== SUBMODULE : kind === "inline" && from && to;
  });
  const sources = new Set(
    differences.flatMap(({ path, from, to }) => (!(from && to) && isSource(path) ? stemOf(path) : [])),
  );
  const how = {
    commands,
    isSourceWord: (word: string): boolean => /\.\w+$/.test(word) && sources.has(stemOf(word)),
    keepNew: checksFrom === "earlier",
  };
  const texts = await snapshots.texts(mixed.flatMap((one) => [sides(one).code, sides(one).checks]));
  for (const [at, one] of mixed.entries()) {
    const [code = "", checks = ""] = texts.slice(2 * at, 2 * at + 2);
    const text = blend(one.path, code, checks, how);
    if (text === code) continue;
    // A build file that the start lacks is taken whole: its checks would not run without the rest of it.
    const own = sides(one).code;
    changes.push({ ...one, wanted: own ? await snapshots.store(text, own.mode) : sides(one).checks });
  }
  return changes;
}

export const withChecks = (
  snapshots: Snapshots,
  tree: string,
  changes: readonly CheckChange[],
): Promise<string> => snapshots.edit(tree, new Map(changes.map(({ path, wanted }) => [path, wanted])));

/** A link at the old path of each source file that has moved, so that a test which was written for that path finds it. */
export async function linksToMoved(
  snapshots: Snapshots,
  { isSource }: Checks,
  [from, to]: readonly [string, string],
): Promise<CheckChange[]> {
  const listing = await snapshots.git(["diff-tree", "-r", "-z", "--name-status", "-M", from, to]);
  const added = [...listing.matchAll(/(?<=^|\0)A\0([^\0]+)/g)].map(([, path = ""]) => path).filter(isSource);
  const links: CheckChange[] = [];
  for (const [, renamed, target, deleted] of listing.matchAll(
    /(?<=^|\0)(?:R\d+\0([^\0]+)\0([^\0]+)|D\0([^\0]+))/g,
  )) {
    const path = renamed ?? deleted ?? "";
    // Git sees no rename in a file that was also rewritten.
    const now = target ?? added.find((one) => stemOf(one) === stemOf(path));
    if (now && isSource(path))
      links.push({ path, wanted: await snapshots.store(posix.relative(posix.dirname(path), now), SYMLINK) });
  }
  return links;
}

const MOST_LISTED = 12;

/** "test/lock.test.js +3 -1" for each check that differs between two trees, those that lost lines first. */
export async function describeChanges(
  snapshots: Snapshots,
  changes: readonly CheckChange[],
  [from, to]: readonly [string, string],
): Promise<string[]> {
  if (changes.length === 0) return [];
  const counts = new Map(
    fields(await snapshots.git(["diff-tree", "-r", "-z", "--numstat", "--no-renames", from, to])).map(
      (line) => {
        const [added, removed, ...path] = line.split("\t");
        return [path.join("\t"), { added: Number(added) || 0, removed: Number(removed) || 0 }];
      },
    ),
  );
  const lines = changes
    .map((change) => ({ ...change, added: 0, removed: 0, ...counts.get(change.path) }))
    .sort((a, b) => b.removed - a.removed)
    .map(
      ({ path, from: old, to: now, added, removed }) =>
        `${path} (${!old ? "new" : !now ? "deleted" : `+${added} -${removed}`})`,
    );
  return lines.length > MOST_LISTED
    ? [...lines.slice(0, MOST_LISTED), `${lines.length - MOST_LISTED} more`]
    : lines;
}
