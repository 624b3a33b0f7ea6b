import { rewriteLinks } from "../notes/edit-links.ts";
import { isReadable, type Link } from "../notes/note.ts";
import { type Repair, repairOf, shown } from "../scripture/links/link-repairs.ts";
import { destinationOf, mayDangle } from "../scripture/links/links.ts";
import { compare } from "../scripture/scripture.ts";
import { fixCitations } from "./fix-citations.ts";
import { stillThere, type Workspace } from "./workspace.ts";

export interface LinkFix {
  readonly path: string;
  readonly line: number;
  readonly message: string;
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
