import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { git, readBlobs } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { RAW } from "../git/tree.ts";
import { once } from "../notes/remember.ts";
import { DAY } from "../scripture/dates.ts";
import { makeFolder, namesIn } from "../system/disk.ts";

/** A file in a tree. */
export interface Entry {
  readonly mode: string;
  readonly blob: string;
}

/** A path in which two trees differ. An entry is missing on the side that lacks the file. */
export interface Difference {
  readonly path: string;
  readonly from?: Entry;
  readonly to?: Entry;
}

export const SUBMODULE = "160000";
export const SYMLINK = "120000";
const KEPT_FOR = 30 * DAY;

/** Settings of the user's repository that would make git write there, or start other programs. */
const NO_SIDE_EFFECTS = [
  "core.splitIndex=false",
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.safecrlf=false",
  "index.sparse=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** Trees that no commit holds, such as today's checks on the code at the start. They are named by git's ids. */
export interface Snapshots {
  /** The folder of their objects. Only `commit` adds to the repository's own. */
  readonly objects: string;
  /** Runs git with the repository's settings and filters, and with these objects. */
  readonly git: (args: readonly string[], env?: Record<string, string>, input?: string) => Promise<string>;
  /** The tree that holds nothing. */
  readonly empty: () => Promise<string>;
  readonly diff: (from: string, to: string) => Promise<Difference[]>;
  /** A tree with some files replaced or, for undefined, deleted, and others taken from the working tree. */
  readonly edit: (
    base: string,
    edits: ReadonlyMap<string, Entry | undefined>,
    working?: readonly string[],
  ) => Promise<string>;
  /** The files' texts, in order. A missing file has an empty one. */
  readonly texts: (entries: readonly (Entry | undefined)[]) => Promise<string[]>;
  readonly store: (text: string, mode: string) => Promise<Entry>;
  /** Gives the repository a commit of a tree, on no branch, so that git can show it as it would a stash. */
  readonly commit: (tree: string, parent: string | undefined, subject: string) => Promise<string>;
}

function dropOldObjects(objects: string): void {
  for (const folder of namesIn(objects)) {
    for (const file of namesIn(join(objects, folder)).map((name) => join(objects, folder, name))) {
      const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - written > KEPT_FOR) rmSync(file, { force: true, recursive: true });
    }
  }
}

export function openSnapshots(repo: Repo, folder: string): Snapshots {
  const objects = join(folder, "objects");
  makeFolder(objects);
  dropOldObjects(objects);
  const stores = {
    GIT_OBJECT_DIRECTORY: objects,
    // Quoted, since a colon would part two paths.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repo.commonDir, "objects")),
  };
  const run: Snapshots["git"] = (args, env, input) =>
    git(env?.GIT_WORK_TREE ?? repo.root, [...NO_SIDE_EFFECTS, ...args], {
      env: { ...stores, ...env },
      input,
    });
  const empty = once(async () => (await run(["mktree"], {}, "")).trim());
  const entry = (mode = "", blob = ""): Entry | undefined => (Number(mode) ? { mode, blob } : undefined);
  return {
    objects,
    git: run,
    empty,
    async diff(from, to) {
      const raw = await run(["diff-tree", "-r", ...RAW, from, to]);
      return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g)].map(
        ([, oldMode, mode, oldBlob, blob, path = ""]) => ({
          path,
          from: entry(oldMode, oldBlob),
          to: entry(mode, blob),
        }),
      );
    },
    async edit(base, edits, working = []) {
      if (edits.size + working.length === 0) return base;
      const env = { GIT_INDEX_FILE: join(folder, `index-${process.pid}`) };
      const none = "0".repeat(base.length);
      const lines = [...edits].map(([path, one]) => `${one?.mode ?? 0} ${one?.blob ?? none}\t${path}\0`);
      try {
        await run(["read-tree", base], env);
        if (lines.length > 0)
          await run(["update-index", "-z", "--replace", "--index-info"], env, lines.join(""));
        if (working.length > 0)
          await run(
            ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
            env,
            `${working.join("\0")}\0`,
          );
        return (await run(["write-tree"], env)).trim();
      } finally {
        rmSync(env.GIT_INDEX_FILE, { force: true });
      }
    },
    async texts(entries) {
      const blobs = await readBlobs(
        repo.root,
        entries.flatMap((one) => one?.blob ?? []),
        { env: stores },
      );
      return entries.map((one) => blobs.get(one?.blob ?? "")?.toString() ?? "");
    },
    store: async (text, mode) => ({
      mode,
      blob: (await run(["hash-object", "-w", "--stdin"], {}, text)).trim(),
    }),
    async commit(tree, parent, subject) {
      const author = ["-c", "user.name=nw-kb", "-c", "user.email=nw-kb"];
      const made = [...author, "commit-tree", "--no-gpg-sign", tree, ...(parent ? ["-p", parent] : [])];
      const commit = (await run(made, {}, subject)).trim();
      const pack = join(repo.commonDir, "objects", "pack", "pack");
      await run(
        ["pack-objects", "-q", "--revs", "--local", pack],
        {},
        `${commit}\n${parent ? `^${parent}\n` : ""}`,
      );
      return commit;
    },
  };
}
