import { groupBy, keyBy } from "../notes/group.ts";
import { fetched, idOf, type Note, type StandIn, standInOf, titleOf, typeOf } from "../notes/note.ts";
import { derived, once, remembered } from "../notes/remember.ts";
import { createResolver, type Resolver } from "../notes/resolve.ts";
import type { Config } from "./config/config.ts";
import type { NoteType, TypeName } from "./default-schema.ts";
import { canonical, fold, type Schema, type TypeSchema } from "./schema.ts";

/** A repository's files at one moment, by path from its root. */
export interface CodeTree {
  /** Sorted. */
  readonly paths: () => readonly string[];
  readonly blob: (path: string) => string | undefined;
  /** The hash that proofs are made with. */
  readonly hash: (text: string) => string;
}

/** A vault at one moment: the working tree, git's index or a commit. */
export interface Sources {
  readonly config: Config;
  /** Every file that a link can point to, by path from the vault's root. */
  readonly files: readonly string[];
  readonly notes: readonly Note[];
  readonly text: (path: string) => string;
  /** The vault's path in the repository: "vault/", or "". */
  readonly prefix: string;
  /** Missing outside git, and where the caller did not ask for it. Without it no proof is stale. */
  readonly tree?: CodeTree;
  /** The tree's `hash`. In git it is there without the tree too, so that a false proof never passes for a true one. */
  readonly hash?: CodeTree["hash"];
  /** Why a criterion's last run did not meet it. Only a worktree knows, and only of its own runs. */
  readonly failureOf?: (criterion: TypedNote) => string | undefined;
  /**
   * Whether a file or folder exists at a path from the vault's root, such as `../src` or `.github/x.yml`.
   * Undefined where that lies beyond the repository, which is never looked at.
   */
  readonly exists: (path: string) => boolean | undefined;
}

/**
 * A note whose `type` the schema knows. Read its properties with properties.ts and relations.ts. Its facts are fetched
 * only when `note` or `title` is used.
 */
export class TypedNote {
  readonly path: string;
  #id?: string;
  #note?: Note;
  readonly #standIn?: StandIn;

  constructor(
    /** The schema's name for the type, whatever the note calls it. */
    readonly type: NoteType,
    readonly schema: TypeSchema,
    private readonly source: Note,
  ) {
    this.path = source.path;
    this.#standIn = standInOf(source);
  }

  get id(): string {
    return (this.#id ??= idOf(this.path));
  }

  get note(): Note {
    return (this.#note ??= fetched(this.source));
  }

  get title(): string {
    return titleOf(this.note);
  }

  /** False only if none of its properties can point at a file with this `nameKey`. Asking fetches nothing. */
  mayPointAt(key: string): boolean {
    return this.#standIn?.mayPointAt(key) ?? true;
  }

  /** The same note with other facts. */
  with(note: Note): TypedNote {
    return new TypedNote(this.type, this.schema, note);
  }
}

/** The whole vault, with the repository's code. Code that can do with less asks for one of the three parts below. */
export interface Scripture extends Sources {
  /** Undefined only outside git. */
  readonly tree: CodeTree | undefined;
  /** In order of path. */
  readonly typed: () => readonly TypedNote[];
  readonly ofType: <Name extends string>(type: TypeName<Name>) => readonly TypedNote[];
  readonly noteAt: (path: string) => Note | undefined;
  readonly typedAt: (path: string) => TypedNote | undefined;
  /** In any letter case. */
  readonly withId: (id: string) => TypedNote | undefined;
  readonly resolver: () => Resolver;
}

/** A scripture that was read without the notes that have no `type`. */
export type TypedScripture = Omit<Scripture, "notes">;

/** A scripture that was read without asking git for the code. */
export type CodelessScripture = Omit<Scripture, "tree">;

/** The least that is ever read: the typed notes, and no code. */
export type BareScripture = Omit<Scripture, "notes" | "tree">;

/** A path from the repository's root as one from the vault's. Empty if it lies outside the vault. */
export const vaultPathOf = ({ prefix }: Pick<Sources, "prefix">, path: string): string =>
  path.startsWith(prefix) ? path.slice(prefix.length) : "";

/** By code unit, so that no result depends on the machine's locale. */
export const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The schema's name for a type as a note writes it. */
const typeNamedIn = derived((types: Schema) =>
  remembered((written) => (canonical(types, written) ?? "") as NoteType | ""),
);

/** Remembered, since two states of a vault share most of their notes. */
const typedUnder = derived((types: Schema) =>
  derived((note: Note): TypedNote | undefined => {
    const type = typeNamedIn(types)(typeOf(note));
    const schema = type && types[type];
    return schema ? new TypedNote(type, schema, note) : undefined;
  }),
);

export const typedNote = ({ schema }: Config, note: Note | undefined): TypedNote | undefined =>
  note && typeOf(note) ? typedUnder(schema)(note) : undefined;

/** Each part is made when it is first used, since most commands look at few types of note. */
export function buildScripture(sources: Sources): Scripture {
  const { config, notes } = sources;
  const typeNamed = typeNamedIn(config.schema);
  const typedAmong = (some: readonly Note[] = []): TypedNote[] =>
    some
      .map((note) => typedNote(config, note))
      .filter((note) => note !== undefined)
      .sort((a, b) => compare(a.path, b.path));
  const typed = once(() => typedAmong(notes));
  const byType = once(() => groupBy(notes, (note): string => typeNamed(typeOf(note))));
  const byPath = once(() => keyBy(notes, ({ path }) => path));
  const byId = once(() => groupBy(notes, ({ path }) => fold(idOf(path))));
  return {
    ...sources,
    tree: sources.tree,
    hash: sources.hash ?? sources.tree?.hash,
    typed,
    ofType: remembered((type) => typedAmong(byType().get(type))),
    noteAt: (path) => byPath().get(path),
    typedAt: (path) => typedNote(config, byPath().get(path)),
    withId: remembered((id) => typedAmong(byId().get(fold(id))).at(0)),
    resolver: once(() => createResolver(sources.files)),
  };
}

/** The scripture with these notes added, or in place of its own. `texts` are theirs, by path, where they are known. */
export function withNotes<Part extends BareScripture>(
  part: Part,
  notes: readonly Note[],
  texts?: ReadonlyMap<string, string>,
): Part {
  // A part holds its typed notes as `notes`, and what is built from it is as partial as it is.
  const scripture = part as Part & Scripture;
  const given = keyBy(notes, ({ path }) => path);
  return buildScripture({
    ...scripture,
    files: [...new Set([...scripture.files, ...given.keys()])],
    notes: [...scripture.notes.filter(({ path }) => !given.has(path)), ...given.values()],
    text: (path) => texts?.get(path) ?? scripture.text(path),
  }) as Part & Scripture;
}

/** For a caller that knows that the code plays no part in its answer. As outside git, no proof is stale in the result. */
export const ignoringCode = <Part extends BareScripture>(part: Part): Part & Pick<Scripture, "tree"> => ({
  ...part,
  tree: undefined,
});
