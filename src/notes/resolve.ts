import { groupBy } from "./group.ts";
import { wholeLink } from "./link-syntax.ts";
import { isHidden, isMarkdown } from "./note.ts";
import { remembered } from "./remember.ts";

export interface Resolver {
  /** The file that Obsidian opens for a target, without its subpath, written in the note at `from`. */
  resolve(target: string, from: string): string | undefined;
  /** The files between which Obsidian chooses by chance, or none when the target is clear. */
  ties(target: string, from: string): readonly string[];
  /** The files that a target would reach if it had their extension. */
  withExtension(target: string, from: string): readonly string[];
}

/** The subpath keeps its `#`, as in Obsidian's `parseLinktext`, and is "" when there is none. */
export function splitLink(link: string): { target: string; subpath: string } {
  const hash = link.indexOf("#");
  return hash < 0
    ? { target: link, subpath: "" }
    : { target: link.slice(0, hash).trim(), subpath: link.slice(hash) };
}

/** The target of a property's value that is one wikilink or Markdown link. */
export function linkTarget(value: string): string | undefined {
  const written = wholeLink(value);
  return written && splitLink(written.link.link).target;
}

/** The form in which Obsidian compares file names. */
export const foldName = (name: string): string =>
  (/[^ -~]/.test(name) ? name.normalize("NFC").replace(/[\u00A0\u202F]/g, " ") : name).toLowerCase();

/** With its closing slash, or "" at the root. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** What a file and every target that reaches it have in common: the name, in any letter case and without extensions. */
export const nameKey = remembered((path) =>
  // In capitals, since a small Greek sigma has two forms, which depend on what follows it.
  foldName(nameOf(path)).replace(/\..*/s, "").trim().toUpperCase(),
);

/** Where a path leads from the folder of `from`. It starts with `..` when it leaves the root. */
export function follow(target: string, from: string): string {
  const segments: string[] = [];
  for (const segment of (target.startsWith("/") ? target : folderOf(from) + target).split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments.join("/");
}

/** The path that leads from the folder of `from` to `path`. */
export function relativePath(path: string, from: string): string {
  const [there, here] = [path.split("/"), from.split("/").slice(0, -1)];
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return [...here.slice(shared).map(() => ".."), ...there.slice(shared)].join("/") || ".";
}

export const isRelative = (target: string): boolean => /(?:^|\/)\.\.?(?:\/|$)/.test(target);

const NONE: readonly string[] = [];

const visible = (paths = NONE): readonly string[] =>
  paths.some(isHidden) ? paths.filter((path) => !isHidden(path)) : paths;

export function createResolver(files: readonly string[]): Resolver {
  let byName: Map<string, string[]> | undefined;
  let byStem: Map<string, string[]> | undefined;

  /** The files named by the last part of a target, and the `extension` that was added to it if several remain. */
  const namesakes = remembered((target): { candidates: readonly string[]; extension?: string } => {
    byName ??= groupBy(files, (path) => foldName(nameOf(path)));
    const name = foldName(nameOf(target));
    const named = name.includes(".") ? visible(byName.get(name)) : NONE;
    const candidates = named.length > 0 ? named : visible(byName.get(`${name}.md`));
    const isSettled = candidates.length === 0 || (candidates.length === 1 && !target.includes("/"));
    return isSettled ? { candidates } : { candidates, extension: named.length > 0 ? "" : ".md" };
  });

  /** The best match, or all of the best if they tie. */
  function best(target: string, from: string): readonly string[] {
    const { candidates, extension } = namesakes(target);
    return extension === undefined ? candidates : choose(candidates, target, extension, from);
  }

  function choose(candidates: readonly string[], target: string, extension: string, from: string) {
    const wanted = foldName(target) + extension;
    const at = (path: string) => candidates.filter((candidate) => foldName(candidate) === path);
    const beside = () => at(follow(wanted, foldName(from)));
    let matches = wanted.startsWith("/") || isRelative(wanted) ? beside() : at(wanted);
    if (matches.length === 0) matches = beside();
    if (matches.length === 0) {
      matches = candidates.filter((path) => foldName(path).endsWith(`/${wanted}`));
      const below = matches.filter((path) => path.startsWith(folderOf(from)));
      if (below.length > 0) matches = below;
      const shortest = Math.min(...matches.map((path) => path.length));
      return matches.filter((path) => path.length === shortest).sort();
    }
    // Several files match only on a case-sensitive file system.
    const sameCase = matches.filter((path) => nameOf(path) === nameOf(target) + extension);
    return sameCase.length > 0 ? sameCase : matches.sort();
  }

  return {
    resolve: (target, from) => (target === "" ? from : best(target, from)[0]),
    ties(target, from) {
      if (target === "" || namesakes(target).candidates.length < 2) return NONE;
      const matches = best(target, from);
      return matches.length > 1 ? matches : NONE;
    },
    withExtension(target, from) {
      const stem = (path: string) => foldName(path).replace(/\.[^./]+$/, "");
      byStem ??= groupBy(visible(files.filter((path) => !isMarkdown(path))), (path) => stem(nameOf(path)));
      const extended = (path: string) => target + path.slice(path.lastIndexOf("."));
      return (byStem.get(nameOf(foldName(target))) ?? NONE).filter((path) =>
        best(extended(path), from).includes(path),
      );
    },
  };
}
