import type { FalseCitation } from "../scripture/citations.ts";
import type { CodeTree } from "../scripture/scripture.ts";
import type { FileVersion, FindSource } from "./files.ts";
import type { Removal } from "./removals.ts";
import type { CodeQuestion } from "./search.ts";

/** Today's tree, and lookups into what was taken from it, the newest first. */
export interface RemovalIndex {
  readonly tree: CodeTree;
  readonly ofName: (name: string) => readonly Removal[];
  readonly ofPath: (path: string) => readonly Removal[];
  /** The files that were deleted or moved away, sorted. */
  readonly gonePaths: readonly string[];
  /** The files that lost anything, sorted. */
  readonly changedPaths: () => readonly string[];
}

/** The file of today's code that answers a question with yes. */
export type AnswerTo = (question: CodeQuestion) => FileVersion | undefined;

export type Falsehood = Pick<FalseCitation, "kind" | "reason" | "instead"> & { readonly removal: Removal };

/** A reason to think a citation false. It is settled in steps, so that all suspicions share one search and one read. */
export interface Suspicion {
  readonly questions: readonly CodeQuestion[];
  /** False if the answers show that the citation holds. */
  readonly remains: (answerTo: AnswerTo) => boolean;
  /** The files that `decide` will look at. */
  readonly files: (answerTo: AnswerTo) => readonly Partial<FileVersion>[];
  /** Undefined if the citation holds, or never did. */
  readonly decide: (find: FindSource, answerTo: AnswerTo) => Falsehood | undefined;
}

/** The parts of a suspicion that needs no search. */
export const NO_SEARCH = { questions: [], remains: () => true } as const;

/** So many earlier versions are looked at for one in which a citation was true. */
export const MOST_VERSIONS = 20;

export const versionsOf = ({ path, old, movedTo, blob }: Removal): Partial<FileVersion>[] => [
  { path, blob: old },
  { path: movedTo ?? path, blob },
];
