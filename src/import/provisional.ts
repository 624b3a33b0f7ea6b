// Until an import is committed, another may take back its notes, as long as nobody has edited them.
import { readFileSync } from "node:fs";
import { idOf, type Note, originOf, sourceOf } from "../notes/note.ts";
import { nameOf } from "../notes/resolve.ts";
import type { Change } from "../rules/rule.ts";
import { statusOf } from "../scripture/properties.ts";
import { buildScripture, type Scripture } from "../scripture/scripture.ts";
import { shipped } from "../system/package.ts";
import { CHARTERS } from "./charters.ts";
import type { NoteDraft } from "./draft.ts";
import { isEdited, stampIn } from "./stamp.ts";
import { HELD } from "./tools/tasks.ts";

/** A note to take back. `blank` is the outline whose place it took. */
export interface Provisional {
  readonly path: string;
  readonly origin: string;
  readonly type?: string;
  readonly old: string;
  readonly blank?: string;
}

/** The uncommitted, unedited notes of these sources, and the folders' ledgers that came with them. */
export function provisionalNotes(
  { before, after }: Change,
  sources: readonly string[],
  chosen: readonly string[],
): Provisional[] {
  const committed = new Set(before?.notes.map(originOf));
  const all = after.notes.flatMap((note): Provisional[] => {
    const [origin, stamp, { path }] = [originOf(note), stampIn(note), note];
    if (!before || !origin || !stamp || committed.has(origin) || isEdited(after.text(path), stamp)) return [];
    const type = after.typedAt(path)?.type;
    const isOutline = type === "charter" && CHARTERS.some((name) => `${name}.md` === nameOf(path));
    const blank = before.noteAt(path) ? before.text(path) : undefined;
    // A note that was committed under another source has only moved.
    if (blank !== undefined && originOf(before.noteAt(path) as Note)) return [];
    const template = isOutline ? readFileSync(shipped(`vault-template/${nameOf(path)}`), "utf8") : undefined;
    return [{ path, origin, type, old: after.text(path), blank: blank ?? template }];
  });
  const named = new Set([...sources, ...chosen]);
  const own = all.filter(({ origin }) => named.has(sourceOf(origin)) || named.has(origin));
  const hasLedgers = own.some(({ type }) => type === "ledger");
  return [...new Set([...own, ...all.filter(({ origin }) => hasLedgers && origin.endsWith("/"))])];
}

/** Open questions about tasks that their tool holds back no longer, unless someone has edited or mentioned them. */
export function lapsedQuestions(scripture: Scripture, drafts: readonly NoteDraft[]): Provisional[] {
  return scripture.ofType("question").flatMap((question): Provisional[] => {
    const { note, path } = question;
    const [origin, stamp] = [originOf(note), stampIn(note)];
    if (!origin?.endsWith(HELD) || !stamp || statusOf(question) !== "open") return [];
    const own = drafts.filter(({ document }) => document.source === sourceOf(origin));
    if (own.length === 0 || own.some((draft) => draft.origin === origin)) return [];
    const old = scripture.text(path);
    const isMentioned = scripture.notes.some(
      (other) => other.path !== path && scripture.text(other.path).includes(idOf(path)),
    );
    return isMentioned || isEdited(old, stamp) ? [] : [{ path, origin, old }];
  });
}

/** The vault as it would be with these notes taken back. */
export function withoutNotes(
  scripture: Scripture,
  notes: readonly Provisional[],
  read: (path: string, text: string) => Note,
): Scripture {
  if (notes.length === 0) return scripture;
  const blanks = new Map(notes.map(({ path, blank }) => [path, blank]));
  return buildScripture({
    ...scripture,
    files: scripture.files.filter((path) => !blanks.has(path) || blanks.get(path) !== undefined),
    notes: [
      ...scripture.notes.filter(({ path }) => !blanks.has(path)),
      ...notes.flatMap(({ path, blank }) => (blank === undefined ? [] : read(path, blank))),
    ],
    text: (path) => blanks.get(path) ?? scripture.text(path),
  });
}
