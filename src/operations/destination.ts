import { Failure, Refusal } from "../errors.ts";
import { idOf, isHidden, isMarkdown } from "../notes/note.ts";
import { foldName, folderOf, linkTarget, nameOf } from "../notes/resolve.ts";
import type { CodelessScripture } from "../scripture/scripture.ts";

/** A folder as the vault spells it, since most file systems would put `Arcs/x` into `arcs/`. */
export function knownFolder({ files }: CodelessScripture, folder: string): string | undefined {
  const [folded, depth] = [foldName(folder), folder.split("/").length - 1];
  const inside =
    files.find((path) => path.startsWith(folder)) ?? files.find((path) => foldName(path).startsWith(folded));
  return inside && `${inside.split("/", depth).join("/")}/`;
}

/**
 * The path that a new name stands for. Without a slash it stays in the file's folder; with one it counts from the
 * vault's root; with one at its end it is a folder.
 */
export function destinationFor(scripture: CodelessScripture, from: string, typed: string): string {
  const { prefix } = scripture;
  const given = linkTarget(typed) ?? typed;
  if (/^[/~]|(?:^|\/)\.\.(?:\/|$)/.test(given)) {
    throw new Failure(`${typed} lies outside the vault. Give a name, or a path from the vault's root.`);
  }
  const hasPrefix = prefix !== "" && given.startsWith(prefix) && !knownFolder(scripture, prefix);
  const path = given.slice(hasPrefix ? prefix.length : 0).replace(/^\.\//, "");
  const folder = given.includes("/")
    ? path
        .split("/")
        .slice(0, -1)
        .reduce(
          (above, name) => knownFolder(scripture, `${above}${name}/`) ?? `${above}${checkId(name)}/`,
          "",
        )
    : folderOf(from);
  if (isHidden(folder)) throw new Failure(`The vault does not see ${folder}. Choose another folder.`);
  if (given.endsWith("/")) return folder + nameOf(from);

  const extension = /\.[^./]+$/.exec(from)?.[0] ?? "";
  const name = nameOf(path);
  const hasExtension = name.toLowerCase().endsWith(extension.toLowerCase());
  if (!hasExtension && knownFolder(scripture, `${path}/`)) {
    throw new Failure(
      `${path} is a folder. Write ${path}/ to move into it, or ${given}${extension} for that name.`,
    );
  }
  if (!hasExtension && (isMarkdown(from) ? /\.(?:canvas|base)$/i : /\.[a-z]\w{1,5}$/i).test(name)) {
    throw new Failure(`${nameOf(from)} must keep its extension. End the new name in ${extension}.`);
  }
  return folder + checkId(hasExtension ? name.slice(0, name.length - extension.length) : name) + extension;
}

/** Names that differ only in letter case are one name on most machines that will check the vault out. */
export function refuseIfTaken(scripture: CodelessScripture, from: string, to: string): void {
  const taken =
    scripture.files.find((path) => path !== from && foldName(path) === foldName(to)) ??
    (foldName(from) !== foldName(to) && scripture.exists(to) ? to : undefined);
  if (taken) throw new Refusal(`${taken} exists already. Choose another name.`);
  const twin = scripture.typedAt(from) && scripture.withId(idOf(to));
  if (twin && twin.path !== from) {
    throw new Refusal(`${twin.path} has the id ${twin.id} already. Choose another name.`);
  }
}

const LONGEST_SLUG = 60;

/** A title as part of a file name: lower case, words of any script joined by dashes. */
export function slugOf(title: string): string {
  const plain = title
    .normalize("NFKD")
    .replace(/(?<=\p{sc=Latin})\p{M}+|['’]/gu, "")
    .normalize("NFC")
    .toLowerCase();
  const slug = plain.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "";
  const start = Array.from(slug).slice(0, LONGEST_SLUG).join("");
  return start === slug || slug[start.length] === "-" ? start : start.replace(/-[^-]*$/, "");
}

/** An id must work as a file name on every system, and inside a wikilink. */
export function checkId(id: string): string {
  if (
    /^[^.\s]/.test(id) &&
    !/[#^[\]|\\/:*"<>?\p{Cc}]|[.\s]$/u.test(id) &&
    new TextEncoder().encode(id).length <= 240
  )
    return id;
  throw new Failure(
    `"${id}" cannot be an id. Expected up to 240 bytes, with none of # ^ [ ] | \\ / : * " < > ? and no dot or space at either end.`,
  );
}
