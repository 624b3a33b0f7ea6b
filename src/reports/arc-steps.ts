// The step that takes an arc forward when none of its chunks is left to do.
import { criteriaOf, isUnmet, owesExtraRuns } from "../scripture/criteria.ts";
import { isAuditDue } from "../scripture/ledgers.ts";
import { byPlan, priorityOf } from "../scripture/order.ts";
import { shellWord, someIds } from "../scripture/phrases.ts";
import { isFinished, statusOf, valueOf, withStatus } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import {
  arcsFor,
  awaitedArcs,
  awaitedFromArchitect,
  blockingFindings,
  chunksOf,
  isOpenTo,
  questionsBlocking,
  ungrantedAmendmentsOf,
} from "../scripture/roadmap.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { standingOf } from "../scripture/standing.ts";

export interface ArcStep {
  readonly arc: string;
  /** "wait": only the architect, or the agent that has claimed the step, can move it. */
  readonly action: "start" | "plan" | "prove" | "mend" | "audit" | "close" | "catch up" | "wait";
  /** A whole sentence, with the command if there is one. */
  readonly text: string;
  /** In a crew, what to claim before the step is this agent's. */
  readonly claim?: string;
}

/** For a planned or active arc. Undefined while its chunks, or an earlier arc, come first. */
export function stepFor(scripture: TypedScripture, arc: TypedNote): ArcStep | undefined {
  const { id } = arc;
  const step = (action: ArcStep["action"], text: string): ArcStep => ({ arc: id, action, text });
  const awaited = awaitedFromArchitect(scripture, arc);
  if (awaited.length > 0)
    return step(
      "wait",
      `${id} waits only for the architect, on ${someIds(awaited)}. The arcs after it may start.`,
    );
  const isPlanned = statusOf(arc) === "planned";
  if (isPlanned && awaitedArcs(scripture, arc).length > 0) return undefined;
  const asked = questionsBlocking(scripture, arc);
  if (asked.length > 0) return step("wait", `${id} waits for the architect's answer to ${someIds(asked)}.`);

  const [criteria, chunks] = [criteriaOf(scripture, arc), chunksOf(scripture, arc)];
  if (criteria.length === 0)
    return step(
      "plan",
      `${id} has no exit criteria: nw-kb new criterion TITLE arc=${shellWord(id)} run=COMMAND`,
    );
  if (isPlanned) return step("start", `Start ${id}: nw-kb set ${shellWord(id)} status=active`);
  if (!chunks.every(isFinished)) return undefined;

  const unmet = criteria.filter(isUnmet);
  if (chunks.length === 0 && unmet.some(({ state }) => state !== "stale"))
    return step("plan", `${id} has no chunks. Cut it into chunks with the nw-kb-plan skill.`);
  const findings = blockingFindings(scripture, arc);
  if (findings.length > 0) return step("mend", `${id} cannot close until ${someIds(findings)} is fixed.`);
  if (unmet.some(({ note }) => note && valueOf(note, "run")) || criteria.some(owesExtraRuns))
    return step("prove", `Prove ${id}, and plan chunks for what fails: nw-kb verify ${shellWord(id)}`);
  if (unmet.length > 0)
    return step(
      "prove",
      `${id} needs evidence, or a tick, for ${someIds(unmet)}: nw-kb status ${shellWord(id)}`,
    );
  const [due] = related(scripture, arc, "ledgers").filter((ledger) => isAuditDue(scripture, ledger));
  if (due) return step("audit", `${id} needs a clean audit of ${due.id}. Use the nw-kb-audit skill.`);
  const [refused] = ungrantedAmendmentsOf(scripture, arc);
  if (refused) {
    const standing = standingOf(scripture, refused);
    return step(
      "mend",
      `${id} cannot close, since its amendment ${refused.id} is ${standing}. Undo what it amended.`,
    );
  }
  return step("close", `Close ${id}: nw-kb set ${shellWord(id)} status=done`);
}

/** The steps of an agent's active arcs, then of the planned arcs that are open to it. */
export function arcSteps(scripture: TypedScripture, agent: string): ArcStep[] {
  const inPlan = byPlan(scripture);
  const planned = scripture
    .ofType("arc")
    .filter((arc) => withStatus("planned")(arc) && isOpenTo(arc, agent))
    .sort((a, b) => priorityOf(scripture, a) - priorityOf(scripture, b) || inPlan(a, b));
  return [...arcsFor(scripture, agent), ...planned].flatMap((arc) => stepFor(scripture, arc) ?? []);
}
