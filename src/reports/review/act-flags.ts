// What the review tells of agents who act in the architect's place.
import { bodyOf } from "../../notes/sections.ts";
import { actsAtStake } from "../../rules/act-unconfirmed.ts";
import { becomes, earlier } from "../../rules/judging/identity.ts";
import { isImported } from "../../rules/judging/judge.ts";
import type { Change } from "../../rules/rule.ts";
import {
  ARCHITECT,
  CONFIRMATION,
  EARLIER_ACTS_FILE,
  isOnRecord,
  isReserved,
  isUnconfirmed,
  overturnedBy,
  relayerOf,
  settlementOf,
} from "../../scripture/authority.ts";
import { isSameContent } from "../../scripture/confirmation.ts";
import { names, statusOf, valueOf } from "../../scripture/properties.ts";
import type { Scripture, TypedNote } from "../../scripture/scripture.ts";
import { standingOf } from "../../scripture/standing.ts";
import { edit, textEdits } from "./edits.ts";
import type { FullChange, UnattributedFlag } from "./flags.ts";
import { raise } from "./refs.ts";

const isByAgent = (scripture: Scripture, decision: TypedNote, architect: string): boolean =>
  ![ARCHITECT, architect].some((name) => names(decision, "decided-by", name)) &&
  !isOnRecord(scripture, decision);

/** The ids of the decisions that agents accept in a change. `architect` is git's user.name. */
export const decidedByAgents = (change: Change, architect: string): string[] =>
  actsAtStake(change)
    .filter((note) => note.type === "decision" && becomes(change, note, "accepted"))
    .filter((note) => isByAgent(change.after, note, architect) && !isImported(change, note.path))
    .map(({ id }) => id);

/** A decision that an agent accepts though only the architect may, takes back, or edits after the architect. */
export function* decisionFlags(
  change: FullChange,
  note: TypedNote,
  architect: string,
): Iterable<UnattributedFlag> {
  const { before, after } = change;
  const isAgents = (): boolean => isUnconfirmed(after, note) || isByAgent(after, note, architect);
  if (becomes(change, note, "accepted") && isReserved(after, note) && isAgents()) {
    const who = relayerOf(after, note) ?? valueOf(note, "decided-by");
    const overturned = overturnedBy(after, note).map(({ id, title }) => `It would overturn ${id}: ${title}`);
    const details = [who ? `Written by ${who}.` : "`decided-by` names nobody.", ...overturned];
    yield raise("accepted", note, { details });
  }
  const old = earlier(change, note);
  if (!old || standingOf(before, old) !== "accepted") return;
  if (settlementOf(after, note) !== "accepted" && !isOnRecord(after, note))
    yield raise("dropped", note, { edits: edit("status", statusOf(old), statusOf(note)) });
  // The architect's record outlasts an addition, which must then not pass for their own words.
  const hasOldRecord = valueOf(old, CONFIRMATION) === valueOf(note, CONFIRMATION) && isOnRecord(before, old);
  if (hasOldRecord && isReserved(after, note) && !isSameContent(before, old, after, note)) {
    const edits = textEdits("text", bodyOf(before.text(old.path)), bodyOf(after.text(note.path)));
    yield raise("amended", note, { details: ["It changed after the architect decided it."], edits });
  }
}

/** The list of the acts that need no record is written once, by `init`. */
export function editedEarlierActs({ before, after }: FullChange): UnattributedFlag[] {
  const [old, current] = [before, after].map(({ tree, prefix }) => tree?.blob(prefix + EARLIER_ACTS_FILE));
  const details = ["This file says which of the architect's acts need no record. It was edited or deleted."];
  const wordsIn = (side: typeof before): string => side.text(EARLIER_ACTS_FILE).split(/\s+/).join();
  return old && old !== current && (!current || wordsIn(before) !== wordsIn(after))
    ? [{ kind: "rules", title: EARLIER_ACTS_FILE, details, edits: [], decisions: [] }]
    : [];
}
