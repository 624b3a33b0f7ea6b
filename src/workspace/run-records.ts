import { join } from "node:path";
import { Failure } from "../errors.ts";
import { derived, once } from "../notes/remember.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { codeHash, provenCode, provenFiles } from "../scripture/proof.ts";
import { statusOf, valuesOf } from "../scripture/properties.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { namesIn, readJson, writeIfPossible } from "../system/disk.ts";
import { openCache } from "./cache.ts";
import { runsFolder } from "./paths.ts";
import type { Place } from "./place.ts";
import { isRefusal, type Verdict, verdictOf } from "../scripture/verdict.ts";

// What `verify` saw in this worktree. It stays out of the notes: output may hold secrets, and differs from run to run.

/** The snapshot that a run was made on, and the commit that was HEAD. */
export interface RunSnapshot {
  readonly tree: string;
  readonly head?: string;
}

/** A form of the checks that has been run, which no commit may hold. `checks` is its hash. */
export interface CheckForm extends RunSnapshot {
  readonly checks?: string;
}

/** A run in which tests failed. */
export interface RedRun extends RunSnapshot {
  readonly failing: readonly string[];
  /** How many tests would have passed, had the failing ones. */
  readonly due: number;
  readonly skipped: number;
}

export interface RunRecord {
  /** Why it is not met, then the end of its output. */
  readonly failure?: string;
  /** The `codeHash` on which the last run failed. */
  readonly failedCode?: string;
  /** Hashes of the conditions (the command, the code, the packages) under which it has failed. */
  readonly failedUnder?: readonly string[];
  /** The conditions under which it last passed often enough. */
  readonly steadied?: string;
  /** The tests that have failed since it was last met, for the `run` and the amendments that `goal` stands for. */
  readonly reds?: readonly RedRun[];
  /** The forms that have yet to pass on later code, and the last that passed. An amendment keeps them, since it may be withdrawn. */
  readonly forms?: readonly CheckForm[];
  readonly goal?: string;
  /** A verdict of hollow, which holds while nothing that `key` stands for changes. */
  readonly refusal?: { readonly key: string; readonly verdict: Verdict };
}

type Blobs = Readonly<Record<string, string | undefined>>;

const FORMAT = 1;

const nameOf = ({ id }: TypedNote): string => `${id}.json`;
const fileOf = (place: Place, criterion: TypedNote): string => join(runsFolder(place), nameOf(criterion));

/** A record is its format, then the run. Version 0.1.0 wrote the id of its build, as a string, in the first place. */
export function lastRun(place: Place, criterion: TypedNote): RunRecord {
  const file = fileOf(place, criterion);
  // A damaged record tells nothing, and the next run replaces it.
  const [format, run] = [readJson(file)].flat() as [unknown, RunRecord?];
  if (typeof format === "number" && format > FORMAT)
    throw new Failure(`${file} was written by a newer nw-kb. Upgrade this one.`);
  return run ?? {};
}

export function keepRun(place: Place, criterion: TypedNote, run: RunRecord): void {
  // It may be lost: the verdict is in the note, and `verify` has printed the output.
  writeIfPossible(fileOf(place, criterion), maskSecrets(JSON.stringify([FORMAT, run])));
}

export const coveredBlobs = (scripture: TypedScripture, criterion: TypedNote): Blobs =>
  Object.fromEntries(provenFiles(scripture, criterion).map((path) => [path, scripture.tree?.blob(path)]));

export const differing = (a: Blobs, b: Blobs): string[] =>
  Object.keys({ ...a, ...b })
    .filter((path) => a[path] !== b[path])
    .sort();

/**
 * Why a criterion is not met, if it ran here: a line with the cause, then the end of its output. A note that says
 * met may have one too, if the run that failed on its very code was then taken out of it, as by `git checkout`.
 */
function failureOf(place: Place, criterion: TypedNote): string | undefined {
  const status = statusOf(criterion);
  if (status === "failed" || isRefusal(verdictOf(criterion).verdict))
    return lastRun(place, criterion).failure;
  const { failure, failedCode } = status === "met" ? lastRun(place, criterion) : {};
  return failedCode && failedCode === provenCode(criterion) ? failure : undefined;
}

/** For `Sources.failureOf`. It lists the records once, since few have one. */
export function failuresIn(place: Place): (criterion: TypedNote) => string | undefined {
  const recorded = once(() => new Set(namesIn(runsFolder(place))));
  return derived((criterion: TypedNote) =>
    recorded().has(nameOf(criterion)) ? failureOf(place, criterion) : undefined,
  );
}

/** The files that a proof was made of. Criteria with the same `covers` share them, since there may be very many. */
const provenBlobs = (
  place: Place,
  { tree }: TypedScripture,
  criterion: TypedNote,
  code: string | undefined,
) => openCache<Blobs>(place, `proven-${tree?.hash(valuesOf(criterion, "covers").join()) ?? ""}`, code);

export const keepProvenFiles = (place: Place, scripture: TypedScripture, criterion: TypedNote): void =>
  provenBlobs(place, scripture, criterion, codeHash(scripture, criterion)).write(
    coveredBlobs(scripture, criterion),
  );

/** For `Change.changedSinceProof`. */
export const changedSinceProof =
  (place: Place) =>
  (criterion: TypedNote, now: TypedScripture): string[] | undefined => {
    const blobs = provenBlobs(place, now, criterion, provenCode(criterion)).read();
    return blobs && differing(blobs, coveredBlobs(now, criterion));
  };
