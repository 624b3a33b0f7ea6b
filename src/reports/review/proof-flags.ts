import { groupBy } from "../../notes/group.ts";
import { earlier } from "../../rules/judging/identity.ts";
import type { Change } from "../../rules/rule.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { type Doubt, readEased, verdictOf } from "../../scripture/verdict.ts";
import type { Closing } from "./closing.ts";
import type { UnattributedFlag } from "./flags.ts";
import { raise } from "./refs.ts";

/** Criteria that share their checks share the doubt about them. */
const causeOf = (doubt: Doubt): string => `${doubt.kind} ${readEased(doubt)?.files ?? doubt.text}`;

/** The doubts that `verify` has newly written into criteria: one flag for each cause. */
export function doubtFlags(change: Change): UnattributedFlag[] {
  const { before, after } = change;
  if (!before) return [];
  const gained = after.ofType("criterion").flatMap((note) => {
    const old = earlier(change, note);
    if (old?.note === note.note) return [];
    const had = old ? verdictOf(old).doubts : [];
    const isToldElsewhere = (doubt: Doubt): boolean =>
      !had.some((one) => causeOf(one) === causeOf(doubt)) &&
      before.ofType("criterion").some((other) => hasEased(other, doubt));
    return verdictOf(note)
      .doubts.filter(
        (doubt) => !doubt.seen && !had.some(({ text }) => text === doubt.text) && !isToldElsewhere(doubt),
      )
      .map((doubt) => ({ note, doubt }));
  });
  return [...groupBy(gained, ({ doubt }) => causeOf(doubt)).values()].flatMap(([first, ...others]) => {
    const also = others.length > 0 ? [`Also for ${others.map(({ note }) => note.id).join(", ")}.`] : [];
    return first ? raise(first.doubt.kind, first.note, { details: [first.doubt.text, ...also] }) : [];
  });
}

/** The same files may be eased again in a later arc, so the earlier form must be the same too. */
const hasEased = (criterion: TypedNote, doubt: Doubt): boolean =>
  doubt.kind === "eased" &&
  verdictOf(criterion).doubts.some(
    (one) => causeOf(one) === causeOf(doubt) && readEased(one)?.commit === readEased(doubt)?.commit,
  );

/** Flags an arc that closes although no run has shown that its work made a criterion pass. */
export function unmovedFlag({ note, criteria, arrivedDone }: Closing): UnattributedFlag[] {
  const isUnmoved = criteria.every(
    ({ state, proof }) => proof?.verdict === "held" || ["claimed", "waived", "removed"].includes(state),
  );
  const details = ["Each of its criteria passed before the work too, or is only claimed or waived."];
  return isUnmoved && criteria.length > 0 && !arrivedDone
    ? [{ kind: "unmoved", note, title: note.title, details, edits: [], decisions: [] }]
    : [];
}
