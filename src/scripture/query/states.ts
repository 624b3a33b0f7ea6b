import { remembered } from "../../notes/remember.ts";
import { type CriterionState, stateOf } from "../criteria.ts";
import { type Drifts, isAuditDue } from "../ledgers.ts";
import { blockersOf, predictionsDue, readyChunks, waitingChunks } from "../roadmap.ts";
import type { BareScripture, TypedNote, TypedScripture } from "../scripture.ts";
import type { ComputedState, HasState } from "./filters.ts";

/** How the chunks stand, once other lines of work are taken into account. */
export interface Plan<Part extends BareScripture = BareScripture> {
  /** It has the questions and the answers of every line. */
  readonly scripture: Part;
  readonly ready: readonly TypedNote[];
}

/** What the states are computed from. The scripture must hold every typed note, and for proofs the code's tree. */
export interface StateInputs {
  readonly scripture: TypedScripture;
  readonly plan?: Plan;
  readonly drifts: Drifts;
  readonly now: Date;
}

const criteriaIn = ({ scripture }: StateInputs, state: CriterionState): TypedNote[] =>
  scripture.ofType("criterion").filter((criterion) => stateOf(scripture, criterion) === state);

const NOTES_IN: Record<ComputedState, (inputs: StateInputs) => readonly TypedNote[]> = {
  met: (inputs) => criteriaIn(inputs, "met"),
  claimed: (inputs) => criteriaIn(inputs, "claimed"),
  stale: (inputs) => [
    ...criteriaIn(inputs, "stale"),
    ...inputs.scripture.ofType("ledger").filter(({ path }) => inputs.drifts[path]),
  ],
  fresh: ({ scripture, drifts }) => scripture.ofType("ledger").filter(({ path }) => !drifts[path]),
  ready: ({ scripture, plan }) => plan?.ready ?? readyChunks(scripture),
  blocked(inputs) {
    const { scripture } = inputs.plan ?? inputs;
    return waitingChunks(scripture).filter((chunk) => blockersOf(scripture, chunk).length > 0);
  },
  due: ({ scripture, now }) => [
    ...predictionsDue(scripture, now),
    ...scripture.ofType("ledger").filter((ledger) => isAuditDue(scripture, ledger)),
  ],
};

/** Each state is computed when it is first asked for, by the same functions that `nw-kb status` uses. */
export function computedStates(inputs: StateInputs): HasState {
  const pathsIn = remembered(
    (state) => new Set(NOTES_IN[state as ComputedState](inputs).map(({ path }) => path)),
  );
  return (path, state) => pathsIn(state).has(path);
}
