// What a write or a commit adds to the notes that it answers, signs or decides: the architect's record, or the name
// of the agent who passed the act on.
import { Refusal } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import type { Note } from "../notes/note.ts";
import { actsAtStake } from "../rules/act-unconfirmed.ts";
import { isImported } from "../rules/judging/judge.ts";
import { earlier, isTouched } from "../rules/judging/identity.ts";
import type { Change } from "../rules/rule.ts";
import {
  actOf,
  ARCHITECT,
  claimOf,
  CONFIRMATION,
  isOnRecord,
  RELAYED_BY,
  relayerOf,
  settlementOf,
  takesActs,
} from "../scripture/authority.ts";
import { isSameContent, recordOf } from "../scripture/confirmation.ts";
import { names, valueOf, withStatus } from "../scripture/properties.ts";
import { canonical, fold } from "../scripture/schema.ts";
import {
  type BareScripture,
  type Scripture,
  typedNote,
  type TypedNote,
  withNotes,
} from "../scripture/scripture.ts";
import { assign, type Assignment, type PropertyUpdates, updatesFor } from "./assignments.ts";
import type { Workspace } from "./workspace.ts";

export interface Writer extends Pick<Workspace, "agent" | "byArchitect"> {
  /** Git's `user.name`, by which `decided-by` may name the architect too. */
  readonly userName?: string;
}

/** The properties that put an act on record, for the note as it reads now. */
export const confirming = (scripture: BareScripture, note: TypedNote, act: string): PropertyUpdates => ({
  [CONFIRMATION]: recordOf(scripture, note, act),
  [RELAYED_BY]: undefined,
});

/** `isDeliberate`: the writer has just named the note's status or answer, even if that changed nothing. */
function recordFor(
  change: Change,
  note: TypedNote,
  writer: Writer,
  isDeliberate = false,
): PropertyUpdates | undefined {
  const { before = change.after, after } = change;
  const old = earlier(change, note);
  const act = settlementOf(after, note);
  const without = (...keys: string[]): PropertyUpdates | undefined =>
    keys.some((key) => valueOf(note, key))
      ? Object.fromEntries(keys.map((key) => [key, undefined]))
      : undefined;
  // A record that outlived its act would let an agent bring that act back.
  if (!act && writer.byArchitect && old && settlementOf(before, old))
    return without(RELAYED_BY, CONFIRMATION);
  const isNamed = [ARCHITECT, writer.userName ?? ""].some((name) => names(note, "decided-by", name));
  // Someone who changes a status in an editor often leaves `decided-by` as it was.
  const isLeftOver =
    old &&
    valueOf(old, "decided-by") === valueOf(note, "decided-by") &&
    (act === "rejected" || actOf(after, note));
  const isOwn = writer.byArchitect && (isNamed || !valueOf(note, "decided-by") || isLeftOver);
  const isReworded =
    old && isTouched(change, old) && isOnRecord(before, old) && !isSameContent(before, old, after, note);
  if (act && isOwn && (isDeliberate || (isReworded && !relayerOf(after, note))))
    return confirming(after, note, act);
  if (!act || isOnRecord(after, note)) return without(RELAYED_BY);
  if (relayerOf(after, note)) return undefined;

  const isNew = !old || claimOf(before, old) !== claimOf(after, note) || relayerOf(before, old) !== undefined;
  if (isOwn && isNew) return confirming(after, note, act);
  const becomesAct = isNew
    ? isNamed || actOf(after, note)
    : isReworded || (actOf(after, note) && !actOf(before, old));
  // An agent's everyday decision becomes an act when someone else names it in a waiver or an amendment.
  const isAnothers = !isNamed && !isReworded && (writer.byArchitect === true || !isNew);
  const agent = (isAnothers && valueOf(note, "decided-by")) || writer.agent;
  return becomesAct ? { [RELAYED_BY]: `${agent} (${claimOf(after, note)})` } : undefined;
}

/** The properties to add for the acts that a change makes, by path. */
export function recordsFor(change: Change, writer: Writer): Map<string, PropertyUpdates> {
  return new Map(
    actsAtStake(change).flatMap((note) => {
      // A note that cannot be read is for the rules to report.
      const isWritable = note.note.faults.length === 0 && !isImported(change, note.path);
      const settings = isWritable && recordFor(change, note, writer);
      return settings ? [[note.path, settings] as const] : [];
    }),
  );
}

/** One note's text before and after an operation edits it. A new note has no `old`. */
export interface NoteEdit {
  readonly old?: string;
  readonly text: string;
  /** The properties that the writer named. */
  readonly assignments: readonly Assignment[];
}

/** The edited text, with who decided, and the record of the act that it makes. */
export function withRecord(
  workspace: Workspace,
  scripture: Scripture,
  read: (text: string) => Note,
  { old, text, assignments }: NoteEdit,
): string {
  const own = assignments.find(({ key, value }) => value && [CONFIRMATION, RELAYED_BY].includes(fold(key)));
  if (own)
    throw new Refusal(`Only nw-kb writes \`${own.key}\`. The architect confirms with: nw-kb review confirm`);
  const typed = typedNote(scripture.config, read(text));
  if (!typed || !takesActs(typed)) return text;
  const gives = (name: string): boolean =>
    assignments.some(({ key }) => canonical(typed.schema.properties, key) === name);

  let [after, note] = withText(scripture, read, text);
  if (
    note.type === "decision" &&
    withStatus("accepted", "rejected")(note) &&
    gives("status") &&
    !gives("decided-by")
  ) {
    const decider =
      workspace.byArchitect || isOnRecord(after, note)
        ? ARCHITECT
        : (valueOf(note, "decided-by") ?? workspace.agent);
    text = setProperties(
      text,
      updatesFor(after, note.note, assign({ "decided-by": decider }), workspace.now()),
    );
    [after, note] = withText(scripture, read, text);
  }
  const before = old === undefined ? scripture : withText(scripture, read, old)[0];
  const change: Change = { before, after, mode: "commit", touched: new Set([after.prefix + note.path]) };
  return setProperties(text, recordFor(change, note, workspace, gives("status") || gives("answer")) ?? {});
}

/** The scripture with one note's text in place of its own, and that note, which must have a type. */
export function withText(
  scripture: Scripture,
  read: (text: string) => Note,
  text: string,
): [Scripture, TypedNote] {
  const note = read(text);
  const edited = withNotes(scripture, [note], new Map([[note.path, text]]));
  return [edited, edited.typedAt(note.path) as TypedNote];
}
