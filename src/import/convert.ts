import type { Document } from "./document.ts";
import { type Draft, wholeOf } from "./draft.ts";
import { decision, decisionLog } from "./shapes/decision.ts";
import { currentHandoff, handoff } from "./shapes/handoff.ts";
import { instructions } from "./shapes/instructions.ts";
import { journal } from "./shapes/journal.ts";
import { roadmap } from "./shapes/roadmap.ts";
import { withSupersession } from "./shapes/supersession.ts";

/** The first of these that recognises a document converts it. */
const SHAPES = [handoff, decisionLog, decision, instructions, journal, roadmap];

function draftsOf(document: Document): Draft[] {
  for (const shape of SHAPES) {
    const drafts = shape(document);
    if (drafts) return drafts;
  }
  return [wholeOf(document)];
}

/** `decisions` are the origins of those imported before, which a new one may supersede. */
export function convert(
  documents: readonly Document[],
  agent: string,
  decisions: readonly string[],
): Draft[] {
  const drafts = withSupersession(documents.flatMap(draftsOf), decisions);
  return [...drafts, ...currentHandoff(drafts, agent)];
}
