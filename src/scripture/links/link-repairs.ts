import { idOf, type Link, propertyOf, textsOf } from "../../notes/note.ts";
import { derived } from "../../notes/remember.ts";
import { foldName, nameOf, relativePath, splitLink } from "../../notes/resolve.ts";
import { isTypo } from "../phrases.ts";
import { shortestTarget } from "./links.ts";
import type { CodelessScripture } from "../scripture.ts";

/** What a broken link probably meant. */
export interface Repair {
  readonly target: string;
  /** Display text that keeps the link reading as it did. */
  readonly text?: string;
  /** Why the link fails, where nothing else can have been meant. */
  readonly certain?: string;
}

/** Looking for a typo takes a pass over all names, so only this many broken links get a suggestion. */
const MOST_TYPO_SEARCHES = 30;

const loose = (name: string): string => foldName(name).replace(/[\s\-_.,:'’]+/g, "");

/** The files that go by each name. */
const namesOf = derived((scripture: CodelessScripture) => {
  const [aliases, names] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()];
  const add = (to: typeof names, name: string, path: string) =>
    to.set(name, (to.get(name) ?? new Set<string>()).add(path));
  for (const note of scripture.notes) {
    for (const alias of textsOf(propertyOf(note, "aliases"))) add(aliases, foldName(alias), note.path);
  }
  for (const path of scripture.files) add(names, loose(idOf(path)), path);
  for (const { id, title, path } of scripture.typed()) {
    for (const name of [title, id.slice(id.indexOf("-") + 1)]) add(names, loose(name), path);
  }
  return { aliases, names, typos: new Map<string, string | undefined>() };
});

const only = (paths: Iterable<string> = []): string | undefined => {
  const [first, second] = paths;
  return second === undefined ? first : undefined;
};

function nearFile(scripture: CodelessScripture, target: string): string | undefined {
  const { names, typos } = namesOf(scripture);
  const name = loose(idOf(target));
  if (names.has(name) || name.length < 4) return name ? only(names.get(name)) : undefined;
  if (!typos.has(name) && typos.size < MOST_TYPO_SEARCHES) {
    typos.set(name, only(names.get(only([...names.keys()].filter((other) => isTypo(name, other))) ?? "")));
  }
  return typos.get(name);
}

export function repairOf(scripture: CodelessScripture, link: Link, from: string): Repair | undefined {
  const { target } = splitLink(link.link);
  const resolver = scripture.resolver();
  const spell = (path: string) =>
    link.markdown ? relativePath(path, from) : shortestTarget(resolver, path, from);
  const aliased = [...(namesOf(scripture).aliases.get(foldName(target)) ?? [])];
  const extended = resolver.withExtension(target, from);
  const path = aliased[0] ?? extended[0] ?? nearFile(scripture, target);
  if (path === undefined) return undefined;
  const sure = aliased.length + extended.length === 1;
  if (aliased.length > 0) {
    return {
      target: spell(path),
      text: target,
      ...(sure && { certain: "Obsidian does not follow an alias" }),
    };
  }
  if (!sure) return { target: spell(path) };
  const extension = nameOf(path).replace(/.*\./, ".");
  return { target: target + extension, certain: "Only a note's extension may be left out" };
}

/** A link as it would be typed, for a message. */
export function shown({ link, markdown, embed }: Link, { target, text }: Partial<Repair> = {}): string {
  const written = target === undefined ? link : target + splitLink(link).subpath;
  return markdown
    ? `(${written.replaceAll(" ", "%20")})`
    : `${embed ? "!" : ""}[[${written}${text ? `|${text}` : ""}]]`;
}
