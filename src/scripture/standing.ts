// What a note's status is worth once the notes around it are taken into account.
import { claimedSuccessors, isUnconfirmed } from "./authority.ts";
import { isFinished, statusOf, valueOf } from "./properties.ts";
import { related } from "./relations.ts";
import type { BareScripture, TypedNote, TypedScripture } from "./scripture.ts";

/** The decisions that took this one's place. One that was itself superseded later still did. */
export const supersededBy = (scripture: BareScripture, decision: TypedNote): TypedNote[] =>
  claimedSuccessors(scripture, decision).filter((next) => !isUnconfirmed(scripture, next));

/** Whether a finding was deferred to a chunk that has ended, by itself or with its arc. It is then open again. */
export function hasComeBack(scripture: BareScripture, finding: TypedNote): boolean {
  const hasEnded = (chunk: TypedNote): boolean =>
    [chunk, ...related(scripture, chunk, "arc")].some(isFinished);
  return (
    statusOf(finding) === "deferred" &&
    valueOf(finding, "deferred-to") !== undefined &&
    related(scripture, finding, "deferred-to").every(hasEnded)
  );
}

/**
 * A note's status, with three exceptions. A decision is "superseded" when another has taken its place, and only then.
 * An act of the architect's with no record is "unconfirmed". A deferred finding that has come back is "open".
 */
export function standingOf(scripture: BareScripture, note: TypedNote): string {
  const status = statusOf(note);
  if (note.type === "finding") return hasComeBack(scripture, note) ? "open" : status;
  if (note.type === "decision" && supersededBy(scripture, note).length > 0) return "superseded";
  if (isUnconfirmed(scripture, note)) return "unconfirmed";
  return status === "superseded" && claimedSuccessors(scripture, note).length > 0 ? "accepted" : status;
}

/** A test for `filter`. */
export const withStanding =
  (scripture: BareScripture, ...standings: string[]) =>
  (note: TypedNote): boolean =>
    standings.includes(standingOf(scripture, note));

/** Whether a decision was accepted, or replaced by one that was. Merely calling it superseded grants nothing. */
export const isGranted = (scripture: BareScripture, decision: TypedNote): boolean =>
  standingOf(scripture, decision) === "accepted" || supersededBy(scripture, decision).length > 0;

/** The notes that claim an act of the architect's which is not on record. */
export const unconfirmedActs = (scripture: TypedScripture): TypedNote[] =>
  (["question", "decision", "charter"] as const)
    .flatMap((type) => scripture.ofType(type))
    .filter((note) => isUnconfirmed(scripture, note) && standingOf(scripture, note) === "unconfirmed");

/** A test for the decisions that still wait for the architect. */
export const isUndecided = (scripture: BareScripture) => withStanding(scripture, "proposed", "unconfirmed");
