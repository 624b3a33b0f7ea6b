import { groupBy } from "../../notes/group.ts";
import { bodyOf } from "../../notes/sections.ts";
import { typedOnlyIn } from "../../rules/judging/difference.ts";
import { shiftsIn } from "../../rules/judging/goalposts.ts";
import { becomes, earlier, isGarbled, isTouched, later } from "../../rules/judging/identity.ts";
import { isImported } from "../../rules/judging/judge.ts";
import type { Change } from "../../rules/rule.ts";
import type { NoteStatus, NoteType } from "../../scripture/default-schema.ts";
import { CONFIRMATION, isUnconfirmed } from "../../scripture/authority.ts";
import { isSerious, requiresAudit } from "../../scripture/ledgers.ts";
import { isFinished, statusOf, valueOf, withStatus } from "../../scripture/properties.ts";
import { related } from "../../scripture/relations.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { decisionFlags, editedEarlierActs } from "./act-flags.ts";
import { lackOfReviewer } from "./audit-flags.ts";
import { criterionEdits, edit, textEdits } from "./edits.ts";
import type { Flag, Origin } from "./model.ts";
import { raise, refOf } from "./refs.ts";
import { loosenedSettings } from "./settings.ts";
import { shrinkagesOf } from "./shrinking.ts";

/** A flag, before it is known who raised it. */
export type UnattributedFlag = Omit<Flag, keyof Origin>;

/** A change that has a vault at both of its ends. */
export type FullChange = Change & { readonly before: Scripture };

function gainedAmendments(change: FullChange, old: TypedNote): TypedNote[] {
  const current = later(change, old);
  const had = related(change.before, old, "amended-by").map((decision) => later(change, decision));
  return current ? related(change.after, current, "amended-by").filter((one) => !had.includes(one)) : [];
}

/** The goalposts that moved, with an amendment or without: one flag for each note. */
function movedGoalposts(change: FullChange): UnattributedFlag[] {
  const shifts = shiftsIn(change).filter(({ key }) => key !== "severity");
  return [...groupBy(shifts, ({ subject }) => subject)].map(([old, own]) => {
    const current = later(change, old);
    const edits = current?.type === "criterion" ? criterionEdits(old, current) : [];
    const told = own.filter(({ key }) => !edits.some(({ what }) => what === key));
    const amended = new Set([old, ...own.map(({ arc }) => arc)]);
    const isDropped = !current || statusOf(current) === "dropped";
    return raise(isDropped ? "dropped" : old.type === "finding" ? "finding" : "amended", current ?? old, {
      details: [...new Set(told.map(({ what }) => `It ${what}.`))],
      edits,
      decisions: [...new Set([...amended].flatMap((note) => gainedAmendments(change, note)))].map(refOf),
    });
  });
}

/** Whether it matters to the scope that this note is there. */
function holdsScope(scripture: Scripture, note: TypedNote): boolean {
  const status = statusOf(note);
  switch (note.type) {
    case "criterion":
      return true;
    case "charter":
      return status === "signed";
    case "question":
      return status === "open" || isUnconfirmed(scripture, note);
    case "ledger":
      return requiresAudit(note);
    case "decision":
      return status === "proposed" || status === "accepted";
    case "finding":
      return isSerious(note) && status !== "fixed";
    default:
      return (note.type === "arc" || note.type === "chunk") && !isFinished(note);
  }
}

function* lostNote(change: FullChange, old: TypedNote): Iterable<UnattributedFlag> {
  if (!holdsScope(change.before, old)) return;
  const kind = old.type === "charter" || old.type === "finding" ? old.type : "dropped";
  const fate = isGarbled(change, old) ? "can no longer be read" : "was deleted, or lost its type";
  yield raise(kind, old, { details: [`This ${old.type} ${fate}.`] });
}

function* editedNote(change: FullChange, old: TypedNote, note: TypedNote): Iterable<UnattributedFlag> {
  const { before, after } = change;
  const changed = (key: string) => edit(key, valueOf(old, key), valueOf(note, key));
  // A signature that the architect never gave may be taken back.
  if (
    note.type === "charter" &&
    statusOf(old) === "signed" &&
    (valueOf(old, CONFIRMATION) || !isUnconfirmed(before, old))
  ) {
    const bodies = [bodyOf(before.text(old.path)), bodyOf(after.text(note.path))] as const;
    const edits = [...changed("status"), ...textEdits("text", ...bodies)];
    if (edits.length > 0) yield raise("charter", note, { edits });
  }
  const [severity = "", now = "~"] = [valueOf(old, "severity"), valueOf(note, "severity")];
  if (note.type === "finding" && isSerious(old) && now > severity)
    yield raise("finding", note, { edits: changed("severity") });
  const deferrals = [related(before, old, "deferred-to")[0], related(after, note, "deferred-to")[0]] as const;
  if (
    isSerious(note) &&
    [old, note].every(withStatus("deferred")) &&
    deferrals[0] &&
    later(change, deferrals[0]) !== deferrals[1]
  )
    yield raise("finding", note, { edits: edit("deferred-to", deferrals[0].id, deferrals[1]?.id) });
  // The gate lets a plan be redrawn, which is also how an arc could be eased just before it starts.
  if (note.type === "criterion" && related(before, old, "arc").some(withStatus("planned"))) {
    const edits = criterionEdits(old, note).filter(({ from }) => from);
    if (edits.length > 0) yield raise("amended", note, { details: ["Its arc had not started."], edits });
  }
  const [arc] = note.type === "chunk" && !isFinished(note) ? related(before, old, "arc") : [];
  const arcs = related(after, note, "arc");
  if (arc && statusOf(arc) === "active" && !arcs.some((one) => one === later(change, arc)))
    yield raise("dropped", note, { edits: edit("arc", arc.id, arcs[0]?.id) });
}

function* newStatus(change: FullChange, note: TypedNote, architect: string): Iterable<UnattributedFlag> {
  const { after } = change;
  const is = (type: NoteType, status: NoteStatus): boolean =>
    note.type === type && becomes(change, note, status);
  if (is("criterion", "waived"))
    yield raise("waived", note, { decisions: related(after, note, "waived-by").map(refOf) });
  if (is("chunk", "dropped") || is("arc", "dropped")) yield raise("dropped", note);
  if (note.type === "decision") yield* decisionFlags(change, note, architect);
  const lack = note.type === "audit" && !earlier(change, note) && lackOfReviewer(after, note);
  if (lack) yield raise("audit", note, { details: [lack] });
  if ((is("finding", "deferred") || is("finding", "withdrawn")) && isSerious(note)) {
    const [to, reason] = [related(after, note, "deferred-to")[0], valueOf(note, "reason")];
    const fate = `${valueOf(note, "severity") ?? ""}, ${statusOf(note)}${to ? ` to ${to.id}` : ""}`;
    yield raise("finding", note, { details: [reason ? `${fate}: ${reason}` : `${fate}.`] });
  }
}

/** All that a change does to shrink the scope, whether the gate allows it or not. `architect` is git's user.name. */
export async function flagsIn(given: Change, architect: string): Promise<UnattributedFlag[]> {
  if (!given.before || given.before === given.after) return [];
  const change = given as FullChange;
  const { before, after, touched } = change;
  const moved = movedGoalposts(change);
  const isTold = (note: TypedNote, kind?: Flag["kind"]): boolean =>
    moved.some((flag) => flag.note?.path === note.path && (!kind || flag.kind === kind));
  const lost = typedOnlyIn(before, after).filter((old) => !later(change, old) && !isTold(old));
  const flags = lost.flatMap((old) => [...lostNote(change, old)]);
  for (const note of typedOnlyIn(after, before)) {
    const old = earlier(change, note);
    if (old ? !isTouched(change, old) : !touched.has(after.prefix + note.path)) continue;
    if (isImported(change, note.path)) continue;
    const own = [...newStatus(change, note, architect)].filter(({ kind }) => !isTold(note, kind));
    if (old) own.push(...editedNote(change, old, note));
    const decisions = (old ? gainedAmendments(change, old) : []).map(refOf);
    for (const shrinkage of old ? await shrinkagesOf(change, old, note) : [])
      own.push(raise("amended", note, { ...shrinkage, decisions }));
    const cited = [...moved, ...own].flatMap((flag) => flag.decisions.map(({ id }) => id));
    if (decisions.some(({ id }) => !cited.includes(id))) own.push(raise("amended", note, { decisions }));
    flags.push(...own);
  }
  return [...loosenedSettings(before.config, after.config), ...editedEarlierActs(change), ...moved, ...flags];
}
