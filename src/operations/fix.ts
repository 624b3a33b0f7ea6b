import { rewriteLinks } from "../notes/edit-links.ts";
import { groupBy } from "../notes/group.ts";
import { isReadable, type Link } from "../notes/note.ts";
import { escapeRegExp } from "../notes/source.ts";
import type { FalseCitation } from "../scripture/citations.ts";
import { type Repair, repairOf, shown } from "../scripture/links/link-repairs.ts";
import { destinationOf, mayDangle } from "../scripture/links/links.ts";
import { compare } from "../scripture/scripture.ts";
import { stillThere, type Workspace } from "./workspace.ts";

export interface LinkFix {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

/** A citation is a whole code span, the end of a link, an entry of `code` or a line of a code block, never prose. */
function mendCitation(lines: string[], { line, text }: FalseCitation, instead: string): boolean {
  const quoted = escapeRegExp(text);
  const isEntry = text.includes("#") && /^\W*code\b/i.test(lines[line - 1] ?? "");
  const pattern = isEntry
    ? new RegExp(`(?<![\\w/])${quoted}(?![\\w.:])`, "g")
    : new RegExp(
        `(?<=\` ?)${quoted}(?= ?\`)|(?<=\\]\\(<?(?:https:\\S+/)?)${quoted}(?=[>) ])|(?<=^[\\s>]*)${quoted}(?=\\s*$)`,
        "g",
      );
  // The entries of `code` may be a list below its key.
  const at = lines.findIndex(
    (source, index) => (isEntry ? index >= line - 1 : index === line - 1) && source.search(pattern) >= 0,
  );
  if (at >= 0) lines[at] = (lines[at] ?? "").replace(pattern, () => instead);
  return at >= 0;
}

/** Rewrites the citations whose file or symbol has surely moved or been renamed. */
async function fixCitations(workspace: Workspace): Promise<LinkFix[]> {
  const { after, code } = await workspace.pending();
  const certain = ((await code?.falseCitations(after, after.notes, "ever")) ?? []).filter(
    ({ instead }) => instead?.certain,
  );
  const fixes: LinkFix[] = [];
  for (const [path, citations] of groupBy(certain, ({ path }) => path)) {
    const note = after.noteAt(path);
    if (!note || !isReadable(note)) continue;
    await workspace.update(path, (current) => {
      const lines = stillThere(path, current).split(/(?<=\n|\r(?!\n))/);
      for (const citation of citations) {
        const { line, text, instead } = citation;
        if (instead && mendCitation(lines, citation, instead.text))
          fixes.push({ path, line, message: `Changed \`${text}\` to \`${instead.text}\`.` });
      }
      return lines.join("");
    });
  }
  return fixes;
}

/** Repairs the links and citations that can have only one meaning, and reports each repair. */
export async function fix(workspace: Workspace): Promise<LinkFix[]> {
  const mends = await fixCitations(workspace);
  const scripture = await workspace.scripture({ noCode: true });
  for (const { path, links } of scripture.notes.filter(isReadable)) {
    const sureRepair = (link: Link): Repair | undefined => {
      const repair =
        !link.card && !mayDangle(link) && destinationOf(scripture, link, path) === undefined
          ? repairOf(scripture, link, path)
          : undefined;
      return repair?.certain ? repair : undefined;
    };
    if (!links.some((link) => link.unquoted ?? sureRepair(link))) continue;

    const mend = (link: Link): Repair | undefined => {
      const repair = sureRepair(link);
      const tell = (message: string) => mends.push({ path, line: link.line, message });
      if (link.unquoted) tell(`Put ${shown(link)} in quotes.`);
      if (repair) tell(`Changed ${shown(link)} to ${shown(link, repair)}.`);
      return repair;
    };
    await workspace.update(path, (text) =>
      rewriteLinks(path, stillThere(path, text), workspace.parser, { link: mend, quote: true }),
    );
  }
  return mends.sort((a, b) => compare(a.path, b.path) || a.line - b.line);
}
