import type { Citation } from "../notes/note.ts";
import { folderOf, nameOf, relativePath } from "../notes/resolve.ts";
import { citedInFull, filesCited } from "../scripture/cited-files.ts";
import { pathsUnder } from "../scripture/globs.ts";
import { count } from "../scripture/phrases.ts";
import { type Falsehood, MOST_VERSIONS, NO_SEARCH, type RemovalIndex, type Suspicion } from "./suspicion.ts";
import { isTestOrExample, languageOf } from "./languages.ts";
import type { Removal } from "./removals.ts";
import type { CodeQuestion } from "./search.ts";
import { lineCount } from "./source.ts";

/** Where a file is today, after any number of moves. */
function homeOf(path: string, removed: RemovalIndex): string | undefined {
  const visited = new Set([path]);
  for (const at of visited) {
    if (removed.tree.blob(at)) return at;
    const next = removed.ofPath(at).find(({ blob, movedTo }) => !blob || movedTo)?.movedTo;
    if (next) visited.add(next);
  }
  return undefined;
}

/** Where a file or a folder went. A folder has moved if most of it went to one place, and none to another. */
function destinationOf(gone: string, removed: RemovalIndex): string | undefined {
  const files = pathsUnder(removed.gonePaths, gone);
  const places = files.flatMap((file) => {
    const [home, inside] = [homeOf(file, removed), file.slice(gone.length)];
    return home?.endsWith(inside) ? home.slice(0, home.length - inside.length) : [];
  });
  return new Set(places).size === 1 && places.length * 2 >= files.length ? places[0] : undefined;
}

/** The new path, written as the old one was: from the same folder, or as a bare name. */
function rewritten(written: string, gone: string, now: string, from: string): string {
  const [path, slash] = written.endsWith("/") ? [written.slice(0, -1), "/"] : [written, ""];
  if (path.startsWith("../")) return relativePath(now, from) + slash;
  if (!path.includes("/") && gone !== path) return nameOf(now) + slash;
  const start = gone.endsWith(path) ? gone.slice(0, -path.length) : "";
  return (now.startsWith(start) ? now.slice(start.length) : now) + slash;
}

/** Whether a folder above the path has become a submodule or a symbolic link, whose files git does not list. */
const isBehindLink = (path: string, removed: RemovalIndex): boolean =>
  path.includes("/") &&
  [folderOf(path).slice(0, -1)].some((up) => removed.tree.blob(up) ?? isBehindLink(up, removed));

/** A path that is given by its end alone could mean anyone's file, unless that was a source file of the product. */
function isMeant(written: string, gone: string): boolean {
  if (isTestOrExample(gone) && !isTestOrExample(written)) return false;
  const language = languageOf(gone);
  return /\/./.test(written) || (!!language && !language.data && !written.endsWith("/"));
}

/**
 * A note may mean a path that the product reads, writes or serves when it runs, and not the one that is gone.
 * That is likely for data, and for a folder written as `wal/` or `/api/v1/`, if the code still names it.
 */
function usesWhenRunning(
  written: string,
  gone: string,
  hasMoved: boolean,
  removed: RemovalIndex,
): CodeQuestion[] {
  const files = pathsUnder(removed.gonePaths, gone);
  if (!hasMoved && files.every((file) => languageOf(file)?.data ?? !languageOf(file)))
    return [{ verb: "mentions", name: nameOf(gone), inTests: false }];
  const isFolder = !files.includes(gone);
  return isFolder && /^\/|^[^/]+\/$/.test(written) ? [{ verb: "quotes", name: gone, inTests: false }] : [];
}

/** A link that leads nowhere is for `link-broken`, and a ledger's `code` for `code-missing`. */
export function suspectPath(citation: Citation, from: string, removed: RemovalIndex): Suspicion | undefined {
  const { path, text, form } = citation;
  const { tree, gonePaths } = removed;
  if (!path || gonePaths.length === 0 || form === "link" || form === "property") return undefined;
  const inFull = citedInFull(citation, from, gonePaths);
  const named = inFull ? [inFull] : filesCited(citation, from, gonePaths).filter((one) => isMeant(path, one));
  const [gone] = named;
  if (!gone || citedInFull(citation, from, tree.paths()) || isBehindLink(gone, removed)) return undefined;
  // A path that was given in full must still be right in full.
  if (!(inFull && /\/./.test(path)) && filesCited(citation, from, tree.paths()).length > 0) return undefined;
  const now = named.length === 1 ? destinationOf(gone, removed) : undefined;
  const verdict: Falsehood = {
    kind: "broken",
    reason: "is gone from the repository",
    removal: removed.ofPath(pathsUnder(gonePaths, gone)[0] ?? "")[0] as Removal,
    ...(now && {
      instead: { text: text.replace(path, () => rewritten(path, gone, now, from)), certain: true },
    }),
  };
  const questions = usesWhenRunning(path, gone, now !== undefined, removed);
  return {
    questions,
    remains: (answerTo) => !questions.some(answerTo),
    files: () => [],
    decide: () => verdict,
  };
}

/** The one file that a citation names, if it is there today and has lost anything. */
export function changedFileOf(citation: Citation, from: string, removed: RemovalIndex): string | undefined {
  if (!citation.path || filesCited(citation, from, removed.changedPaths()).length === 0) return undefined;
  const files = filesCited(citation, from, removed.tree.paths());
  return files.length === 1 ? files[0] : undefined;
}

export function suspectLine(citation: Citation, from: string, removed: RemovalIndex): Suspicion[] {
  const { codeLine } = citation;
  const path = codeLine && changedFileOf(citation, from, removed);
  const cuts = path
    ? removed
        .ofPath(path)
        .filter(({ shortened }) => shortened)
        .slice(0, MOST_VERSIONS)
    : [];
  if (!path || cuts.length === 0) return [];
  const blob = removed.tree.blob(path);
  const decide: Suspicion["decide"] = (find) => {
    const now = find(path, blob);
    if (!now || lineCount(now) >= codeLine) return undefined;
    const removal = cuts.find(({ old }) =>
      [find(path, old)].some((then) => then && lineCount(then) >= codeLine),
    );
    const reason = `is past the end of the file, which has ${count(lineCount(now), "line")}`;
    return removal && { kind: "outdated", reason, removal };
  };
  return [
    { ...NO_SEARCH, files: () => [{ path, blob }, ...cuts.map(({ old }) => ({ path, blob: old }))], decide },
  ];
}
