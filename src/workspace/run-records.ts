import { coveredFiles } from "../scripture/proof.ts";
import { statusOf, valueOf } from "../scripture/properties.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { readCache, writeCache } from "./cache.ts";
import type { Place } from "./place.ts";

// What `verify` saw in this worktree. It stays out of the notes: output may hold secrets, and differs from run to run.

interface Run {
  /** Why it failed, then the end of its output. */
  readonly failure?: string;
  readonly proof?: string;
  readonly blobs?: Blobs;
}

type Blobs = Readonly<Record<string, string | undefined>>;

const lastRun = (place: Place, criterion: TypedNote): Run => readCache(place, `runs/${criterion.id}`) ?? {};

export const keepRun = (place: Place, criterion: TypedNote, run: Run): void =>
  writeCache(place, `runs/${criterion.id}`, run);

export const coveredBlobs = (scripture: Scripture, criterion: TypedNote): Blobs =>
  Object.fromEntries(coveredFiles(scripture, criterion).map((path) => [path, scripture.tree?.blob(path)]));

export const differing = (a: Blobs, b: Blobs): string[] =>
  Object.keys({ ...a, ...b })
    .filter((path) => a[path] !== b[path])
    .sort();

/** Why a failed criterion failed, if it ran here: a line with the cause, then the end of its output. */
export const failureOf = (place: Place, criterion: TypedNote): string | undefined =>
  statusOf(criterion) === "failed" ? lastRun(place, criterion).failure : undefined;

/** For `Change.changedSinceProof`. */
export const changedSinceProof =
  (place: Place) =>
  (criterion: TypedNote, now: Scripture): string[] | undefined => {
    const { proof, blobs } = lastRun(place, criterion);
    return blobs && proof === valueOf(criterion, "proof")
      ? differing(blobs, coveredBlobs(now, criterion))
      : undefined;
  };
