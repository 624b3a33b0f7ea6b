import { createHash } from "node:crypto";
import { join } from "node:path";
import { isMarkdown } from "../notes/note.ts";
import { readCache, writeCache } from "../workspace/cache.ts";
import { existsOnDisk } from "../workspace/vault-files.ts";
import type { Problem } from "../rules/rule.ts";
import { bytesOf } from "./saved.ts";
import { statOf } from "./stamp.ts";
import type { IndexedWorkspace } from "./workspace.ts";

export interface WorkingVerdict {
  readonly notes: number;
  readonly problems: readonly Problem[];
}

interface Kept extends WorkingVerdict {
  readonly key: string;
  /** The paths that the rules asked the disk about, which git may ignore, with its answers. */
  readonly asked: readonly (readonly [path: string, exists: boolean | null])[];
}

/** A hash of all that the rules read: notes, files, settings, HEAD, uncommitted code and what `verify` last saw. */
async function keyOf(database: IndexedWorkspace): Promise<string> {
  const { place, config } = database;
  const [head, step, index] = await Promise.all([database.head(), database.step(), database.index()]);
  const edits = [...(step?.touched ?? [])].map((path) => [path, step?.to.blob(path)]);
  const runs = statOf(join(place.state, "runs"))?.mtimeMs;
  return createHash("sha1")
    .update(JSON.stringify([place.vault, config, head, edits, runs, index.files()]))
    .update(bytesOf(index.entries().marks))
    .digest("hex");
}

/** All that is wrong in the working tree. While nothing changes, the last answer stands. */
export async function judgeWorkingTree(database: IndexedWorkspace): Promise<WorkingVerdict> {
  const { place } = database;
  const key = await keyOf(database);
  const kept = readCache(place, "verdict") as Kept | undefined;
  const stillSo = ([path, exists]: Kept["asked"][number]) => (existsOnDisk(place, path) ?? null) === exists;
  if (kept?.key === key && kept.asked.every(stillSo)) return kept;

  const { allProblems } = await import("../rules/judging/judge.ts");
  const [change, drifts] = await Promise.all([database.pending(), database.drifts()]);
  const asked = new Map<string, boolean | null>();
  const exists = (path: string): boolean | undefined => {
    if (!asked.has(path)) asked.set(path, change.after.exists(path) ?? null);
    return asked.get(path) ?? undefined;
  };
  const after = { ...change.after, exists };
  const before = change.before === change.after ? after : change.before;
  const verdict = {
    notes: after.notes.filter(({ path }) => isMarkdown(path)).length,
    problems: allProblems({ ...change, before, after, drifts }),
  };
  writeCache(place, "verdict", { ...verdict, key, asked: [...asked] } satisfies Kept);
  return verdict;
}
