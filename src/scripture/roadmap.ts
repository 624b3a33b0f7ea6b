import { reachable } from "../notes/group.ts";
import { sectionText } from "../notes/sections.ts";
import { criteriaOf, isRegression } from "./criteria.ts";
import { dayOf } from "./dates.ts";
import { bySeverity, cleanAudits, findingsOn, isBlocking, requiresAudit } from "./ledgers.ts";
import { byPlan, chunksAfter, priorityOf } from "./order.ts";
import { isFinished, names, statusOf, unfinished, valueOf, withStatus } from "./properties.ts";
import { criterionNotesOf, referrers, related } from "./relations.ts";
import { isGranted, isUndecided, standingOf, withStanding } from "./standing.ts";
import type { BareScripture, TypedNote, TypedScripture } from "./scripture.ts";

export const isOpenTo = (note: TypedNote, agent: string): boolean =>
  !valueOf(note, "owner") || names(note, "owner", agent);

/** Active or done, or in a state of the project's own, such as "paused". */
export function hasStarted(arc: TypedNote): boolean {
  const states = ["active", "done", ...(arc.schema.properties.status?.values ?? [])];
  return states.includes(statusOf(arc)) && !withStatus("planned", "dropped")(arc);
}

export const activeArcs = (scripture: BareScripture): TypedNote[] =>
  scripture.ofType("arc").filter(withStatus("active"));

/** The chunks in progress that are this agent's or nobody's. */
export const chunksInHand = (scripture: BareScripture, agent: string): TypedNote[] =>
  scripture.ofType("chunk").filter((chunk) => statusOf(chunk) === "doing" && isOpenTo(chunk, agent));

/** The active arcs that an agent owns or holds a chunk of. */
export function ownArcs(scripture: BareScripture, agent: string): TypedNote[] {
  const held = chunksInHand(scripture, agent)
    .filter((chunk) => names(chunk, "owner", agent))
    .flatMap((chunk) => related(scripture, chunk, "arc"));
  return activeArcs(scripture).filter((arc) => held.includes(arc) || names(arc, "owner", agent));
}

/** The active arcs that are not another agent's: its own first, then those that nobody owns. */
export const arcsFor = (scripture: TypedScripture, agent: string): TypedNote[] => [
  ...new Set([...ownArcs(scripture, agent), ...activeArcs(scripture).filter((arc) => isOpenTo(arc, agent))]),
];

export const goalOf = (scripture: TypedScripture, arc: TypedNote): string =>
  sectionText(arc.note, scripture.text(arc.path), "Goal") ?? "";

export const chunksOf = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  referrers(scripture, arc, "chunk", "arc");

/** The questions that block a note, and that the architect has not answered. */
export const questionsBlocking = (scripture: BareScripture, note: TypedNote): TypedNote[] =>
  referrers(scripture, note, "question", "blocks").filter(withStanding(scripture, "open", "unconfirmed"));

export const blockingFindings = (scripture: TypedScripture, arc: TypedNote): TypedNote[] =>
  related(scripture, arc, "ledgers")
    .flatMap((ledger) => findingsOn(scripture, ledger))
    .filter((finding) => isBlocking(scripture, finding));

/** The decisions that amend an arc or its criteria, and that are not accepted. */
export const ungrantedAmendmentsOf = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  [arc, ...criterionNotesOf(scripture, arc)]
    .flatMap((note) => related(scripture, note, "amended-by"))
    .filter((decision) => !isGranted(scripture, decision));

/**
 * The decisions and questions that are all that keeps an active arc open. Undefined while agents have work in it. A
 * proof or an audit of earlier code counts, since later arcs go on changing the code during the wait.
 */
export function leftToArchitect(given: BareScripture, arc: TypedNote): TypedNote[] | undefined {
  // Where the code was not read, no proof counts as stale.
  const scripture = given as TypedScripture;
  if (statusOf(arc) !== "active") return undefined;
  const isPending = isUndecided(scripture);
  const questionsBefore = (chunk: TypedNote): TypedNote[] => {
    const chain = reachable([chunk], (one) => unfinished(related(scripture, one, "after")));
    return [arc, ...chain].flatMap((note) => questionsBlocking(scripture, note));
  };
  const criteria = criteriaOf(scripture, arc);
  const isUnaudited = (ledger: TypedNote): boolean =>
    requiresAudit(ledger) && cleanAudits(scripture, ledger).length === 0;
  // For each thing that keeps the arc open, the notes of the architect's on which it hangs.
  const obstacles = [
    ...criteria
      .filter(({ state }) => state === "open" || state === "failed")
      .map(({ note }) => (note ? related(scripture, note, "waived-by").filter(isPending) : [])),
    ...unfinished(chunksOf(scripture, arc)).map(questionsBefore),
    ...ungrantedAmendmentsOf(scripture, arc).map((decision) => [decision].filter(isPending)),
  ];
  const hasWork =
    criteria.length === 0 ||
    obstacles.some((awaited) => awaited.length === 0) ||
    related(scripture, arc, "ledgers").some(isUnaudited) ||
    blockingFindings(scripture, arc).length > 0;
  return hasWork ? undefined : [...new Set([...obstacles.flat(), ...questionsBlocking(scripture, arc)])];
}

/** Empty unless the arc waits only for the architect. */
export const awaitedFromArchitect = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  leftToArchitect(scripture, arc) ?? [];

/** The arcs that keep this one from starting: those before it that are neither done nor waiting only for the architect. */
export const awaitedArcs = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  related(scripture, arc, "after").filter(
    (earlier) => statusOf(earlier) !== "done" && awaitedFromArchitect(scripture, earlier).length === 0,
  );

export const openQuestions = (scripture: BareScripture): TypedNote[] =>
  scripture.ofType("question").filter(withStatus("open"));

export const proposedDecisions = (scripture: TypedScripture): TypedNote[] =>
  scripture.ofType("decision").filter((decision) => standingOf(scripture, decision) === "proposed");

/** What a chunk waits for: unfinished chunks, questions that the architect has not answered, and the arcs before a planned one. */
export function blockersOf(scripture: BareScripture, chunk: TypedNote): TypedNote[] {
  const arcs = related(scripture, chunk, "arc");
  return [
    ...unfinished(related(scripture, chunk, "after")),
    ...[chunk, ...arcs].flatMap((note) => questionsBlocking(scripture, note)),
    ...arcs.filter(withStatus("planned")).flatMap((arc) => awaitedArcs(scripture, arc)),
  ];
}

/** The chunks that are still to do, and whose arc, if they have one, is not over. */
export const waitingChunks = (scripture: BareScripture): TypedNote[] =>
  scripture
    .ofType("chunk")
    .filter((chunk) => statusOf(chunk) === "todo" && !related(scripture, chunk, "arc").some(isFinished));

/**
 * The chunks that can be started now, by priority. Of equals, the agent's own arcs lead and planned arcs come last;
 * then those that unblock most come first, and then the plan decides. Chunks that another agent owns are left out.
 */
export function readyChunks(scripture: BareScripture, agent?: string): TypedNote[] {
  const own = agent === undefined ? [] : ownArcs(scripture, agent);
  const rank = (chunk: TypedNote): number => {
    const arcs = related(scripture, chunk, "arc");
    return arcs.some((arc) => own.includes(arc)) ? 0 : arcs.every(withStatus("active")) ? 1 : 2;
  };
  const ready = waitingChunks(scripture).filter(
    (chunk) => (agent === undefined || isOpenTo(chunk, agent)) && blockersOf(scripture, chunk).length === 0,
  );
  if (ready.length < 2) return ready;
  const inPlan = byPlan(scripture);
  return ready
    .map((chunk) => ({
      chunk,
      priority: priorityOf(scripture, chunk),
      rank: rank(chunk),
      unblocks: chunksAfter(scripture, chunk).length,
    }))
    .sort(
      (a, b) =>
        a.priority - b.priority || a.rank - b.rank || b.unblocks - a.unblocks || inPlan(a.chunk, b.chunk),
    )
    .map(({ chunk }) => chunk);
}

/** What comes before every chunk: regressions, then open P0 and P1 findings. */
export const repairs = (scripture: BareScripture): TypedNote[] => [
  ...scripture
    .ofType("criterion")
    .filter(
      (note) => isRegression(scripture, note) && !related(scripture, note, "arc").some(withStatus("dropped")),
    ),
  ...scripture
    .ofType("finding")
    .filter((finding) => isBlocking(scripture, finding))
    .sort(bySeverity),
];

/** Pending predictions whose day has come. */
export const predictionsDue = (scripture: TypedScripture, now: Date): TypedNote[] =>
  scripture
    .ofType("prediction")
    .filter(
      (bet) =>
        valueOf(bet, "outcome") === "pending" && (valueOf(bet, "due") ?? "~").slice(0, 10) <= dayOf(now),
    );

export const unenforcedLessons = (scripture: TypedScripture): TypedNote[] =>
  scripture
    .ofType("lesson")
    .filter((lesson) => statusOf(lesson) === "active" && !valueOf(lesson, "enforced-by"));

export const isAnswered = (question: TypedNote): boolean =>
  statusOf(question) === "answered" || valueOf(question, "answer") !== undefined;
