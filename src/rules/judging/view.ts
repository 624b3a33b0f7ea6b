import { type Facts, fetched, NO_FACTS, type Note } from "../../notes/note.ts";
import { derived, once } from "../../notes/remember.ts";
import { nameKey, type Resolver } from "../../notes/resolve.ts";
import type { TypeName } from "../../scripture/default-schema.ts";
import { globBase, hasMatch } from "../../scripture/globs.ts";
import type { Schema } from "../../scripture/schema.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { difference, editedPaths, isSame, pairwise } from "./difference.ts";

// A check sees the rest of the vault only through a view. Each part of a view says both how it is looked up and what
// differs in it between two vaults, so narrowing.ts can tell which notes a change affects without knowing any rule.

/** Looking up this name means reading all of a part. */
const EVERYTHING = "";

/** The edited notes that `see` shows differently. */
const seenDifferently = (see: (vault: Scripture, path: string) => unknown) =>
  pairwise((before, after) =>
    editedPaths(before, after).filter((path) => !isSame(see(before, path), see(after, path))),
  );

/** A note with no other facts than these. Each key is written out, since a spread takes many times as long. */
const noteWith = (path: string, facts: Partial<Facts>): Note => ({
  path,
  frontmatter: facts.frontmatter ?? NO_FACTS.frontmatter,
  propertyLines: facts.propertyLines ?? NO_FACTS.propertyLines,
  links: NO_FACTS.links,
  headings: facts.headings ?? NO_FACTS.headings,
  blocks: facts.blocks ?? NO_FACTS.blocks,
  tasks: NO_FACTS.tasks,
  tags: NO_FACTS.tags,
  htmlAnchors: facts.htmlAnchors,
  faults: facts.faults ?? NO_FACTS.faults,
});

/** A note with nothing but what a link can point at, and without line numbers, which most edits change. */
const outlineOf = derived(({ path, headings, blocks, htmlAnchors, faults }: Note): Note =>
  noteWith(path, {
    headings: headings.map(({ heading, level }) => ({ heading, level, line: 0 })),
    blocks: Object.fromEntries(Object.keys(blocks).map((id) => [id, [0, 0]])),
    htmlAnchors,
    faults: faults.map(({ kind }) => ({ kind, line: 0, message: "" })),
  }),
);

const outlineIn = (vault: Scripture, path: string, note = vault.noteAt(path)) =>
  note && outlineOf(fetched(note));
const movedFiles = pairwise((before, after) => difference(before.files, after.files));

/** Notes down that a name or a path is looked up, and returns it. */
type Ask = (name: string) => string;

/** The typed notes, with nothing of their text but the facts that `keep` returns. */
function typedNotes(keep: (typed: TypedNote) => Partial<Note>) {
  const cut = derived((typed: TypedNote) => typed.with(noteWith(typed.path, keep(typed))));
  const shown = (typed: TypedNote | undefined) => typed && cut(typed);
  return {
    changed: seenDifferently(({ typedAt }, path) => [typedAt(path)?.type, shown(typedAt(path))?.note]),
    open: (vault: Scripture, ask: Ask) => ({
      typedAt: (path: string) => shown(vault.typedAt(ask(path))),
      withId: (id: string) => shown(vault.withId(ask(id))),
      ofType<Name extends string>(type: TypeName<Name>) {
        ask(EVERYTHING);
        return vault.ofType<string>(type).map(cut);
      },
    }),
  };
}

const PARTS = {
  /** Which files the vault has. */
  files: {
    changed: movedFiles,
    open(vault: Scripture, ask: Ask) {
      const resolver = once((): Resolver => {
        const whole = vault.resolver();
        return {
          resolve: (target, from) => whole.resolve(ask(target), from),
          ties: (target, from) => whole.ties(ask(target), from),
          withExtension: (target, from) => whole.withExtension(ask(target), from),
        };
      });
      return { resolver };
    },
  },
  /** Which files and folders the repository has. */
  paths: {
    changed: pairwise((before, after) =>
      [
        ...movedFiles(before, after).map((path) => after.prefix + path),
        ...difference(before.tree?.paths() ?? [], after.tree?.paths() ?? []),
      ].flatMap((path) => path.split("/")),
    ),
    open: ({ exists, tree }: Scripture, ask: Ask) => ({
      exists: (path: string) => exists(ask(path)),
      /** Undefined where the code is not known. */
      hasMatch(glob: string) {
        ask(globBase(glob).replace(/\/$/, ""));
        return tree && hasMatch(tree.paths(), glob);
      },
    }),
  },
  /** Every note's headings and blocks, and whether it can be read. */
  outlines: {
    changed: seenDifferently(outlineIn),
    open: (vault: Scripture, ask: Ask) => ({ outlineAt: (path: string) => outlineIn(vault, ask(path)) }),
  },
  /** The typed notes' ids and types. */
  types: typedNotes(() => ({})),
  /** The same, with their properties. */
  properties: typedNotes(({ note: { frontmatter, propertyLines } }) => ({ frontmatter, propertyLines })),
};

export type Part = keyof typeof PARTS;

type Lookups = { [Name in Part]: (lookups: ReturnType<(typeof PARTS)[Name]["open"]>) => void };

/** The lookups of all these parts, and the settings. */
export type View<Parts extends Part> = { readonly schema: Schema; readonly prefix: string } & ([
  Parts,
] extends [never]
  ? unknown
  : Lookups[Parts] extends (lookups: infer All) => void
    ? All
    : never);

const settingsOf = ({ config, prefix }: Scripture): View<never> => ({ schema: config.schema, prefix });

/** Every view holds the settings, so where they differ any note may be affected. */
export const haveSameSettings = (before: Scripture, after: Scripture): boolean =>
  (before.config === after.config && before.prefix === after.prefix) ||
  isSame(settingsOf(before), settingsOf(after));

/** A view of these parts and no others. `onLookup` is given the key of each lookup. */
export function openView(vault: Scripture, parts: readonly Part[], onLookup?: (key: string) => void) {
  const ask: Ask = (name) => {
    onLookup?.(nameKey(name));
    return name;
  };
  return Object.assign(settingsOf(vault), ...parts.map((part) => PARTS[part].open(vault, ask))) as View<Part>;
}

/** The keys under which a lookup in these parts may be answered differently by the two vaults. */
export function changedKeys(before: Scripture, after: Scripture, parts: readonly Part[]): Set<string> {
  const names = parts.flatMap((part) => PARTS[part].changed(before, after));
  return new Set(names.length > 0 ? [EVERYTHING, ...names].map(nameKey) : []);
}
