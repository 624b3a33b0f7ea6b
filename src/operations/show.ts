import { Failure } from "../errors.ts";
import type { Lines } from "../notes/anchors.ts";
import { wholeLink } from "../notes/link-syntax.ts";
import { idOf, type Note } from "../notes/note.ts";
import { isLabel, numberedLines } from "../notes/numbered.ts";
import { splitLink } from "../notes/resolve.ts";
import { sectionRange } from "../notes/sections.ts";
import { type Shown, shownNote } from "../reports/show.ts";
import { checkboxesOf } from "../scripture/criteria.ts";
import { isHistory } from "../scripture/history.ts";
import { some } from "../scripture/phrases.ts";
import { type CodelessScripture, ignoringCode } from "../scripture/scripture.ts";
import { nearestNames } from "../scripture/suggest.ts";
import { findFile, lookUp, withAlias } from "./find.ts";
import { trustIn } from "./trust.ts";
import type { Workspace } from "./workspace.ts";

function linesAt(scripture: CodelessScripture, note: Note, subpath: string): Lines {
  const [id, name, typed] = [idOf(note.path), subpath.slice(1), scripture.typedAt(note.path)];
  const section = sectionRange(note, name);
  if (section) return section;
  // A checkbox among an arc's exit criteria goes by the arc's id and its number.
  const box = typed?.type === "arc" && checkboxesOf(scripture, typed).find((one) => one.id === id + subpath);
  if (box) return { first: box.line, last: box.line };
  const numbered = numberedLines(note, scripture.text(note.path), name);
  if (numbered) return numbered;

  const isBlock = name.startsWith("^");
  const names = isBlock
    ? Object.keys(note.blocks).map((block) => `#^${block}`)
    : note.headings.map(({ heading }) => `#${heading}`);
  const near = nearestNames(subpath, names);
  const advice =
    near.length > 0 ? `Did you mean ${near.join(", ")}?` : `It has ${some(names, 12) || "none"}.`;
  throw new Failure(`${id} has no ${isBlock ? "block" : "heading"} "${name}". ${advice}`);
}

/** The note that states a label such as `I-7`. A charter's word comes first, and history's last. */
function noteStating(scripture: CodelessScripture, label: string): string | undefined {
  const all = scripture.notes.filter((note) => numberedLines(note, scripture.text(note.path), label));
  const charters = all.filter(({ path }) => scripture.typedAt(path)?.type === "charter");
  const [first, ...others] =
    [charters, all.filter((note) => !isHistory(ignoringCode(scripture), note)), all].find(
      (notes) => notes.length > 0,
    ) ?? [];
  if (!first || others.length === 0) return first?.path;
  const names = [first, ...others].map(({ path }) => `${idOf(path)}#${label}`);
  throw new Failure(`Several notes state ${label}. Name one: ${some(names, 6)}`);
}

/** What `ID`, `ID#HEADING`, `ID#^BLOCK`, `ID#LABEL` or a label alone names. A path or a link will do for the id. */
export async function show(workspace: Workspace, name: string): Promise<Shown> {
  const notes = await workspace.scripture({ noCode: true });
  // A file's own name may hold a hash.
  const whole = !wholeLink(name) && lookUp(notes, name) !== undefined;
  const stating = !whole && isLabel(name) && !withAlias(notes, name) && noteStating(notes, name);
  const { target, subpath } = whole
    ? { target: name, subpath: "" }
    : stating
      ? { target: stating, subpath: `#${name}` }
      : splitLink(wholeLink(name)?.link.link ?? name.trim());
  const path = findFile(notes, target);
  const note = notes.noteAt(path);
  if (!note) throw new Failure(`${path} is not a note of this vault, so there is no text to show.`);
  const fault = note.faults.find(({ whole }) => whole);
  if (fault) throw new Failure(`${path}: ${fault.message}`);
  const lines = subpath.length > 1 ? linesAt(notes, note, subpath) : undefined;
  const shown = shownNote(ignoringCode(notes), note, lines);
  // Only the code can tell a stale proof from a current one, and asking git for it takes time.
  const { relations, links, backlinks } = shown;
  const near = [shown, ...relations.outgoing, ...relations.incoming, ...links, ...backlinks];
  const needsCode = near.some(({ type }) => type === "criterion");
  const { stale, falseCitations } = (await trustIn(workspace, notes, [path]))(path);
  const own = falseCitations?.filter(({ line }) => !lines || (line >= lines.first && line <= lines.last));
  const whatIsShown = needsCode ? shownNote(await workspace.scripture(), note, lines) : shown;
  return { ...whatIsShown, stale, falseCitations: own };
}
