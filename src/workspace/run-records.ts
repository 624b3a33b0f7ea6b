import { join } from "node:path";
import { Failure } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { coveredFiles } from "../scripture/proof.ts";
import { statusOf, valueOf } from "../scripture/properties.ts";
import type { Scripture, TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { readIfPresent, writeAtomically } from "../system/disk.ts";
import { runsFolder } from "./paths.ts";
import type { Place } from "./place.ts";

// What `verify` saw in this worktree. It stays out of the notes: output may hold secrets, and differs from run to run.

interface Run {
  /** Why it failed, then the end of its output. */
  readonly failure?: string;
  readonly proof?: string;
  readonly blobs?: Blobs;
}

type Blobs = Readonly<Record<string, string | undefined>>;

const FORMAT = 1;

const fileOf = (place: Place, criterion: TypedNote): string =>
  join(runsFolder(place), `${criterion.id}.json`);

/** A record is its format, then the run. Version 0.1.0 wrote the id of its build, as a string, in the first place. */
function lastRun(place: Place, criterion: TypedNote): Run {
  const file = fileOf(place, criterion);
  let format: unknown, run: Run | undefined;
  try {
    [format, run] = JSON.parse(readIfPresent(file) ?? "[]") as [unknown, Run?];
  } catch {
    // A damaged record tells nothing, and the next run replaces it.
  }
  if (typeof format === "number" && format > FORMAT)
    throw new Failure(`${file} was written by a newer nw-kb. Upgrade this one.`);
  return run ?? {};
}

export function keepRun(place: Place, criterion: TypedNote, run: Run): void {
  try {
    writeAtomically(fileOf(place, criterion), maskSecrets(JSON.stringify([FORMAT, run])));
  } catch {
    // The verdict is in the note, and `verify` has printed the output.
  }
}

export const coveredBlobs = (scripture: TypedScripture, criterion: TypedNote): Blobs =>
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
