import { findAnchor, findGithubAnchor, githubAnchors, HEADING_ID } from "../notes/anchors.ts";
import { groupBy } from "../notes/group.ts";
import { type Facts, type Heading, type Link, sourceOf } from "../notes/note.ts";
import { once } from "../notes/remember.ts";
import {
  createResolver,
  foldName,
  folderOf,
  follow,
  isRelative,
  nameOf,
  splitLink,
} from "../notes/resolve.ts";
import { withoutQuery } from "../scripture/links/links.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { type Document, holds, type Mention, plain, stemOf } from "./document.ts";
import { type NoteDraft, isSpan } from "./draft.ts";
import { isInstructions } from "./shapes/instructions.ts";

/** What is needed to find a link's new destination. Paths are from the repository's root unless they are a note's. */
export interface LinkContext {
  readonly scripture: Scripture;
  readonly drafts: readonly NoteDraft[];
  /** The path of each origin's note. */
  readonly homes: ReadonlyMap<string, string>;
  /** What a note of the vault says, or will say after the import. */
  readonly factsAt: (path: string) => Facts | undefined;
  readonly isLinkable: (path: string) => boolean;
  readonly isPlainFile: (path: string) => boolean;
}

export interface Destination {
  /** From the repository's root. */
  readonly path: string;
  readonly subpath: string;
  /** Only a Markdown link can have this subpath. */
  readonly byGithub?: boolean;
  /** The link named a heading that its target never had. */
  readonly lostAnchor?: boolean;
}

const slugIn = (note: Facts, heading: string): string =>
  githubAnchors({ ...note, headings: [{ heading: plain(heading), level: 1, line: 1 }] })[0] ?? "";

const lettersOf = (text: string): string => foldName(text).replace(/[^\p{L}\p{N}]/gu, "");

/** Other renderers than Obsidian and GitHub take `{#id}` after a heading, or treat its punctuation otherwise. */
function headingAt(note: Facts, subpath: string): Heading | undefined {
  if (subpath.startsWith("#^") || subpath === "#") return undefined;
  const lines = findAnchor(note, subpath) ?? findGithubAnchor(note, subpath);
  return note.headings.find(({ line, heading }) =>
    lines
      ? line === lines.first
      : HEADING_ID.exec(heading)?.[1] === subpath.slice(1) || lettersOf(heading) === lettersOf(subpath),
  );
}

/** The subpath by which Obsidian finds a heading. Where that would find another heading, it is GitHub's anchor. */
function subpathOf(note: Facts, heading: Heading): Omit<Destination, "path"> {
  const parent = note.headings.findLast(({ line, level }) => line < heading.line && level < heading.level);
  const words = ({ heading }: Heading): string => `#${heading.replace(/[#|^[\]\\%<>`*:\s]+/g, " ").trim()}`;
  const forms = [words(heading), ...(parent ? [words(parent) + words(heading)] : [])];
  const found = forms.find((form) => findAnchor(note, form)?.first === heading.line);
  if (found && !heading.heading.includes("[")) return { subpath: found };
  return { subpath: `#${githubAnchors(note)[note.headings.indexOf(heading)] ?? ""}`, byGithub: true };
}

/** Gives the note that a document's plain mention of another now names, if it is surely that one. */
export function mentionFinder({ homes, isLinkable }: LinkContext) {
  const byName = groupBy(homes.keys(), nameOf);
  return ({ source }: Document, { path }: Mention): string | undefined => {
    const near = [source, ""]
      .map((base) => follow(path, base))
      .find((one) => homes.has(one) || isLinkable(one));
    const named = near ? [near] : (byName.get(nameOf(path)) ?? []).filter((one) => one.endsWith(`/${path}`));
    // An agent's instructions are the file itself, and no note.
    const [only] = named.length === 1 ? named : [];
    return only && only !== source && !isInstructions(only) ? homes.get(only) : undefined;
  };
}

/** Gives where a link of a source leads once the documents are notes, or nothing if it led nowhere before. */
export function destinationFinder({ scripture, drafts, homes, factsAt, isLinkable }: LinkContext) {
  const { prefix } = scripture;
  const origins = groupBy(homes.keys(), sourceOf);
  const draftsOf = groupBy(drafts, ({ document }) => document.source);
  const byName = groupBy(origins.keys(), (source) => foldName(stemOf(source)));
  const repository = once(() => createResolver(scripture.tree?.paths() ?? []));

  function fileFor(from: string, target: string, markdown: boolean | undefined): string | undefined {
    if (target === "") return from;
    const bare = withoutQuery(target);
    const spellings = [bare, `${bare}.md`, bare.replace(/\.html$/, ".md")];
    const near = [from, ""].flatMap((base) => spellings.map((one) => follow(one, base)));
    const exact = near.find((path) => origins.has(path) || (markdown && isLinkable(path)));
    if (exact !== undefined || (markdown && isRelative(target))) return exact;
    const named = (byName.get(foldName(nameOf(target).replace(/\.md$/i, ""))) ?? []).filter((source) =>
      foldName(`/${source}`).includes(foldName(`/${target}`)),
    );
    const inVault = scripture.resolver().resolve(target, "");
    return (
      named.find((source) => folderOf(source) === folderOf(from)) ??
      named[0] ??
      (inVault ? prefix + inVault : (repository().resolve(target, from) ?? near.find(isLinkable)))
    );
  }

  /** A heading of a document that is being split: the piece that took it, and its position among headings of the same name there. */
  function followHeading(source: string, subpath: string): Destination | undefined {
    const pieces = draftsOf.get(source) ?? [];
    const document = pieces[0]?.document;
    const heading = document && headingAt(document.facts, subpath);
    const section = document?.sections.find(({ start }) => document.lineAt(start) === heading?.line);
    if (!document || !section) return undefined;
    const has = ({ parts }: NoteDraft, at: number): boolean =>
      parts.some((part) => isSpan(part) && holds(part, at));
    const piece = pieces.find((draft) => has(draft, section.words.end - 1));
    const path = piece && homes.get(piece.origin);
    const note = path && factsAt(path);
    if (!note) return undefined;
    const slug = slugIn(note, section.title);
    const namesakes = document.sections.filter(
      ({ title, words }) => has(piece, words.end - 1) && slugIn(note, title) === slug,
    );
    const same = note.headings.filter((one) => slugIn(note, one.heading) === slug);
    // A journal's heading loses its date.
    const found =
      same[namesakes.indexOf(section)] ??
      note.headings.find((one) => slug.endsWith(`-${slugIn(note, one.heading).replace(/^\d{4}-/, "")}`));
    return { path: prefix + path, subpath: "", ...(found && subpathOf(note, found)) };
  }

  /** The first of these notes to have the anchor, or else the first. */
  function search(paths: readonly string[], subpath: string): Destination {
    for (const path of subpath.length > 1 ? paths : []) {
      const note = factsAt(path);
      const heading = note && headingAt(note, subpath);
      if (heading) return { path: prefix + path, ...subpathOf(note, heading) };
      const inHtml = note?.htmlAnchors?.some((id) => foldName(`#${id}`) === foldName(subpath));
      if (!note || inHtml || findAnchor(note, subpath))
        return { path: prefix + path, subpath, byGithub: inHtml };
    }
    const lostAnchor = !/^(?:#|#top|#readme|#L\d.*)?$/.test(subpath);
    return { path: prefix + (paths[0] ?? ""), subpath: "", lostAnchor };
  }

  return (document: Document, link: Omit<Link, "line">): Destination | undefined => {
    const { target, subpath } = splitLink(link.link);
    const file = fileFor(document.source, target, link.markdown);
    if (file === undefined) return undefined;
    const notes = [...new Set([file, ...(origins.get(file) ?? [])])].flatMap(
      (origin) => homes.get(origin) ?? [],
    );
    if (notes.length > 0) return (subpath && followHeading(file, subpath)) || search(notes, subpath);
    const inVault = file.startsWith(prefix) && scripture.noteAt(file.slice(prefix.length));
    return inVault ? search([inVault.path], subpath) : { path: file, subpath };
  };
}
