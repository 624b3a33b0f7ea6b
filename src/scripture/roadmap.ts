import { sectionText } from "../notes/sections.ts";
import { dayOf } from "./dates.ts";
import { names, statusOf, valueOf, withStatus } from "./properties.ts";
import { referrers, related } from "./relations.ts";
import { standingOf, withStanding } from "./standing.ts";
import type { BareScripture, TypedNote, TypedScripture } from "./scripture.ts";
import { sortBy } from "../notes/group.ts";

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

export const chunksOf = (scripture: TypedScripture, arc: TypedNote): TypedNote[] =>
  referrers(scripture, arc, "chunk", "arc");

export const isFinished = withStatus("done", "dropped");

/** The arcs that must be done before this one starts, and are not. */
export const awaitedArcs = (scripture: BareScripture, arc: TypedNote): TypedNote[] =>
  related(scripture, arc, "after").filter((earlier) => statusOf(earlier) !== "done");

export const openQuestions = (scripture: BareScripture): TypedNote[] =>
  scripture.ofType("question").filter(withStatus("open"));

export const proposedDecisions = (scripture: TypedScripture): TypedNote[] =>
  scripture.ofType("decision").filter((decision) => standingOf(scripture, decision) === "proposed");

/** What a chunk waits for: unfinished chunks, questions that the architect has not answered, and the arcs before a planned one. */
export function blockersOf(scripture: BareScripture, chunk: TypedNote): TypedNote[] {
  const arcs = related(scripture, chunk, "arc");
  return [
    ...related(scripture, chunk, "after").filter((earlier) => !isFinished(earlier)),
    ...[chunk, ...arcs]
      .flatMap((note) => referrers(scripture, note, "question", "blocks"))
      .filter(withStanding(scripture, "open", "unconfirmed")),
    ...arcs.filter(withStatus("planned")).flatMap((arc) => awaitedArcs(scripture, arc)),
  ];
}

/** The chunks that are still to do, in arcs that are not over. */
export const waitingChunks = (scripture: BareScripture): TypedNote[] =>
  scripture
    .ofType("chunk")
    .filter((chunk) => statusOf(chunk) === "todo" && !related(scripture, chunk, "arc").every(isFinished));

/**
 * The chunks that can be started now: those of active arcs first. Given an agent, its own arcs lead, and chunks
 * that another agent owns are left out.
 */
export function readyChunks(scripture: BareScripture, agent?: string): TypedNote[] {
  const own = agent === undefined ? [] : ownArcs(scripture, agent);
  const rank = (chunk: TypedNote): number => {
    const arcs = related(scripture, chunk, "arc");
    return arcs.some((arc) => own.includes(arc)) ? 0 : arcs.some(withStatus("active")) ? 1 : 2;
  };
  const ready = waitingChunks(scripture).filter(
    (chunk) => (agent === undefined || isOpenTo(chunk, agent)) && blockersOf(scripture, chunk).length === 0,
  );
  return sortBy(ready, rank);
}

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
