import type { Commit } from "../git/history.ts";
import { applyEdits, type Edits, type TreeDiff, treeAt, treeOf } from "../git/tree.ts";
import { groupBy } from "../notes/group.ts";
import { isHidden, isNote } from "../notes/note.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import { prefetch, type TreeReader, readNotes } from "../workspace/tree-reader.ts";

/** A commit's tree. It is a shared listing and the few edits since, so that a long run of commits stays cheap. */
interface Layers {
  readonly tree: CodeTree;
  readonly base: CodeTree;
  readonly edits: Edits;
}

const MOST_EDITS = 200;

const editsOf = (files: Commit["files"]): Edits =>
  new Map([
    ...files.flatMap(({ from }) => (from ? [[from, undefined] as const] : [])),
    ...files.map(({ path, blob }) => [path, blob] as const),
  ]);

function layered(parent: Layers, own: Edits): Layers {
  const next = applyEdits(parent.tree, own).to;
  if (next === parent.tree) return parent;
  const paths = next.paths();
  let { base, edits } = parent;
  edits = new Map([...edits, ...own]);
  if (edits.size > MOST_EDITS) {
    const flat = new Map(paths.map((path) => [path, next.blob(path) ?? ""]));
    [base, edits] = [treeOf(() => flat), new Map()];
  }
  return { base, edits, tree: { ...applyEdits(base, edits).to, paths: () => paths } };
}

/**
 * Each commit with the diff from its first parent, with no call to git for each. `commits` come parents first. A
 * diff starts from the very tree in which the last one ended, so all that was derived from that tree serves again.
 */
export async function* replay(
  treeReader: TreeReader,
  commits: readonly Commit[],
): AsyncIterable<[Commit, TreeDiff]> {
  const { repo, prefix } = treeReader.place;
  const notes = commits
    .flatMap(({ files }) => files)
    .flatMap((file) =>
      file.path.startsWith(prefix) ? { ...file, path: file.path.slice(prefix.length) } : [],
    )
    .filter(({ path }) => isNote(path) && !isHidden(path));
  await prefetch(
    treeReader,
    notes.flatMap(({ path, old, blob }) =>
      [old, blob].flatMap((id) => (id ? { path: prefix + path, blob: id } : [])),
    ),
  );
  await readNotes(
    treeReader,
    notes.flatMap(({ path, blob }) => (blob ? { path, blob } : [])),
  );

  const children = groupBy(commits, ({ parents }) => parents[0]);
  const awaited = new Map<string | undefined, Layers>();
  for (const commit of commits) {
    const [parent] = commit.parents;
    const tree = awaited.get(parent)?.tree ?? (await treeAt(repo, parent));
    const from = awaited.get(parent) ?? { tree, base: tree, edits: new Map() };
    const edits = editsOf(commit.files);
    const to = layered(from, edits);
    if (children.get(parent)?.at(-1) === commit) awaited.delete(parent);
    else awaited.set(parent, from);
    if (children.has(commit.id)) awaited.set(commit.id, to);
    yield [commit, { ...applyEdits(tree, edits), to: to.tree }];
  }
}
