import { Refusal } from "../../errors.ts";
import type { Link } from "../../notes/note.ts";
import { follow, isRelative, nameOf, relativePath, splitLink } from "../../notes/resolve.ts";
import { shown } from "./link-repairs.ts";
import { beside, reach, withoutQuery } from "./links.ts";
import { readValue } from "../relations.ts";
import { buildScripture, type CodelessScripture, type TypedNote } from "../scripture.ts";
import { escapeRegExp } from "../../notes/source.ts";

/** One file's rename, with the vault on either side of it. No link has been mended in `after`. */
export interface FileMove {
  readonly from: string;
  readonly to: string;
  readonly before: CodelessScripture;
  readonly after: CodelessScripture;
  /** The file has its new name already, so only links that are broken now can have meant the old one. */
  readonly made: boolean;
}

export const withRename = (scripture: CodelessScripture, from: string, to: string): CodelessScripture =>
  buildScripture({
    ...scripture,
    files: scripture.files.map((path) => (path === from ? to : path)),
    notes: scripture.notes.map((note) => (note.path === from ? { ...note, path: to } : note)),
    exists: (path) => path === to || (path !== from && scripture.exists(path)),
  });

export const pathAfterMove = ({ from, to }: FileMove, path: string): string => (path === from ? to : path);

/**
 * A moved note's relative link may mean another file from its old folder. Until the rename such a link counts from
 * the repository's root, in a spelling that nobody types, so that even a second run knows it.
 */
const PINNED = "/./";

/** The relative form of a link that was pinned. */
export function unpinned(
  { prefix }: CodelessScripture,
  { link, markdown }: Link,
  from: string,
): string | undefined {
  const { target } = splitLink(link);
  if (!markdown || !target.startsWith(PINNED)) return undefined;
  return relativePath(follow(target, ""), prefix + from) + (target.endsWith("/") ? "/" : "");
}

type Style = "wikilink" | "markdown" | "card" | "id";

const leadsTo = (
  scripture: CodelessScripture,
  target: string,
  from: string,
  style: Style,
): string | undefined =>
  (style === "id" ? scripture.withId(target)?.path : undefined) ??
  reach(scripture, target, from, style === "markdown");

/** Whether a Markdown link is the exact path from its note, and so works on GitHub too. */
const isExact = (scripture: CodelessScripture, target: string, from: string, file: string): boolean =>
  beside(scripture.resolver(), target, from) === file || follow(withoutQuery(target), from) === file;

/** The ways to write a link to a file after the move, those most like the old one first. */
function spellings(move: FileMove, old: string, source: string, file: string, style: Style): string[] {
  const [from, to] = [pathAfterMove(move, source), pathAfterMove(move, file)];
  if (style === "card") return [to];
  const { before } = move;
  const relative = relativePath(to, from);
  const dotted = isRelative(relative) ? relative : `./${relative}`;
  const inRepository = `/${follow(to, before.prefix)}`;
  const forms = (): string[] => {
    if (old.startsWith("/"))
      return [before.resolver().resolve(old, source) === file ? `/${to}` : inRepository];
    if (style === "markdown" && (isRelative(old) || isExact(before, old, source, file)))
      return old.startsWith("./") ? [dotted] : [relative, dotted];
    return isRelative(old) ? [dotted] : old.includes("/") ? [to] : [nameOf(to), to];
  };
  const ending = style === "markdown" && !file.includes("?") ? (/\/?(?:\?.*)?$/.exec(old)?.[0] ?? "") : "";
  const lastResort = style === "markdown" ? [PINNED + inRepository.slice(1)] : [dotted, `/${to}`];
  const whole = [...forms(), ...lastResort].map((form) => form + ending);
  const all = /\.md(?:$|\?)/i.test(old)
    ? whole
    : [...whole.map((form) => form.replace(/\.md$/i, "")), ...whole];
  return all.filter((form) => !(style === "markdown" ? /#/ : /[#|]|\[\[|\]\]/).test(form));
}

/**
 * The target that keeps a link on its file, or none if it needs no change. It must not lead to another file
 * before the rename either, so that a move which was cut short can be run again.
 */
function respell(move: FileMove, old: string, source: string, style: Style): string | undefined {
  const { before, after } = move;
  const file = old ? leadsTo(before, old, source, style) : undefined;
  if (file === undefined) return undefined;
  const [from, to] = [pathAfterMove(move, source), pathAfterMove(move, file)];
  const reached = leadsTo(after, old, from, style);
  if (move.made && reached !== undefined) return undefined;

  const ties = before.resolver().ties(old, source);
  const leads = (target: string): boolean =>
    leadsTo(after, target, from, style) === to &&
    after
      .resolver()
      .ties(target, from)
      .every((tied) => target === old && ties.includes(tied));
  const wasExact = () => style === "card" || (style === "markdown" && isExact(before, old, source, file));
  const unmoved = from === source && to === file;
  const stillExact = () => (style === "card" ? to === file : isExact(after, old, from, to));
  if (leads(old) && (unmoved || (nameOf(to) === nameOf(file) && (!wasExact() || stillExact()))))
    return undefined;

  const target = spellings(move, old, source, file, style)
    .filter(leads)
    .find((one) => move.made || style === "card" || (leadsTo(before, one, source, style) ?? file) === file);
  if (target === undefined) {
    const link = shown({ link: old, line: 0, ...(style === "markdown" && { markdown: true }) });
    throw new Refusal(`${link} in ${source} could no longer reach ${to}. Choose another name or folder.`);
  }
  return target === old ? undefined : target;
}

/** `source` is the path of the link's note before the move. */
export const linkAfter = (move: FileMove, link: Link, source: string): string | undefined =>
  respell(
    move,
    splitLink(link.link).target,
    source,
    link.card ? "card" : link.markdown ? "markdown" : "wikilink",
  );

const WORD = String.raw`[\p{L}\p{N}_/-]`;

/** A relation's text that is not one link, such as "arc-a, arc-b" or "[[arc-a]] (why)", after the move. */
export function relationAfter(move: FileMove, note: TypedNote, key: string, text: string): string {
  const prose = note.schema.properties[key]?.prose ?? false;
  return readValue(move.before, note, text, prose).reduce((mended, { name, bare }) => {
    const target = respell(move, name, note.path, bare ? "id" : "wikilink");
    if (target === undefined) return mended;
    const literal = escapeRegExp(name);
    const place = bare
      ? String.raw`(?<=(?:^|,)\s*)${literal}(?!\.?${WORD}${prose ? "" : String.raw`| +[^\s,(]`})`
      : String.raw`(?<=\[\[\s*)${literal}(?=\s*[#|\]])`;
    return mended.replace(new RegExp(place, "giu"), () => target);
  }, text);
}
