import { isHidden, isNote, type Note } from "../notes/note.ts";
import { neighboursAmong } from "../reports/review/neighbourhood.ts";
import type { Change } from "../rules/rule.ts";
import { type Config, CONFIG_FILE } from "../scripture/config/config.ts";
import { globMatcher } from "../scripture/globs.ts";
import { buildScripture, type Scripture, type Tree } from "../scripture/scripture.ts";
import { configFrom } from "../workspace/config.ts";
import { readBlobs } from "../git/git.ts";
import type { Commit } from "../git/history.ts";
import { existsIn, prefetch, textOf } from "../workspace/tree-reader.ts";
import { applyEdits, type Edits, type TreeDiff, treeAt, treeOf } from "../git/tree.ts";
import type { ReviewTreeReader } from "./desks.ts";

/** A run of commits, with no call to git for each. */
export interface Replay {
  /** From a commit's first parent to it. */
  readonly stepTo: (commit: Commit) => TreeDiff;
  /** A step between two of these trees, with only the notes around it. None where that will not do. */
  readonly nearby: (step: TreeDiff) => Change | undefined;
}

/** A tree as a shared listing and the few edits since, so that a long run of commits stays cheap. */
interface Layers {
  readonly base: Tree;
  readonly edits: Edits;
}

const MOST_EDITS = 200;

const editsOf = (files: Commit["files"]): Edits =>
  new Map([
    ...files.flatMap(({ from }) => (from ? [[from, undefined] as const] : [])),
    ...files.map(({ path, blob }) => [path, blob] as const),
  ]);

function layered({ base, edits }: Layers, { files }: Commit): Layers {
  const all = new Map([...edits, ...editsOf(files)]);
  if (all.size <= MOST_EDITS) return { base, edits: all };
  const { paths, blob } = applyEdits(base, all).to;
  const flat = new Map(paths().map((path) => [path, blob(path) ?? ""]));
  return { base: treeOf(() => flat), edits: new Map() };
}

/** `commits` come parents first, and a merge's files are those that differ from its first parent. */
export async function openReplay(treeReader: ReviewTreeReader, commits: readonly Commit[]): Promise<Replay> {
  const { place, noteCache } = treeReader;
  const { repo, prefix } = place;
  const trees = new Map<string | undefined, Layers>();
  const starts: Tree[] = [];
  for (const commit of commits) {
    const [parent] = commit.parents;
    if (!trees.has(parent)) {
      starts.push(await treeAt(repo, parent));
      trees.set(parent, { base: starts.at(-1) as Tree, edits: new Map() });
    }
    trees.set(commit.id, layered(trees.get(parent) as Layers, commit));
  }

  const inVault = (path: string): boolean => path.startsWith(prefix) && !isHidden(path.slice(prefix.length));
  const changed = commits.flatMap(({ files }) => files).filter(({ path }) => inVault(path));
  const held = starts.flatMap(({ paths, blob }) =>
    paths().flatMap((path) => (inVault(path) ? { path, blob: blob(path) } : [])),
  );
  const files = [...held, ...changed].flatMap(({ path, blob }) =>
    blob ? { path: path.slice(prefix.length), blob } : [],
  );
  const settings = new Set(files.flatMap(({ path, blob }) => (path === CONFIG_FILE ? blob : [])));
  const texts = changed.flatMap(({ path, old, blob }) => (isNote(path) ? [old, blob] : []));
  await prefetch(treeReader, [...settings, ...texts]);
  const configs = new Map<string | undefined, Config | undefined>();
  for (const blob of settings)
    configs.set(blob, await configFrom(place, textOf(treeReader, blob)).catch(() => undefined));
  const ignored = [...configs.values()].map((config) => globMatcher(config?.ignore ?? []));
  const notes = await noteCache.notesAt(
    files.filter(({ path }) => isNote(path) && !ignored.every((matches) => matches(path))),
    (blobs) => readBlobs(repo.root, blobs),
  );
  const neighbours = neighboursAmong(new Set(notes), new Set(files.map(({ path }) => path)));

  function nearby({ from, to, touched }: TreeDiff): Change | undefined {
    const config = configs.get(to.blob(prefix + CONFIG_FILE));
    // Whether a glob matches anything takes all the code to tell.
    if (!config || touched.has(prefix + CONFIG_FILE) || config.levels["code-missing"] === "error")
      return undefined;
    const near = neighbours(
      [...touched].filter(inVault),
      [...touched].filter((path) => !to.blob(path) || (inVault(path) && !from.blob(path))),
    );
    const isIgnored = globMatcher(config.ignore);
    const wanted = [...near.notes].filter((path) => isNote(path) && !isIgnored(path));
    const vaultIn = (tree: Tree): Scripture | undefined => {
      const read = wanted.flatMap((path) => {
        const blob = tree.blob(prefix + path);
        return blob ? [noteCache.known({ path, blob })] : [];
      });
      if (read.includes(undefined)) return undefined;
      return buildScripture({
        config,
        prefix,
        files: [...near.files].filter((path) => tree.blob(prefix + path)),
        notes: read as Note[],
        text: (path) => textOf(treeReader, tree.blob(prefix + path)),
        exists: (path) => existsIn(tree, prefix, path),
        // With the rest of the code unlisted a proof may seem stale, which in a replay only warns.
        tree: { ...tree, paths: () => [...touched].filter(tree.blob).sort() },
      });
    };
    const [before, after] = [vaultIn(from), vaultIn(to)];
    return before && after && { before, after, mode: "replay", touched };
  }

  return {
    nearby,
    stepTo({ parents, files: own }) {
      const { base, edits } = trees.get(parents[0]) as Layers;
      return applyEdits(applyEdits(base, edits).to, editsOf(own));
    },
  };
}
