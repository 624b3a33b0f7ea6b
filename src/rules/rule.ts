import type { Parser } from "../notes/read.ts";
import type { CodeFacts } from "../scripture/citations.ts";
import type { Level, RuleName } from "../scripture/config/config.ts";
import type { Drifts } from "../scripture/ledgers.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import type { Check } from "./judging/narrowing.ts";

/** What the rules judge. */
export interface Change {
  readonly after: Scripture;
  /** Missing where there is no earlier vault to compare with. */
  readonly before?: Scripture;
  /**
   * whole: the working tree, with all that is wrong in it. commit: one commit in the making.
   * replay: history that is spanned or replayed, where the steps between are not seen.
   */
  readonly mode: "whole" | "commit" | "replay";
  /** The paths that differ, from the repository's root. */
  readonly touched: ReadonlySet<string>;
  /** Paths whose working copy differs from `after`, which is why a staged proof may fail. */
  readonly unstaged?: ReadonlySet<string>;
  /** The files that differ from those a proof was made of, where this machine made it. */
  readonly changedSinceProof?: (criterion: TypedNote, now: Scripture) => string[] | undefined;
  readonly drifts?: Drifts;
  /** Without it no citation is false, and any change to a file changes its code. */
  readonly code?: CodeFacts;
  /** The changes that it merges, replays or adds to. What they had or did is not new. */
  readonly parents?: readonly Change[];
  /** The parser that read the notes, for a rule that must see more than their facts. */
  readonly parser?: Parser;
  /** Missing outside git. */
  readonly history?: History;
}

/** What a rule may ask about the commits that led up to a change. */
export interface History {
  /** The change as seen from just before the last commit that added `words` to a note of `before`, or changed their line. */
  readonly fromBefore: (change: Change, note: TypedNote, words: string) => Promise<Change | undefined>;
  /** The sides that the change merges in, where it does not keep their notes as they were written. */
  readonly mergedSides: (change: Change) => Promise<MergedSide[]>;
}

export interface MergedSide {
  /** From the merged side to the end of the change. */
  readonly theirs: Change;
  /** From the merge base to the merge's first parent. */
  readonly ours: Change;
}

export interface Complaint {
  readonly path: string;
  readonly line: number;
  /** What was found, what was expected, and the command or edit that mends it. */
  readonly message: string;
  /** Tells this complaint from others of its rule in the same note. It holds nothing that an edit elsewhere changes. */
  readonly key: string;
  /** Another note that it is about, which also tells it apart, and is followed through renames. */
  readonly about?: string;
  /** Another note that it is about, but which does not tell it apart. */
  readonly mentions?: string;
  /** It belongs to a line, not to its note, so it is still the same when that line moves to another note. */
  readonly portable?: true;
  /** Never more than a warning, whatever the rule's level. */
  readonly mild?: boolean;
}

/** Files by path, in a repository whose root is the vault. Null deletes one. */
export type Files = Readonly<Record<string, string | null>>;

/** A rule's test and its documentation: from `before`, the change `wrong` trips the rule, and `right` trips none. */
export interface Example {
  readonly before: Files;
  readonly wrong: Files;
  readonly right: Files;
}

/** A rule has one or more of `checks`, `change` and `past`. */
export interface Rule {
  readonly name: RuleName;
  readonly level: Exclude<Level, "off">;
  /** Markdown, for the docs. */
  readonly summary: string;
  readonly example: Example;
  /** These judge one state of the vault. What they found before a change is not held against the change. */
  readonly checks?: readonly Check[];
  /** Judges the step from one state to the next. */
  readonly change?: (change: Change) => Iterable<Complaint> | AsyncIterable<Complaint>;
  /** It also judges the vault's first commit and imported notes, which other rules take as they come. */
  readonly alwaysJudged?: true;
  /** Judges what only earlier commits show, such as the second step of a shortcut that takes two. */
  readonly past?: (
    change: Change & { readonly before: Scripture },
    history: History,
  ) => AsyncIterable<Complaint>;
}

export interface Problem {
  readonly rule: RuleName;
  readonly severity: "error" | "warning";
  readonly path: string;
  readonly line: number;
  readonly message: string;
  /** The path of another note that it is about, such as the one whose heading a link names. */
  readonly about?: string;
}

export const isError = ({ severity }: Problem): boolean => severity === "error";
