import { findAnchor, findGithubAnchor, foldHeading, githubAnchors } from "../notes/anchors.ts";
import { sortBy } from "../notes/group.ts";
import { isMarkdown, isReadable, type Link, type Note } from "../notes/note.ts";
import { foldName, splitLink } from "../notes/resolve.ts";
import { sectionRange } from "../notes/sections.ts";
import { shown } from "../scripture/links/link-repairs.ts";
import { destinationOf, mayDangle } from "../scripture/links/links.ts";
import { some } from "../scripture/phrases.ts";
import { eachNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

/** What a browser finds on any page, and on any file's source. */
const ALWAYS_THERE = /^#(?:top|readme|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?)$/;

/** A part of an Excalidraw drawing. It is named in the drawing's data, which is mostly compressed. */
const DRAWING_PART = /^#\^(?:area|group|frame|clippedframe|taskbone)=|^#(?:area|group|frame|clippedframe)=/;

function isThere(note: Note, subpath: string, markdown: boolean | undefined): boolean {
  if (findAnchor(note, subpath) || DRAWING_PART.test(subpath)) return true;
  if (!markdown) return false;
  const id = foldName(subpath.slice(1));
  const inHtml = note.htmlAnchors?.some((anchor) => foldName(anchor) === id) ?? false;
  return inHtml || ALWAYS_THERE.test(subpath) || findGithubAnchor(note, subpath) !== undefined;
}

function advice(note: Note, subpath: string, { markdown }: Link): string {
  if (subpath.startsWith("#^")) return `End the block with " ${subpath.slice(1)}", or correct the link.`;
  if (note.headings.length === 0) return "That note has no headings.";
  const names = markdown ? githubAnchors(note) : note.headings.map(({ heading }) => heading);
  const near = sectionRange(note, subpath.slice(subpath.lastIndexOf("#") + 1));
  const meant = names[note.headings.findIndex(({ line }) => line === near?.first)];
  if (meant) return `Did you mean #${meant}?`;
  // A heading is mostly reworded in part, so those that share a word with the link come first.
  const words = foldHeading(subpath).split(/[-_ ]/);
  const shared = (name: string) => words.filter((word) => foldHeading(name).includes(word)).length;
  const likeliest = sortBy(names, (name) => -shared(name)).map((name) => `#${name}`);
  return `It has ${some(likeliest, 5)}.`;
}

export const anchorBroken: Rule = {
  name: "anchor-broken",
  level: "error",
  summary: "A link or an embed names a heading or a block that its note does not have.",
  example: {
    before: { "Home.md": "See [[Rota#Nights]].\n", "Rota.md": "## Nights\n" },
    wrong: { "Rota.md": "## Evenings\n" },
    right: { "Rota.md": "## Evenings\n", "Home.md": "See [[Rota#Evenings]].\n" },
  },
  checks: [
    eachNote(["files", "paths", "outlines"], function* ({ path, links }, view) {
      for (const link of links) {
        if (!link.link.includes("#") || mayDangle(link)) continue;
        const { subpath } = splitLink(link.link);
        const note = view.outlineAt(destinationOf(view, link, path) ?? "");
        if (!note || !isMarkdown(note.path) || isThere(note, subpath, link.markdown)) continue;
        // Footnotes are not indexed, and an unreadable note is reported once, by its own rule.
        if (subpath.startsWith("#[^") || !isReadable(note)) continue;
        const kind = subpath.startsWith("#^") ? "block" : "heading";
        yield {
          path,
          line: link.line,
          message: ({ noteAt }) =>
            `${shown(link)} names no ${kind} of ${note.path}. ${advice(noteAt(note.path) ?? note, subpath, link)}`,
          key: foldHeading(subpath),
          about: note.path,
          portable: true,
        };
      }
    }),
  ],
};
