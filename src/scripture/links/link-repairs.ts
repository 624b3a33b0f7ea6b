import { addTo, groupBy } from "../../notes/group.ts";
import { fetched, idOf, type Link, propertyOf, textsOf } from "../../notes/note.ts";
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

/** Looking for a typo takes a pass over many names, so only this many broken links get a suggestion. */
const MOST_TYPO_SEARCHES = 30;

const loose = (name: string): string => foldName(name).replace(/[\s\-_.,:'’]+/g, "");

/** The notes that have each alias. */
const aliasesOf = derived((scripture: CodelessScripture) => {
  const aliases = new Map<string, string[]>();
  for (const note of scripture.notes.map(fetched))
    for (const alias of textsOf(propertyOf(note, "aliases"))) addTo(aliases, foldName(alias), note.path);
  return aliases;
});

/** The files that go by each name. */
const namesOf = derived((scripture: CodelessScripture) => {
  const names = groupBy(scripture.files, (path) => loose(idOf(path)));
  for (const { id, title, path } of scripture.typed()) {
    for (const name of [title, id.slice(id.indexOf("-") + 1)]) addTo(names, loose(name), path);
  }
  const byLength = groupBy(names.keys(), ({ length }) => length);
  return { names, byLength, typos: new Map<string, string | undefined>() };
});

const only = (paths: readonly string[] = []): string | undefined =>
  new Set(paths).size === 1 ? paths[0] : undefined;

function nearFile(scripture: CodelessScripture, target: string): string | undefined {
  const { names, byLength, typos } = namesOf(scripture);
  const name = loose(idOf(target));
  if (names.has(name) || name.length < 4) return name ? only(names.get(name)) : undefined;
  if (!typos.has(name) && typos.size < MOST_TYPO_SEARCHES) {
    const near = [-1, 0, 1].flatMap((more) =>
      (byLength.get(name.length + more) ?? []).filter((other) => isTypo(name, other)),
    );
    typos.set(name, only(names.get(only(near) ?? "")));
  }
  return typos.get(name);
}

export function repairOf(scripture: CodelessScripture, link: Link, from: string): Repair | undefined {
  const { target } = splitLink(link.link);
  const resolver = scripture.resolver();
  const spell = (path: string) =>
    link.markdown ? relativePath(path, from) : shortestTarget(resolver, path, from);
  const aliased = [...new Set(aliasesOf(scripture).get(foldName(target)))];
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
