import { findAnchor, findGithubAnchor, foldHeading, githubAnchors, linkable } from "../../notes/anchors.ts";
import { type Retarget, rewriteLinks, type Rewrites } from "../../notes/edit-links.ts";
import { type Link, type Note, textsOf } from "../../notes/note.ts";
import type { Parser } from "../../notes/read.ts";
import { derived } from "../../notes/remember.ts";
import { linkTarget, splitLink } from "../../notes/resolve.ts";
import { destinationOf } from "./links.ts";
import { linkAfter, type FileMove, relationAfter } from "./moved-links.ts";
import { canonical } from "../schema.ts";

/** The subpath that names in `now` the heading that `subpath` named in `old`. */
function subpathAfter(old: Note, now: Note, subpath: string, markdown?: boolean): string | undefined {
  if (findAnchor(old, subpath)) {
    if (findAnchor(now, subpath)) return undefined;
    return subpath.replace(/[^#]+/g, (name) => {
      const at = old.headings.findIndex(({ heading }) => foldHeading(heading) === foldHeading(name));
      return linkable(now.headings[at]?.heading ?? name);
    });
  }
  const line = markdown && findGithubAnchor(old, subpath)?.first;
  const slug = githubAnchors(now)[old.headings.findIndex((heading) => heading.line === line)];
  return slug === undefined || findGithubAnchor(now, subpath)?.first === line ? undefined : `#${slug}`;
}

/** The notes that a move must edit, by their paths before it, in the order in which to write them. */
export function mendsFor(move: FileMove, parse: Parser): { path: string; rewrites: Rewrites }[] {
  const { before } = move;

  // A heading that holds a mended link reads differently afterwards, so links to that heading must follow.
  const reheaded = derived((note: Note): Note | undefined => {
    const mend = (link: Link) => linkAfter(move, link, note.path);
    const lines = new Set(note.links.filter(mend).map(({ line }) => line));
    if (!note.headings.some(({ line }) => lines.has(line))) return undefined;
    const headings = note.headings.map((one) => ({
      ...one,
      heading: rewriteLinks(note.path, `# ${one.heading}`, parse, {
        link: (link) => ({ target: mend(link) }),
      }).slice(2),
    }));
    return { ...note, headings };
  });

  function retarget(link: Link, source: string): Retarget | undefined {
    const target = linkAfter(move, link, source);
    const { subpath: typed } = splitLink(link.link);
    const old = typed ? before.noteAt(destinationOf(before, link, source) ?? "") : undefined;
    const now = old && reheaded(old);
    const subpath = now && subpathAfter(old, now, typed, link.markdown);
    return (target ?? subpath) ? { target, subpath } : undefined;
  }

  const mends = before.notes.flatMap((note) => {
    const { path } = note;
    const typed = before.typedAt(path);
    const value = (text: string, property: string): string => {
      const key = typed && canonical(typed.schema.properties, property);
      const isRelation = key && typed.schema.properties[key]?.kind === "relation";
      return isRelation && linkTarget(text) === undefined ? relationAfter(move, typed, key, text) : text;
    };
    const rewrites: Rewrites = { link: (link) => retarget(link, path), value };
    const changes =
      note.links.filter((link) => retarget(link, path)).length > 0 ||
      Object.entries(typed ? note.frontmatter : {}).some(([key, held]) =>
        textsOf(held).some((text) => value(text, key) !== text),
      );
    return changes ? { path, rewrites, last: reheaded(note) !== undefined } : [];
  });
  // Once a heading has changed, a second run can no longer tell which links meant it.
  return mends.sort((a, b) => Number(a.last) - Number(b.last));
}
