/** A property's value. Scalars stay text, as typed; an empty one is "". */
export type Value = string | readonly Value[] | { readonly [key: string]: Value };

/** Whether YAML takes this unquoted text for an empty value. */
export const isNull = (plain: string): boolean => /^(?:~|null|Null|NULL)$/.test(plain);

export interface Link {
  /** The target as Obsidian caches it: decoded, with its `#subpath`, without display text. */
  readonly link: string;
  readonly line: number;
  readonly embed?: true;
  /** Written `[text](target)`, so it may also follow GitHub's conventions. */
  readonly markdown?: true;
  /** `[[1]](https://…)`: a wikilink to Obsidian, but a link to the web, labelled [1], everywhere else. */
  readonly citation?: true;
  /** A canvas's file card, which takes a file's whole path. */
  readonly card?: true;
  /** The top-level property that holds it, as typed. */
  readonly property?: string;
  /** `key: [[A]]`, which Obsidian reads as a nested list. */
  readonly unquoted?: true;
}

export interface Heading {
  readonly heading: string;
  readonly level: number;
  readonly line: number;
}

export interface Task {
  /** The character between the brackets. */
  readonly task: string;
  readonly text: string;
  readonly line: number;
}

/** A place where a text names code: a path, a symbol, a symbol in a file, or a constant with its value. */
export interface Citation {
  readonly line: number;
  /** As it is written. */
  readonly text: string;
  /** A file or a folder, as it is written. */
  readonly path?: string;
  /** The line of that file, as in `src/oven.c:120`. */
  readonly codeLine?: number;
  /** A symbol, perhaps qualified: `heat_up`, `Oven::heat_up`. */
  readonly name?: string;
  readonly value?: string;
  /** Where it stands, unless that is a code span: a code block, a link, a link to a forge, or a ledger's `code`. */
  readonly form?: "block" | "link" | "url" | "property";
  /** The name of the repository that a link to a forge leads to. */
  readonly repository?: string;
}

/** Why a file, or a part of it, could not be read. */
export interface Fault {
  readonly kind: "frontmatter" | "merge-marker" | "unreadable";
  readonly line: number;
  readonly message: string;
  /** None of the file was read. */
  readonly whole?: true;
}

/** What a file's text says, wherever the file lies. Shaped after Obsidian's CachedMetadata; lines count from 1. */
export interface Facts {
  /** Keys as typed. */
  readonly frontmatter: Readonly<Record<string, Value>>;
  readonly propertyLines: Readonly<Record<string, number>>;
  readonly links: readonly Link[];
  readonly headings: readonly Heading[];
  /** Block ids in lower case, without the caret, each with the first and last line of its block. */
  readonly blocks: Readonly<Record<string, readonly [first: number, last: number]>>;
  readonly tasks: readonly Task[];
  /** What reads as exit criteria, other than checkboxes under that heading. */
  readonly informalCriteria?: readonly Task[];
  /** From the body and the `tags` property, without the hash. */
  readonly tags: readonly string[];
  /** The ids and names of its HTML elements, and its headings' `{#id}`, which a Markdown link may point at. */
  readonly htmlAnchors?: readonly string[];
  readonly citations?: readonly Citation[];
  readonly faults: readonly Fault[];
}

export const NO_FACTS: Facts = {
  frontmatter: {},
  propertyLines: {},
  links: [],
  headings: [],
  blocks: {},
  tasks: [],
  tags: [],
  faults: [],
};

/** The facts of a file of which nothing could be read. */
export const unreadFacts = (message: string): Facts => ({
  ...NO_FACTS,
  faults: [{ kind: "unreadable", line: 1, message, whole: true }],
});

/** A Markdown note, or a canvas, which has only links. */
export interface Note extends Facts {
  /** From the vault's root, with forward slashes. */
  readonly path: string;
}

export const isMarkdown = (path: string): boolean => /\.md$/i.test(path);

export const isCanvas = (path: string): boolean => /\.canvas$/i.test(path);

/** Whether the reader makes a Note of this file. */
export const isNote = (path: string): boolean => isMarkdown(path) || isCanvas(path);

/** Obsidian does not see dot-files or dot-folders, and no vault means to include installed packages. */
export const isHidden = (path: string): boolean => /(^|\/)(\.|node_modules(\/|$))/.test(path);

/** False when the file is not UTF-8, or is past a limit, so that its facts may be incomplete. */
export const isReadable = ({ faults }: Facts): boolean => faults.every(({ kind }) => kind !== "unreadable");

export const idOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/i, "");

/** A property by its lower-case key, however the note spells it. */
export function propertyOf(note: Facts, key: string): Value | undefined {
  for (const typed in note.frontmatter) {
    if (typed.length === key.length && typed.toLowerCase() === key) return note.frontmatter[typed];
  }
  return undefined;
}

/** One value or a list, as a list of texts. Maps and blanks are left out. */
export function textsOf(value: Value | undefined): string[] {
  if (typeof value === "string") return value.trim() ? [value.trim()] : [];
  const texts: string[] = [];
  if (Array.isArray(value)) for (const item of value as readonly Value[]) texts.push(...textsOf(item));
  return texts;
}

export const holdsMap = (value: Value | undefined): boolean =>
  typeof value === "object" && (!Array.isArray(value) || (value as readonly Value[]).some(holdsMap));

/** The title that the note's text gives, which no rename changes. */
export const statedTitle = (note: Facts): string | undefined =>
  textsOf(propertyOf(note, "title"))[0] ?? note.headings.find(({ level }) => level === 1)?.heading;

export const titleOf = (note: Note): string => statedTitle(note) || idOf(note.path);

/** What an imported note came from: a document's path, then `#` and a key if it is a piece. */
export const originOf = (note: Note): string | undefined =>
  propertyOf(note, "imported") ? textsOf(propertyOf(note, "source"))[0] : undefined;

/** The document that an origin names. */
export const sourceOf = (origin: string): string => origin.replace(/(?<=\.\w+)#.*/, "");

/** Whether `import` reads a file of this name as prose. */
export const isDocument = (path: string): boolean => /\.(?:md|markdown|mdx|txt|rst|adoc)$/i.test(path);

/** A document, or a file in which another tool keeps its tasks or their board. */
export const isImportable = (path: string): boolean =>
  isDocument(path) || /\.jsonl$|(?:^|\/)(?:tasks\.json|\.?backlog[/.]config\.yml)$/i.test(path);

// Most commands need only the path and the type of most notes. Fetching their facts would be most of a command's
// time, so each is a stand-in that fetches them when first asked.

export interface StandIn {
  readonly path: string;
  /** As `typeOf` gives it. */
  readonly type: string;
  /** False only if none of its properties can point at a file with this `nameKey`. */
  mayPointAt(key: string): boolean;
  /** Called whenever anything else is asked for. */
  read(): Note;
}

const STAND_IN = Symbol();

const ON_DEMAND: ProxyHandler<StandIn> = {
  get(standIn, key): unknown {
    if (key === STAND_IN) return standIn;
    return key === "path" ? standIn.path : Reflect.get(standIn.read(), key);
  },
  // So that `in` and spreading see the whole note too.
  has: (standIn, key) => key in standIn.read(),
  ownKeys: (standIn) => Reflect.ownKeys(standIn.read()),
  getOwnPropertyDescriptor: (standIn, key) => Reflect.getOwnPropertyDescriptor(standIn.read(), key),
};

export const deferredNote = (standIn: StandIn): Note => new Proxy(standIn, ON_DEMAND) as unknown as Note;

export const standInOf = (note: Facts): StandIn | undefined => (note as { [STAND_IN]?: StandIn })[STAND_IN];

/** The `type` property as it is written, or "". Asking fetches nothing. */
export const typeOf = (note: Facts): string =>
  standInOf(note)?.type ?? textsOf(propertyOf(note, "type"))[0] ?? "";

/** The note behind a stand-in, which is quicker to read from. */
export const fetched = (note: Note): Note => standInOf(note)?.read() ?? note;
