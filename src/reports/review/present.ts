import { derived } from "../../notes/remember.ts";
import { takesActs, versionOf } from "../../scripture/authority.ts";
import { type CriterionState, stateOf } from "../../scripture/criteria.ts";
import { standingOf } from "../../scripture/standing.ts";
import { buildScripture, type Scripture, type TypedNote } from "../../scripture/scripture.ts";
import { verdictOf } from "../../scripture/verdict.ts";
import type { NoteRef } from "./model.ts";
import { refOf } from "./refs.ts";

/** The vault of one line of work. */
export interface LineVault {
  readonly name: string;
  /** Missing for a line with no worktree here, which has `asOf` instead. */
  readonly vault?: string;
  readonly asOf?: number;
  readonly scripture: Scripture;
}

/** What other lines of work have done that the main one lacks. */
export interface Unmerged {
  /** By path, where a note's version that counts comes from. */
  readonly sources: ReadonlyMap<string, LineVault>;
  /** Every note that a line has changed, whether or not that version counts. */
  readonly changed: readonly (readonly [LineVault, path: string])[];
  /** The former paths of the notes that they renamed. */
  readonly renamed: ReadonlySet<string>;
}

/** All lines of work as one vault, with each note once. */
export interface CombinedVault {
  readonly scripture: Scripture;
  /** The vault that a note's version comes from, whose code its proof is about. */
  readonly holding: (path: string) => Scripture;
  /** A proof is held against the code of the line that holds it. A waiver may have been confirmed in any line. */
  readonly criterionState: (criterion: TypedNote) => CriterionState;
  /** Every version of each journal: one agent may have written in two worktrees. */
  readonly journals: readonly (readonly [Scripture, TypedNote])[];
  /** A note as it is now, and where. One that is gone stays as given. */
  readonly locate: (note: NoteRef) => NoteRef;
}

const canBeActedOn = (note: TypedNote): boolean =>
  takesActs(note) || note.type === "prediction" || verdictOf(note).doubts.length > 0;

const NOTHING: Unmerged = { sources: new Map(), changed: [], renamed: new Set() };

export function combineVaults(main: LineVault, { sources, changed, renamed } = NOTHING): CombinedVault {
  const holding = (path: string): Scripture => (sources.get(path) ?? main).scripture;
  const scripture = buildScripture({
    ...main.scripture,
    files: [...new Set([...main.scripture.files.filter((path) => !renamed.has(path)), ...sources.keys()])],
    notes: [
      ...main.scripture.notes.filter(({ path }) => !sources.has(path) && !renamed.has(path)),
      ...[...sources.keys()].flatMap((path) => holding(path).noteAt(path) ?? []),
    ],
    text: (path) => holding(path).text(path),
    failureOf: (criterion) => holding(criterion.path).failureOf?.(criterion),
  });
  // Remembered, since a night's entries name the same criteria many times, and a state takes a hash of the code.
  const criterionState = derived((criterion: TypedNote): CriterionState => {
    const state = stateOf(scripture, criterion);
    const holder = holding(criterion.path);
    return state === "met" || state === "stale"
      ? stateOf(holder, holder.typedAt(criterion.path) ?? criterion)
      : state;
  });
  return {
    scripture,
    holding,
    criterionState,
    journals: [
      ...main.scripture.ofType("journal").map((journal) => [main.scripture, journal] as const),
      ...changed.flatMap(([line, path]) => {
        const note = line.scripture.typedAt(path);
        return note?.type === "journal" ? [[line.scripture, note] as const] : [];
      }),
    ],
    locate(given) {
      const note = scripture.typedAt(given.path) ?? scripture.withId(given.id);
      if (!note) return { ...given, status: undefined };
      const source = sources.get(note.path);
      const status =
        note.type === "criterion" ? criterionState(note) : standingOf(scripture, note) || undefined;
      // An act is done in the worktree that holds the note, so the version is that worktree's.
      const version = canBeActedOn(note) ? versionOf(holding(note.path), note) : undefined;
      return {
        ...refOf(note),
        status,
        version,
        vault: (source ?? main).vault,
        unmerged: source?.name,
        asOf: source?.asOf,
      };
    },
  };
}
