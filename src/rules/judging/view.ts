import { NO_FACTS, type Note } from "../../notes/note.ts";
import { derived, once, remembered } from "../../notes/remember.ts";
import { foldName, nameOf, type Resolver } from "../../notes/resolve.ts";
import { globBase, hasMatch } from "../../scripture/globs.ts";
import type { Schema } from "../../scripture/schema.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";

// A check sees the rest of the vault only through a view. Each part of a view says both how it is looked up and what
// differs in it between two vaults, so narrowing.ts can tell which notes a change affects without knowing any rule.

/** Lookups and changes meet under a file's name, in any letter case and without its extensions. */
const keyOf = remembered((path) => foldName(nameOf(path)).replace(/\..*/s, "").trim());

/** Looking up this name means reading all of a part. */
const EVERYTHING = "";

/** What only one of two lists holds. Most of both is the same, at each end. */
function difference<T>(a: readonly T[], b: readonly T[]): T[] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [a === b ? most : 0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (end < most - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  const left = new Set(a.slice(start, a.length - end));
  const right = b.slice(start, b.length - end).filter((item) => !left.delete(item));
  return [...left, ...right];
}

export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

const pairwise = <T>(make: (before: Scripture, after: Scripture) => T): typeof make => {
  const from = derived((before: Scripture) => derived((after: Scripture) => make(before, after)));
  return (before, after) => from(before)(after);
};

/** The notes that came, went or changed. One version of a note is one object in every scripture that holds it. */
export const editedPaths = pairwise((before, after) => [
  ...new Set(difference(before.notes, after.notes).map(({ path }) => path)),
]);

/** The edited notes that `see` shows differently. */
const seenDifferently = (see: (vault: Scripture, path: string) => unknown) =>
  pairwise((before, after) =>
    editedPaths(before, after).filter((path) => !isSame(see(before, path), see(after, path))),
  );

/** A note with nothing but what a link can point at, and without line numbers, which most edits change. */
const outlineOf = derived(({ path, headings, blocks, htmlAnchors, faults }: Note): Note => ({
  ...NO_FACTS,
  path,
  headings: headings.map((heading) => ({ ...heading, line: 0 })),
  blocks: Object.fromEntries(Object.keys(blocks).map((id) => [id, [0, 0]])),
  htmlAnchors,
  faults: faults.map(({ kind }) => ({ kind, line: 0, message: "" })),
}));

/** A typed note without its body, which may also hold its title. */
const withoutBody = derived((typed: TypedNote): TypedNote => {
  const { path, frontmatter, propertyLines } = typed.note;
  return { ...typed, title: typed.id, note: { ...NO_FACTS, path, frontmatter, propertyLines } };
});

const outlineIn = (vault: Scripture, path: string, note = vault.noteAt(path)) => note && outlineOf(note);
const headOf = (typed: TypedNote | undefined) => typed && withoutBody(typed);
const movedFiles = pairwise((before, after) => difference(before.files, after.files));

/** Notes down that a name or a path is looked up, and returns it. */
type Ask = (name: string) => string;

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
  /** The typed notes' properties. */
  properties: {
    changed: seenDifferently((vault, path) => headOf(vault.typedAt(path))?.note),
    open: (vault: Scripture, ask: Ask) => ({
      typedAt: (path: string) => headOf(vault.typedAt(ask(path))),
      withId: (id: string) => headOf(vault.withId(ask(id))),
      ofType(type: string) {
        ask(EVERYTHING);
        return vault.ofType(type).map(withoutBody);
      },
    }),
  },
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

/** What a view holds beside its parts. If that differs, any note may be affected. */
export const settingsOf = ({ config, prefix }: Scripture): View<never> => ({ schema: config.schema, prefix });

/** A view of these parts and no others. `onLookup` is given the key of each lookup. */
export function openView(vault: Scripture, parts: readonly Part[], onLookup?: (key: string) => void) {
  const ask: Ask = (name) => {
    onLookup?.(keyOf(name));
    return name;
  };
  return Object.assign(settingsOf(vault), ...parts.map((part) => PARTS[part].open(vault, ask))) as View<Part>;
}

/** The keys under which a lookup in these parts may be answered differently by the two vaults. */
export function changedKeys(before: Scripture, after: Scripture, parts: readonly Part[]): Set<string> {
  const names = parts.flatMap((part) => PARTS[part].changed(before, after));
  return new Set(names.length > 0 ? [EVERYTHING, ...names].map(keyOf) : []);
}
