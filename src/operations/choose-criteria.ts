import { becomes, earlier } from "../rules/judging/identity.ts";
import type { Change } from "../rules/rule.ts";
import { stateOf } from "../scripture/criteria.ts";
import { statusOf, valueOf, withStatus } from "../scripture/properties.ts";
import { criterionNotesOf, related } from "../scripture/relations.ts";
import { arcsFor } from "../scripture/roadmap.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { findTyped } from "./find.ts";
import { isConflicted } from "./record-run.ts";

export interface CriteriaSelection {
  /** Criteria or arcs. */
  readonly names: readonly string[];
  readonly all?: boolean;
  /** Selects the criteria that this change met, and those of the arcs that it closed. */
  readonly since?: Change;
}

const criteriaIn = (scripture: TypedScripture, note: TypedNote): TypedNote[] =>
  note.type === "arc" ? criterionNotesOf(scripture, note) : [note];

function metOrClosed(change: Change): TypedNote[] {
  const { after } = change;
  const isNewlyMet = (criterion: TypedNote): boolean => {
    const old = earlier(change, criterion);
    return !old || statusOf(old) !== "met" || valueOf(old, "proof") !== valueOf(criterion, "proof");
  };
  return [
    ...after.ofType("criterion").filter(withStatus("met")).filter(isNewlyMet),
    ...after.ofType("arc").filter((arc) => becomes(change, arc, "done")),
  ].flatMap((note) => criteriaIn(after, note));
}

/** Criteria of arcs that have not begun would only fail, and those of dropped arcs do not matter. */
const isUnderWay = (scripture: TypedScripture, criterion: TypedNote): boolean =>
  related(scripture, criterion, "arc").some((arc) =>
    statusOf(arc) === "planned" ? statusOf(criterion) !== "open" : statusOf(arc) !== "dropped",
  );

/**
 * The criteria that `verify` runs, and those that it passes over because they are waived or have no command. By
 * default they are those of the agent's active arcs, and any with a merge conflict.
 */
export function chooseCriteria(
  scripture: TypedScripture,
  agent: string,
  { names, all, since }: CriteriaSelection,
): { chosen: TypedNote[]; passedOver: TypedNote[] } {
  const named = names.map((name) => findTyped(scripture, name, "criterion", "arc"));
  const every = scripture.ofType("criterion");
  const notes = [
    ...named,
    ...(all ? every.filter((criterion) => isUnderWay(scripture, criterion)) : []),
    ...(since ? metOrClosed(since).flatMap(({ path }) => scripture.typedAt(path) ?? []) : []),
    ...(all || since || named.length > 0
      ? []
      : [...arcsFor(scripture, agent), ...every.filter(isConflicted)]),
  ];
  const criteria = [...new Set(notes.flatMap((note) => criteriaIn(scripture, note)))];
  const isWanted = (criterion: TypedNote): boolean => {
    const state = stateOf(scripture, criterion);
    return valueOf(criterion, "run") ? state !== "waived" : state === "open" && named.includes(criterion);
  };
  return { chosen: criteria.filter(isWanted), passedOver: criteria.filter((one) => !isWanted(one)) };
}
