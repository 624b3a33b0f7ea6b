// What git's history says of an arc: where it started, and which of the commits since then are its own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readFiles } from "../git/filters.ts";
import { git, gitValue } from "../git/git.ts";
import { type Commit, pathsOf, readLog } from "../git/history.ts";
import type { Repo } from "../git/repo.ts";
import type { Note } from "../notes/note.ts";
import type { Config } from "../scripture/config/config.ts";
import { statusOf, valueOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { hasStarted } from "../scripture/roadmap.ts";
import { type TypedScripture, typedNote, type TypedNote } from "../scripture/scripture.ts";
import { crewPlaceOf } from "../workspace/crew-place.ts";
import { findMainBranch } from "../workspace/lines/main-branch.ts";
import type { GitPlace } from "../workspace/place.ts";

export interface Start {
  /** The commit just before the arc became active. Missing if the arc is as old as the repository. */
  readonly commit?: string;
  /** The commit that made it active, if there is one yet. */
  readonly activation?: string;
  /** HEAD holds the arc as done. */
  readonly isClosed?: boolean;
  /** A shallow clone lacks the start. */
  readonly isCutOff?: boolean;
}

/** The commits that wrote a file, the newest first and through its renames, each with the blob that it wrote. */
async function versionsOf(
  repo: Repo,
  tip: string,
  path: string,
): Promise<{ commit: Commit; blob?: string }[]> {
  const commits = await readLog(repo, ["--topo-order", tip, "--", path]);
  const versions = commits.flatMap((commit) => commit.files.map(({ blob, old }) => ({ commit, blob, old })));
  const added = versions.findIndex(({ old }) => !old);
  const { id, parents: [parent] = [] } = versions[added]?.commit ?? {};
  if (!id || !parent) return versions;
  const [whole] = await readLog(repo, ["-1", id, "--"]);
  const from = whole?.files.find((file) => file.path === path)?.from;
  return [...versions.slice(0, added + 1), ...(from ? await versionsOf(repo, parent, from) : [])];
}

/** `path` is the arc's in HEAD, from the repository's root. An arc that has yet to be committed as active starts at HEAD. */
export async function findStart(
  repo: Repo,
  head: string | undefined,
  path: string,
  { config }: TypedScripture,
  read: (path: string, text: string) => Note,
): Promise<Start> {
  const versions = head ? await versionsOf(repo, head, path) : [];
  const texts = await readFiles(
    repo,
    versions.flatMap(({ blob }) => (blob ? { path, blob } : [])),
  );
  const arcs = versions.map(({ blob = "" }) =>
    typedNote(config, read(path, texts.get(blob)?.toString() ?? "")),
  );
  // A version whose frontmatter was broken for a while did not stop the arc.
  const planned = arcs.findIndex((arc) => arc && !hasStarted(arc));
  const first = arcs.slice(0, planned < 0 ? undefined : planned).findLastIndex(Boolean);
  const activation = versions[first]?.commit;
  if (!activation) return { commit: head };
  const [commit] = activation.parents;
  return {
    commit,
    activation: activation.id,
    isClosed: arcs[0] && statusOf(arcs[0]) === "done",
    isCutOff: !commit && existsSync(join(repo.commonDir, "shallow")),
  };
}

/** The commits since the start that added a criterion or recorded a run of it, the newest first. */
export async function recordedRuns(repo: Repo, start: Start, path: string): Promise<string[]> {
  if (!start.activation) return [];
  const log = ["log", "--format=%H", "--no-follow", "-s", "-10", "-G^(type|proof|proof-checks|status):"];
  const range = start.commit ? `${start.commit}..HEAD` : "HEAD";
  return (await git(repo.root, ["--literal-pathspecs", ...log, range, "--", path])).match(/^\w+$/gm) ?? [];
}

/** The latest few commits of the arc's time that wrote a test, the newest first. */
export async function editsOf(
  repo: Repo,
  { activation }: Start,
  isTest: (path: string) => boolean,
): Promise<string[]> {
  const commits = activation ? await readLog(repo, ["-50", `${activation}..HEAD`, "--"]) : [];
  return commits.flatMap((commit) => (pathsOf(commit).some(isTest) ? commit.id : [])).slice(0, 5);
}

/** A test of whether a commit came from the main branch, and was not made on this one. */
async function cameFromMain(
  place: GitPlace,
  config: Config,
  since: string,
): Promise<(commit: Commit) => boolean> {
  const { root } = place.repo;
  const branch = await gitValue(root, ["symbolic-ref", "-q", "HEAD"]);
  const main = await findMainBranch(await crewPlaceOf(place), config);
  // In git-flow, others' work arrives through `develop`, whichever branch is the main one.
  const mains = [...(main ? [main.name] : []), "develop"]
    .flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`])
    .concat(main?.ref ?? [], "--remotes=*/HEAD")
    .filter((ref) => ref !== branch);
  const unlanded = await git(root, ["rev-list", "--ignore-missing", "HEAD", "--not", since, ...mains, "--"]);
  const reflog = branch ? await git(root, ["log", "-g", "--format=%gs", branch, "--"]) : "";
  // A rebase gives a commit a new id, but keeps its subject.
  const madeHere = new Set(reflog.split("\n").flatMap((line) => /^commit[^:]*: (.*)/.exec(line)?.[1] ?? []));
  return ({ id, subject }) => !unlanded.includes(id) && !madeHere.has(subject);
}

interface OthersWork {
  /** The blob that the commit wrote. Missing if it deleted the file. */
  readonly blob?: string;
  /** The commit itself writes to another arc's notes. */
  readonly isCertain: boolean;
}

/**
 * The last version that others gave each file since a commit. A commit belongs to the arc whose notes it changes. One
 * that changes no such note is others' work if it changes code, and either the next commit with notes proves another
 * arc's criterion, or it came from the main branch and that next commit is not this arc's.
 */
export async function othersWork(
  place: GitPlace,
  scripture: TypedScripture,
  arc: TypedNote | undefined,
  since: string,
  isSource: (path: string) => boolean,
): Promise<Map<string, OthersWork>> {
  const commits = await readLog(place.repo, ["--topo-order", "--reverse", `${since}..HEAD`, "--"]);
  const work = new Map<string, OthersWork>();
  if (commits.length === 0) return work;
  const landed = commits.map(await cameFromMain(place, scripture.config, since));
  const owners = commits.map(({ files }): "this" | "other" | undefined => {
    const notes = files.flatMap(({ path }) =>
      path.startsWith(scripture.prefix) ? (scripture.typedAt(path.slice(scripture.prefix.length)) ?? []) : [],
    );
    const isOurs = (note: TypedNote): boolean =>
      note === arc || related(scripture, note, "arc").some((one) => one === arc);
    const isProgress = (note: TypedNote): boolean =>
      note.type === "criterion"
        ? !!valueOf(note, "verified")
        : note.type === "chunk" && statusOf(note) === "done";
    // Planning another arc is not working on it, unless the whole arc arrives in one commit.
    const isWorkedOn = (note: TypedNote): boolean =>
      files.some(({ path, old }) => old && path === scripture.prefix + note.path) ||
      related(scripture, note, "arc").some((one) => statusOf(one) === "done");
    if (notes.some(isOurs)) return "this";
    return notes.some((note) => isProgress(note) && isWorkedOn(note)) ? "other" : undefined;
  });

  commits.forEach((commit, at) => {
    const next = owners.find((owner, later) => owner && later >= at && (!landed[at] || landed[later]));
    const isCertain = owners[at] === "other";
    if (!isCertain && !(pathsOf(commit).some(isSource) && (next ? next === "other" : landed[at]))) return;
    for (const { path, from, blob } of commit.files) {
      if (from) work.set(from, { isCertain });
      work.set(path, { blob, isCertain });
    }
  });
  return work;
}
