import type { Link, Note } from "../../notes/note.ts";
import { follow, isRelative, nameOf, relativePath, type Resolver, splitLink } from "../../notes/resolve.ts";
import type { Scripture } from "../scripture.ts";

/** What is needed to work out where a link leads. */
export type LinkScope = Pick<Scripture, "resolver" | "exists" | "prefix">;

export const withoutQuery = (target: string): string => target.replace(/\?.*/, "");

/** Where GitHub takes a Markdown link: from the note's folder, or after a slash from the repository's root. */
function onGithub({ prefix, exists }: LinkScope, target: string, from: string): string | undefined {
  const path = relativePath(follow(withoutQuery(target), prefix + from), prefix);
  return exists(path) === false ? undefined : path;
}

/** The file of the vault at exactly this path from the note's folder. */
export const beside = (resolver: Resolver, target: string, from: string): string | undefined =>
  target.startsWith("/") ? undefined : resolver.resolve(`./${target}`, from);

/**
 * Where a link's target leads, as a path from the vault's root. Only a Markdown link can lead to a folder or out
 * of the vault; one that leaves the repository is not checked.
 */
export function reach(
  files: LinkScope,
  target: string,
  from: string,
  markdown?: boolean,
): string | undefined {
  const resolver = files.resolver();
  if (!markdown || target === "") return resolver.resolve(target, from);
  const inVault =
    beside(resolver, target, from) ?? (isRelative(target) ? undefined : resolver.resolve(target, from));
  return inVault ?? onGithub(files, target, from);
}

export const destinationOf = (files: LinkScope, { link, markdown }: Link, from: string): string | undefined =>
  reach(files, splitLink(link).target, from, markdown);

/** A template's `[[{{title}}]]` is not a link yet. */
export const isPlaceholder = (link: string): boolean => /\{\{.*\}\}|<%/.test(link);

/** Whether a link that leads nowhere is no mistake. */
export const mayDangle = ({ link, citation }: Link): boolean => citation ?? isPlaceholder(link);

/** The other notes that link to a file. */
export const backlinks = (scripture: Scripture, path: string): Note[] =>
  scripture.notes.filter(
    (note) =>
      note.path !== path && note.links.some((link) => destinationOf(scripture, link, note.path) === path),
  );

/** The shortest target that surely leads to a file: its name, or else its path. */
export function shortestTarget(resolver: Resolver, path: string, from: string): string {
  const whole = path.replace(/\.md$/i, "");
  const leads = (target: string) =>
    resolver.resolve(target, from) === path && resolver.ties(target, from).length === 0;
  return [nameOf(whole), whole].find(leads) ?? path;
}
