// What a person or an agent has decided about an import, in a plan or in an earlier run.
import { sourceOf } from "../notes/note.ts";
import { globMatcher } from "../scripture/globs.ts";

export interface Choices {
  /** Globs of sources to leave out. */
  readonly exclude: readonly string[];
  /** The source that fills each charter, by the charter's name. An empty one leaves the charter as it is. */
  readonly charters: Readonly<Record<string, string>>;
  /** What a source or a piece becomes, such as `arc done`, by its origin or by a glob of sources. */
  readonly sources: Readonly<Record<string, string>>;
}

/** A choice is a word, and what follows it: a status, a ledger's code, or the origin to merge with. */
export interface Choice {
  readonly word: string;
  readonly rest: string;
}

/** The words that split a document, or make it the current handoff. */
export const SHAPE_WORDS = ["roadmap", "journal", "decisions", "chapters", "tasks", "handoff"];
/** The words that are no type. */
export const PLAIN_WORDS = ["note", "history", "skip", "merge", "finished"];

export function parseChoice(text: string): Choice {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  return { word: word.toLowerCase(), rest };
}

export const isGlob = (key: string): boolean => key.includes("*");

export type ChoiceOf = (origin: string) => Choice | undefined;

/** An origin's own choice, or else that of the last glob to match it. A glob matches only whole sources. */
export function choiceFinder({ sources }: Choices): ChoiceOf {
  const texts = new Map(Object.entries(sources));
  const globs = [...texts]
    .filter(([key]) => isGlob(key))
    .map(([key, text]) => ({ matches: globMatcher([key]), text }));
  return (origin) => {
    const text =
      texts.get(origin) ??
      globs.findLast(({ matches }) => origin === sourceOf(origin) && matches(origin))?.text;
    return text === undefined ? undefined : parseChoice(text);
  };
}
