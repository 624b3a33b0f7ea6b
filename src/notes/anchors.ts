import type { Facts, Heading } from "./note.ts";
import { either } from "./pattern.ts";
import { derived, remembered } from "./remember.ts";
import { foldName } from "./resolve.ts";

/** Lines of a note, from 1. `last` is Infinity at the end of the note. */
export interface Lines {
  readonly first: number;
  readonly last: number;
}

/** An id at the end of a heading, as site generators take it: `{#id}`, `{: #id }` or `{#id .class}`. */
export const HEADING_ID = /\{:? *#([^\s{}]+)(?: [^{}\n]*)?\}[ \t#]*$/m;

/** A heading without the marks that Obsidian ignores, some of which would end a link. */
export const linkable = (heading: string): string =>
  heading.replace(/[!"#$%&()*+,.:;<=>?@^`{|}~/[\]\\\s]+/g, " ").trim();

/** The form in which Obsidian compares headings. */
export const foldHeading = remembered((heading) => linkable(foldName(heading)));

/** A heading and all that lies under it. */
export function linesUnder(note: Pick<Facts, "headings">, heading: Heading): Lines {
  const next = note.headings.find(({ line, level }) => line > heading.line && level <= heading.level);
  return { first: heading.line, last: next ? next.line - 1 : Infinity };
}

/** Each name after the first is looked for among the later, deeper headings. */
function findHeading(note: Facts, names: readonly string[]): Heading | undefined {
  let [found, level] = [0, 0];
  const wanted = names.map(foldHeading);
  for (const heading of note.headings) {
    if (heading.level <= level || foldHeading(heading.heading) !== wanted[found]) continue;
    if (++found === wanted.length) return heading;
    level = heading.level;
  }
  return undefined;
}

const namesIn = remembered((subpath) => subpath.split("#").filter((name) => name.trim()));

/** What `#Heading`, `#Heading#Subheading` or `#^block` names in Obsidian. */
export function findAnchor(note: Facts, subpath: string): Lines | undefined {
  const names = namesIn(subpath);
  const first = names[0];
  if (first === undefined) return { first: 1, last: Infinity };
  if (names.length === 1 && first.startsWith("^")) {
    const id = first.slice(1).trim().toLowerCase();
    const block = Object.hasOwn(note.blocks, id) ? note.blocks[id] : undefined;
    return block && { first: block[0], last: block[1] };
  }
  const heading = findHeading(note, names);
  return heading && linesUnder(note, heading);
}

/** What rendering takes out of a heading. The named groups are the text that stays. */
const MARKUP = new RegExp(
  either(
    /`(?<code>[^`]*)`/,
    /!\[[^[\]]*\]\([^()]*\)/, // an image
    /\]\([^()]*\)/, // a link's destination
    /<\/?[a-z][^<>]*>|&\w+;/, // HTML
    /(?<![\w\\])(?<marks>__?)(?<stressed>[^_]+)\k<marks>(?!\w)/,
  ),
  "gi",
);

/** GitHub makes its anchor from the heading as rendered. */
const githubSlugOf = remembered((heading) => {
  const rendered = heading.replace(MARKUP, "$<code>$<stressed>");
  return foldName(rendered)
    .replace(/[^\p{L}\p{M}\p{N}\p{Pc} -]/gu, "")
    .replaceAll(" ", "-");
});

/** The anchors that GitHub gives to a note's headings, in their order. */
export const githubAnchors = derived((note: Facts): readonly string[] => {
  const seen = new Map<string, number>();
  return note.headings.map(({ heading }) => {
    const slug = githubSlugOf(heading);
    const count = seen.get(slug) ?? 0;
    seen.set(slug, count + 1);
    return count === 0 ? slug : `${slug}-${count}`;
  });
});

/** What `#my-heading` names on GitHub. */
export function findGithubAnchor(note: Facts, subpath: string): Lines | undefined {
  // None has a space, and the anchors are slow to make.
  if (subpath.includes(" ")) return undefined;
  const heading = note.headings[githubAnchors(note).indexOf(foldName(subpath.slice(1)))];
  return heading && linesUnder(note, heading);
}
