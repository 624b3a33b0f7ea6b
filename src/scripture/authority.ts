// Which acts only the architect may do, and whether a note's claim of one is on record.
import { groupBy, reachable } from "../notes/group.ts";
import { originOf } from "../notes/note.ts";
import { derived } from "../notes/remember.ts";
import { fingerprint, isRecordOf, recordHead, recordOf } from "./confirmation.ts";
import { names, statusOf, valueOf, valuesOf, withStatus } from "./properties.ts";
import { referrers, related } from "./relations.ts";
import type { BareScripture, Scripture, TypedNote } from "./scripture.ts";

/** What `decided-by` holds when the architect decides. */
export const ARCHITECT = "architect";

/** The property that holds the record of the architect's act. */
export const CONFIRMATION = "confirmation";
/** The property that names the agent who wrote an act, so that a later commit by the architect does not confirm it. */
export const RELAYED_BY = "relayed-by";

/**
 * The records of the acts that the vault held when `init` first wrote this file, one on a line. In a vault that lacks
 * the file, an act stands unless its note shows a reason to doubt it.
 */
export const EARLIER_ACTS_FILE = "nw-kb.confirmed";

const SETTLED: Readonly<Record<string, readonly string[]>> = {
  question: ["answered"],
  charter: ["signed"],
  decision: ["accepted", "rejected", "superseded"],
};

/** Whether notes of this type are answered, signed or decided. */
export const takesActs = ({ type }: TypedNote): boolean => Object.hasOwn(SETTLED, type);

const isAccepted = withStatus("accepted", "superseded");

/** The accepted decisions that say they take this one's place, whether the architect has confirmed them or not. */
export const claimedSuccessors = (scripture: BareScripture, decision: TypedNote): TypedNote[] =>
  referrers(scripture, decision, "decision", "supersedes").filter(isAccepted);

/** How a note says that it was settled, by whoever. A decision that another took the place of was once accepted. */
export function settlementOf(scripture: BareScripture, note: TypedNote): string | undefined {
  const status = statusOf(note);
  if (!takesActs(note) || !SETTLED[note.type]?.includes(status)) return undefined;
  return status === "superseded" && claimedSuccessors(scripture, note).length > 0 ? "accepted" : status;
}

/** A fingerprint of how a note was settled and by whom, apart from its text. */
export const claimOf = (scripture: BareScripture, note: TypedNote): string =>
  fingerprint(
    [settlementOf(scripture, note), valuesOf(note, "answer"), valuesOf(note, "decided-by")].join("\n"),
  );

/** The agent who wrote the note's present claim, if that is known. */
export function relayerOf(scripture: BareScripture, note: TypedNote): string | undefined {
  const [, agent, claim] = /^(.+) \((\w+)\)$/.exec(valueOf(note, RELAYED_BY) ?? "") ?? [];
  return agent && claim === claimOf(scripture, note) ? agent : undefined;
}

const earlierActs = derived((scripture: BareScripture) => {
  const text = scripture.exists(EARLIER_ACTS_FILE) ? scripture.text(EARLIER_ACTS_FILE) : "";
  return text ? groupBy(text.match(/^\w.*/gm) ?? [], (record) => record.split(" ", 2).join(" ")) : undefined;
});

const earlierRecords = (scripture: BareScripture, note: TypedNote, act: string): readonly string[] =>
  earlierActs(scripture)?.get(recordHead(scripture, note, act)) ?? [];

/** Whether the vault asks for a record of every act. */
export const keepsRecords = (scripture: BareScripture): boolean => earlierActs(scripture) !== undefined;

/** Whether the architect's record covers the note as it is now settled and worded. */
export function isOnRecord(scripture: BareScripture, note: TypedNote): boolean {
  const act = settlementOf(scripture, note);
  if (!act) return false;
  const own = valueOf(note, CONFIRMATION);
  return (own ? [own] : earlierRecords(scripture, note, act)).some((record) =>
    isRecordOf(record.trim(), scripture, note, act),
  );
}

/** Whether the architect has decided this, or is said to have. */
const isArchitects = (scripture: BareScripture, decision: TypedNote): boolean =>
  names(decision, "decided-by", ARCHITECT) ||
  valueOf(decision, CONFIRMATION) !== undefined ||
  earlierRecords(scripture, decision, "accepted").length > 0;

/** The arcs and criteria that a decision amends or waives. */
export const amendedBy = (scripture: BareScripture, decision: TypedNote): TypedNote[] => [
  ...new Set([
    ...referrers(scripture, decision, "arc", "amended-by"),
    ...referrers(scripture, decision, "criterion", "amended-by"),
    ...referrers(scripture, decision, "criterion", "waived-by"),
  ]),
];

/** The decisions, far or near, that this one supersedes and only the architect may overturn. */
export function overturnedBy(scripture: BareScripture, decision: TypedNote): TypedNote[] {
  const superseded = (one: TypedNote): TypedNote[] => related(scripture, one, "supersedes");
  // The people who wrote an imported decision were no agents.
  const isByPeople = (one: TypedNote): boolean =>
    isAccepted(one) && originOf(one.note) !== undefined && originOf(decision.note) === undefined;
  return [...reachable(superseded(decision), superseded)].filter(
    (one) => isArchitects(scripture, one) || isByPeople(one) || amendedBy(scripture, one).length > 0,
  );
}

/** Whether a decision is more than an everyday one, which an agent may accept. */
export const isReserved = (scripture: BareScripture, decision: TypedNote): boolean =>
  amendedBy(scripture, decision).length > 0 || overturnedBy(scripture, decision).length > 0;

/** The act of the architect's that a note claims: answered, signed, accepted, rejected or superseded. */
export function actOf(scripture: BareScripture, note: TypedNote): string | undefined {
  const act = settlementOf(scripture, note);
  if (!act || note.type !== "decision") return act;
  const isClaimed = isArchitects(scripture, note) || relayerOf(scripture, note) !== undefined;
  return isClaimed || (act === "accepted" && isReserved(scripture, note)) ? act : undefined;
}

const verdicts = derived<BareScripture, Map<string, boolean>>(() => new Map());

/** Whether a note claims an act of the architect's that is not on record. Such an act has no effect. */
export function isUnconfirmed(scripture: BareScripture, note: TypedNote): boolean {
  if (!takesActs(note)) return false;
  const isInDoubt = (): boolean =>
    valueOf(note, CONFIRMATION) !== undefined ||
    relayerOf(scripture, note) !== undefined ||
    keepsRecords(scripture);
  const known = verdicts(scripture);
  const verdict =
    known.get(note.path) ??
    (actOf(scripture, note) !== undefined && isInDoubt() && !isOnRecord(scripture, note));
  known.set(note.path, verdict);
  return verdict;
}

/**
 * Names the version of a note that the architect is shown, with what it would amend. An act is given this, and is
 * refused if the note no longer has it.
 */
export function versionOf(scripture: Scripture, note: TypedNote): string {
  const amended = amendedBy(scripture, note).map((one) => [
    one.title,
    ...["run", "covers", "checks"].map((key) => valuesOf(one, key)),
  ]);
  // The record leaves links out, so that it outlasts a rename. The version must include them.
  const links = note.note.links.map(({ link }) => link);
  // What is settled of a prediction, or confirmed of a proof.
  const terms = ["due", "outcome", "proof-doubts"].flatMap((key) => valuesOf(note, key));
  return fingerprint(
    JSON.stringify([recordOf(scripture, note, statusOf(note)), links, amended.sort(), ...terms]),
  );
}
