import type { Commit } from "../git/history.ts";
import { applyEdits, type Edits, type TreeDiff, treeAt, treeOf } from "../git/tree.ts";
import { groupBy } from "../notes/group.ts";
import { isHidden, isNote } from "../notes/note.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import type { BlobAt } from "../workspace/note-cache.ts";
import { prefetch, readNotes } from "../workspace/tree-reader.ts";
import type { ReviewTreeReader } from "./all-work.ts";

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

/** A closure that was made beside a tree would keep it alive, and so every earlier commit's tree and scripture. */
const fixed =
  <T>(value: T) =>
  (): T =>
    value;

/** A tree that refers to no other. */
function flattened(tree: CodeTree): CodeTree {
  return treeOf(fixed(new Map(tree.paths().map((path) => [path, tree.blob(path) ?? ""]))));
}

function layered(parent: Layers, own: Edits): Layers {
  const next = applyEdits(parent.tree, own).to;
  if (next === parent.tree) return parent;
  let { base, edits } = parent;
  edits = new Map([...edits, ...own]);
  if (edits.size > MOST_EDITS) [base, edits] = [flattened(next), new Map()];
  return { base, edits, tree: { ...applyEdits(base, edits).to, paths: fixed(next.paths()) } };
}

/** So many commits' notes are fetched at once. */
const PAGE = 500;

/** The commits, with the notes that they edit fetched a page ahead. Versions that have been passed are freed. */
async function* withNotesFetched(
  treeReader: ReviewTreeReader,
  commits: readonly Commit[],
): AsyncIterable<Commit> {
  const { place, texts, noteCache } = treeReader;
  const { prefix } = place;
  for (let done = 0; done < commits.length;) {
    const page = commits.slice(done, (done += PAGE));
    const edits = page
      .flatMap(({ files }) => files)
      .filter(({ path }) => path.startsWith(prefix) && isNote(path) && !isHidden(path.slice(prefix.length)));
    const versions = (side: "old" | "blob") =>
      edits.flatMap(({ path, [side]: blob }) => (blob ? { path, blob } : []));
    const inVault = ({ path, blob }: BlobAt): BlobAt => ({ path: path.slice(prefix.length), blob });
    await prefetch(treeReader, [...versions("old"), ...versions("blob")]);
    await readNotes(treeReader, versions("blob").map(inVault));
    yield* page;
    for (const version of done < commits.length ? versions("old") : []) {
      texts.delete(version.blob);
      noteCache.forget(inVault(version));
    }
  }
}

/**
 * Each commit with the diff from its first parent, with no call to git for each. `commits` come parents first. A
 * diff starts from the very tree in which the last one ended, so all that was derived from that tree serves again.
 */
export async function* replay(
  treeReader: ReviewTreeReader,
  commits: readonly Commit[],
): AsyncIterable<[Commit, TreeDiff]> {
  const { repo } = treeReader.place;
  const children = groupBy(commits, ({ parents }) => parents[0]);
  const awaited = new Map<string | undefined, Layers>();
  for await (const commit of withNotesFetched(treeReader, commits)) {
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
