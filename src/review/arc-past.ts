import { idOf, isMarkdown } from "../notes/note.ts";
import { once } from "../notes/remember.ts";
import type { ArcPast } from "../reports/review/closing.ts";
import { earlier, pathAfter } from "../rules/judging/identity.ts";
import type { Change } from "../rules/rule.ts";
import { DEFAULT_CONFIG } from "../scripture/config/config.ts";
import { statusOf } from "../scripture/properties.ts";
import { referencesOf, referrers } from "../scripture/relations.ts";
import { fold } from "../scripture/schema.ts";
import { type Scripture, typedNote, type TypedNote } from "../scripture/scripture.ts";
import { type Commit, type FileChange, readLog } from "../git/history.ts";
import { diffBetween } from "../git/tree.ts";
import { changeOf, readNotes, type TreeReader } from "../workspace/tree-reader.ts";

/** What an arc asked for between its start and a change that closes it. `parents` are the commits before that. */
export type ReadArcPast = (change: Change, arc: TypedNote, parents: readonly string[]) => Promise<ArcPast>;

interface Version {
  readonly path: string;
  readonly blob: string;
  /** The place in history of the commit that wrote it. */
  readonly at: number;
}

/** Each file's versions, oldest first, by the path that it had last. */
function lineages(steps: readonly (readonly FileChange[])[]): Map<string, Version[]> {
  const files = new Map<string, Version[]>();
  steps.forEach((step, at) => {
    for (const { path, from = path, blob = "" } of step) {
      const versions = files.get(from) ?? files.get(path) ?? [];
      files.delete(from);
      files.set(path, [...versions, { path, blob, at }]);
    }
  });
  return files;
}

/** Where arcs, criteria, audits and findings are kept, as git pathspecs. */
function foldersOf(scripture: Scripture): string[] {
  const folders = ["arc", "criterion", "audit", "finding"].flatMap((type) => [
    scripture.config.schema[type]?.folder ?? "",
    ...scripture.ofType(type).map(({ path }) => path.replace(/\/?[^/]*$/, "")),
  ]);
  return [...new Set(folders)].map((folder) => scripture.prefix + folder || ".");
}

/** A commit's files, with the renames that git misses since much of the note changed too. The gate finds those. */
async function withRenames(
  treeReader: TreeReader,
  { id, parents: [parent], files }: Commit,
): Promise<readonly FileChange[]> {
  const { repo, prefix } = treeReader.place;
  const deleted = files.filter(({ path, blob }) => !blob && isMarkdown(path));
  if (!parent || deleted.length === 0 || files.every(({ old }) => old)) return files;
  const change = await changeOf(treeReader, await diffBetween(repo, parent, id), "replay", DEFAULT_CONFIG);
  const sources = new Map(
    deleted.map(({ path }) => [prefix + pathAfter(change, path.slice(prefix.length)), path]),
  );
  const paired = files.map((file) =>
    file.blob && !file.old ? { ...file, from: sources.get(file.path) } : file,
  );
  return paired.filter(({ path, blob }) => blob ?? !paired.some(({ from }) => from === path));
}

export function arcPasts(
  treeReader: TreeReader,
  tips: readonly string[],
  reach: (tips: readonly string[]) => Set<string>,
  present: Scripture,
): ReadArcPast {
  const { repo, prefix } = treeReader.place;
  const history = once(async (): Promise<Commit[]> => {
    const order = ["--full-history", "--date-order", "--reverse"];
    const commits: Commit[] = [];
    for (const commit of await readLog(repo, [...order, ...tips, "--", ...foldersOf(present)]))
      commits.push({ ...commit, files: await withRenames(treeReader, commit) });
    return commits;
  });

  return async (change, arc, parents) => {
    const { before, after } = change;
    const read = async (versions: readonly Version[]): Promise<(TypedNote | undefined)[]> => {
      const files = versions.map(({ path, blob }) => ({ path: path.slice(prefix.length), blob }));
      const notes = await readNotes(treeReader, files);
      return notes.map((note) => typedNote(after.config, note));
    };
    const ancestors = reach(parents);
    const files = lineages((await history()).filter(({ id }) => ancestors.has(id)).map((it) => it.files));
    const old = earlier(change, arc) ?? arc;
    const own = (files.get(prefix + old.path) ?? []).filter(({ blob }) => blob);
    const arcs = await read(own);
    const started = arcs.findIndex((version) => version && statusOf(version) !== "planned");
    const start = own[started]?.at ?? Infinity;
    const ids = new Set([old, arc, ...own].map(({ path }) => fold(idOf(path))));

    // A criterion as it was at the start, or when it was added later. What has not changed since needs no reading.
    const firsts = [...files].flatMap(([path, versions]) => {
      const atStart = versions.findLast(({ at }) => at <= start);
      const first = atStart?.blob ? atStart : versions.find(({ at, blob }) => at > start && blob);
      return first && isMarkdown(path) && first.blob !== after.tree?.blob(path) ? { last: path, first } : [];
    });
    const moved = new Map(
      after.ofType("criterion").map((note) => [earlier(change, note)?.path ?? note.path, note.path]),
    );
    const members = referrers(after, arc, "criterion", "arc").map(({ path }) => path);
    const criteria = (await read(firsts.map(({ first }) => first))).flatMap((note, at) => {
      const last = firsts[at]?.last.slice(prefix.length) ?? "";
      const path = moved.get(last) ?? last;
      if (note?.type !== "criterion") return [];
      const belonged = referencesOf(before ?? after, note, "arc").some(({ name }) =>
        ids.has(fold(idOf(name))),
      );
      return belonged || members.includes(path) ? [[path, note] as const] : [];
    });
    const predatesStart = ({ path }: TypedNote): boolean => {
      const last = files.get(prefix + path)?.at(-1);
      return (
        last !== undefined &&
        last.at <= (own[started]?.at ?? -1) &&
        last.blob === after.tree?.blob(prefix + path)
      );
    };
    return {
      arcs: arcs.slice(started).flatMap((version) => version ?? []),
      criteria: new Map(criteria),
      predatesStart,
    };
  };
}
