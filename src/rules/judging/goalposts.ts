import { statedTitle } from "../../notes/note.ts";
import { checkboxesOf, criteriaOf } from "../../scripture/criteria.ts";
import { isExclusion } from "../../scripture/globs.ts";
import { findingsOn, isBlocking, isSerious, requiresAudit } from "../../scripture/ledgers.ts";
import { statusOf, valueOf, valuesOf, withStatus } from "../../scripture/properties.ts";
import { criterionNotesOf, related } from "../../scripture/relations.ts";
import { isGranted, isUndecided, standingOf } from "../../scripture/standing.ts";
import { hasStarted } from "../../scripture/roadmap.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { asRead, linkTargetsIn, withoutTargets, wordingOf } from "../../scripture/wording.ts";
import type { NoteType } from "../../scripture/default-schema.ts";
import { editedPaths, isSame, pairwise } from "./difference.ts";
import { changedKeys } from "./view.ts";
import { isGarbled, later } from "./identity.ts";
import type { Change } from "../rule.ts";
import { followsRename } from "./moved-code.ts";
import { checkGlobs } from "../../scripture/checks.ts";

/** A way in which a change makes an arc that is under way, or done, easier to close. */
export interface Shift {
  /** As it was before the change. */
  readonly arc: TypedNote;
  /** The note that changed, as it was before. */
  readonly subject: TypedNote;
  /** The property in which the change shows. */
  readonly key: string;
  /** Follows the subject's id: "was reworded". */
  readonly what: string;
  /** Another note that it concerns, as it was before. */
  readonly other?: TypedNote;
}

type Edit = Omit<Shift, "arc">;

/** Whether a relation of a note of `before` still points to this other one. */
function stillLinks(change: Change, current: TypedNote, key: string, target: TypedNote): boolean {
  const now = later(change, target);
  return now ? related(change.after, current, key).includes(now) : isGarbled(change, target);
}

const vanished = (change: Change, subject: TypedNote): Edit[] =>
  isGarbled(change, subject)
    ? []
    : [{ subject, key: "type", what: `was deleted, or is no longer of type ${subject.type}` }];

/**
 * Whether a note of this type may have lost anything, so that they must all be read. One that was not edited has
 * not, so long as the settings are the same, and every name leads to the note that it did.
 */
const mayHaveLost = pairwise((before, after) => {
  const isRewired =
    !isSame(before.config, after.config) || changedKeys(before, after, ["files", "types"]).size > 0;
  const edited = new Set(editedPaths(before, after).map((path) => before.typedAt(path)?.type));
  return (type: NoteType): boolean => isRewired || edited.has(type);
});

/** An amendment that still waits for the architect may not be quietly forgotten. */
function lostAmendments(change: Change, before: Scripture, subject: TypedNote, current: TypedNote): Edit[] {
  const waits = (decision: TypedNote): boolean => {
    const now = later(change, decision);
    return isUndecided(before)(decision) && (!now || isUndecided(change.after)(now));
  };
  return related(before, subject, "amended-by")
    .filter((decision) => !stillLinks(change, current, "amended-by", decision) && waits(decision))
    .map((other) => ({
      subject,
      key: "amended-by",
      what: `lost its amendment ${other.id}, which is still ${standingOf(before, other)}`,
      other,
    }));
}

/** Whether a criterion asks the same. A rename may change its links, and Obsidian's Tasks plugin dates a tick. */
function isSameWording({ after }: Change, from: string, old: string, current: string): boolean {
  const agree = (read: (text: string) => string): boolean =>
    new Set([old, current].map((text) => wordingOf(read(text.replace(/✅ *[-\d]{10}/, ""))))).size === 1;
  const files = (text: string) => linkTargetsIn(text).map((target) => after.resolver().resolve(target, from));
  return (
    agree(asRead) ||
    (agree(withoutTargets) && files(old).every((file, at) => !file || file === files(current)[at]))
  );
}

/** How a list of globs came to match less. `unlisted` is what it stands for when it names no file. */
function narrowedGlobs(
  change: Change,
  key: string,
  unlisted: string,
  old: readonly string[],
  current: readonly string[],
): string | undefined {
  if (followsRename(change, old, current)) return undefined;
  const excluded = current.find((glob) => isExclusion(glob) && !old.includes(glob));
  if (excluded) return `now leaves ${excluded.slice(1)} out of \`${key}\``;
  if (current.includes("**") || (key === "covers" && current.every(isExclusion))) return undefined;
  if (old.every(isExclusion) && !current.every(isExclusion))
    return `had \`${key}\` narrowed from ${unlisted}`;
  const lost = old.find((glob) => !isExclusion(glob) && !current.includes(glob));
  return lost && `lost ${lost} from \`${key}\``;
}

/** The ways in which a criterion's next proof may be weaker, by the property that allows each. */
function* proofEdits(change: Change, subject: TypedNote, current: TypedNote): Iterable<Edit> {
  const gains = (key: string, value: string): boolean =>
    valueOf(current, key) === value && valueOf(subject, key) !== value;
  const [run, report] = [valueOf(subject, "run"), valueOf(subject, "report")];
  const narrowed = narrowedGlobs(
    change,
    "covers",
    "all the code",
    valuesOf(subject, "covers"),
    valuesOf(current, "covers"),
  );
  if (gains("guard", "true"))
    yield { subject, key: "guard", what: "was made a guard, which need not fail without the work" };
  if (gains("control", "off")) yield { subject, key: "control", what: "had its control turned off" };
  if (report && report !== valueOf(current, "report"))
    yield { subject, key: "report", what: `lost its \`report\`, ${report}` };
  if (run && run !== valueOf(current, "run"))
    yield { subject, key: "run", what: `had its \`run\` changed from "${run}"` };
  // A criterion that gets its first `run` may say what that covers.
  if (narrowed && (run || valuesOf(subject, "covers").length > 0))
    yield { subject, key: "covers", what: narrowed };
}

function* criterionEdits(
  change: Change,
  before: Scripture,
  arc: TypedNote,
  subject: TypedNote,
): Iterable<Edit> {
  const current = later(change, subject);
  if (!current) return yield* vanished(change, subject);
  if (later(change, arc) && !stillLinks(change, current, "arc", arc))
    yield { subject, key: "arc", what: `was moved out of ${arc.id}` };
  yield* lostAmendments(change, before, subject, current);
  // The globs may come from nw-kb.yaml. A change there does not count against an arc that is done.
  const checks = narrowedGlobs(
    change,
    "checks",
    "the usual files",
    checkGlobs(before, subject),
    checkGlobs(change.after, current),
  );
  if (checks && valueOf(subject, "run") && (statusOf(arc) !== "done" || current.note !== subject.note))
    yield { subject, key: "checks", what: checks };
  if (current.note === subject.note) return;
  const title = statedTitle(subject.note);
  if (title && !isSameWording(change, current.path, title, current.title))
    yield { subject, key: "title", what: `was reworded from "${title}"` };
  yield* proofEdits(change, subject, current);
}

function* ledgerEdits(change: Change, before: Scripture, ledger: TypedNote): Iterable<Edit> {
  const current = later(change, ledger);
  if (current && requiresAudit(ledger) && !requiresAudit(current))
    yield { subject: ledger, key: "audit", what: "had its audit made optional" };
  if (!mayHaveLost(before, change.after)("finding")) return;
  for (const subject of findingsOn(before, ledger).filter(isSerious)) {
    const finding = later(change, subject);
    const severity = valueOf(subject, "severity") ?? "";
    if (!finding) {
      // While findings are records, record-rewritten reports this.
      if (isBlocking(before, subject) && !subject.schema["append-only"]) yield* vanished(change, subject);
      continue;
    }
    if (!isSerious(finding) || (valueOf(finding, "severity") ?? "") > severity)
      yield { subject, key: "severity", what: `was lowered from ${severity}` };
    if (isBlocking(before, subject) && current && !stillLinks(change, finding, "ledger", ledger)) {
      yield {
        subject,
        key: "ledger",
        what: `was moved off ${ledger.id} while an open ${severity}`,
        other: ledger,
      };
    }
  }
}

function* checkboxEdits(
  change: Change,
  before: Scripture,
  subject: TypedNote,
  current: TypedNote,
): Iterable<Edit> {
  const boxes = current.note === subject.note ? [] : checkboxesOf(before, subject);
  const kept = boxes.length > 0 ? criteriaOf(change.after, current, true) : [];
  for (const { title } of boxes) {
    if (!kept.some((one) => isSameWording(change, current.path, title, one.title)))
      yield { subject, key: "exit-criteria", what: `lost or reworded its criterion "${title}"` };
  }
}

function* arcEdits(change: Change, before: Scripture, subject: TypedNote): Iterable<Edit> {
  const current = later(change, subject);
  // An arc that was dropped or set back on a mere proposal may not shed that proposal.
  if (!hasStarted(subject) && !related(before, subject, "amended-by").some(isUndecided(before))) return;
  if (!current) return yield* vanished(change, subject);
  yield* lostAmendments(change, before, subject, current);
  if (!hasStarted(subject)) return;
  const status = statusOf(current);
  // A status that the schema lacks is for property-invalid to report.
  const isValid = !status || (current.schema.properties.status?.values?.includes(status) ?? true);
  if (!hasStarted(current) && isValid) {
    const what = status === "dropped" ? "was dropped" : `was set back to ${status || "no status"}`;
    yield { subject, key: "status", what };
  }
  if (mayHaveLost(before, change.after)("criterion"))
    for (const criterion of criterionNotesOf(before, subject))
      yield* criterionEdits(change, before, subject, criterion);
  yield* checkboxEdits(change, before, subject, current);
  for (const other of related(before, subject, "ledgers")) {
    if (!stillLinks(change, current, "ledgers", other))
      yield { subject, key: "ledgers", what: `no longer has the ledger ${other.id}`, other };
    // Findings and audits stand in the way only of an arc that has yet to close.
    if (statusOf(subject) !== "done" || status !== "done") yield* ledgerEdits(change, before, other);
  }
}

/** Remembered, since the judge and the review both ask about each commit. */
const shiftsBetween = pairwise((before, after): readonly Shift[] => {
  const change: Change = { before, after, mode: "replay", touched: new Set() };
  return before
    .ofType("arc")
    .flatMap((arc) => [...arcEdits(change, before, arc)].map((edit) => ({ ...edit, arc })));
});

/** Every goalpost that a change moves, with an amendment or without. */
export const shiftsIn = ({ before, after }: Change): readonly Shift[] =>
  before && before.typed !== after.typed ? shiftsBetween(before, after) : [];

/** The amendments of a note of `before` that are not accepted after the change. */
export const ungrantedAmendments = (change: Change, before: Scripture, note: TypedNote): TypedNote[] =>
  related(before, note, "amended-by").filter((old) => {
    const decision = later(change, old);
    return !decision || !isGranted(change.after, decision);
  });

/** The decisions that allow a shift: those that the arc or the criterion gains, and a rejected one that it undoes. */
function amendmentsFor(change: Change, { arc, subject }: Shift): TypedNote[] {
  const { before, after } = change;
  return [...new Set(subject.type === "criterion" ? [arc, subject] : [arc])].flatMap((old) => {
    const current = later(change, old);
    if (!before || !current) return [];
    const had = related(before, old, "amended-by").flatMap((decision) => later(change, decision) ?? []);
    const has = related(after, current, "amended-by");
    const isRejected = withStatus("rejected");
    return [
      ...has.filter((one) => !had.includes(one) && !isRejected(one)),
      ...had.filter((one) => !has.includes(one) && isRejected(one)),
    ];
  });
}

export const unamendedShifts = (change: Change): Shift[] =>
  shiftsIn(change).filter((shift) => amendmentsFor(change, shift).length === 0);
