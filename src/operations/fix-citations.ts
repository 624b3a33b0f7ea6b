import { groupBy } from "../notes/group.ts";
import { isReadable } from "../notes/note.ts";
import type { FalseCitation } from "../scripture/citations.ts";
import type { LinkFix } from "./fix.ts";
import { stillThere, type Workspace } from "./workspace.ts";
import { escapeRegExp } from "../notes/source.ts";

/** A citation is a whole code span, the end of a link, an entry of `code` or a line of a code block, never prose. */
function mended(lines: string[], { line, text }: FalseCitation, instead: string): boolean {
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
export async function fixCitations(workspace: Workspace): Promise<LinkFix[]> {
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
        if (instead && mended(lines, citation, instead.text))
          fixes.push({ path, line, message: `Changed \`${text}\` to \`${instead.text}\`.` });
      }
      return lines.join("");
    });
  }
  return fixes;
}
