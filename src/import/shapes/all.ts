// Tells what kind of document each is, unless the plan says, and splits it.
import { Failure } from "../../errors.ts";
import { isHistory } from "../../scripture/history.ts";
import { count } from "../../scripture/phrases.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import type { Choice, ChoiceOf } from "../choices.ts";
import type { Document } from "../document.ts";
import { type NoteDraft, wholeOf, withProperties, withRemarks } from "../draft.ts";
import { passedOver, wholeArc } from "./arc.ts";
import { criteriaIn } from "./criteria.ts";
import { decision, decisionLog } from "./decision.ts";
import { handoff } from "./handoff.ts";
import { instructions, isFolderGuide } from "./instructions.ts";
import { journal } from "./journal.ts";
import { isAboutPhases, isNamedRoadmap, roadmap } from "./roadmap.ts";

type Shape = (document: Document, isChosen?: boolean) => NoteDraft[] | undefined;

/** By the plan's word. The first that recognises a document converts it. */
const SHAPES = new Map<string, Shape>(
  Object.entries({ handoff, decisions: decisionLog, decision, chapters: instructions, journal }),
);

const ENDED = "(?:super[sc]eded|deprecated|obsolete|archived|outdated|historical)";
/** `Status: superseded`, `SUPERSEDED by …`, "This draft has been superseded", or a title that ends in `(obsolete)`. */
const CALLS_ITSELF_ENDED = new RegExp(
  `^[^\\p{L}\\n]*(?:(?:status|note|warning)\\P{L}+)?(?:(?:this|the) [\\w -]{1,30}? (?:is|was|has been) (?:now )?)?${ENDED}(?= by\\b| *[^\\p{L} ]| *$)|^# .*[([—–-] *${ENDED}\\W*$`,
  "imu",
);
const TOP_LINES = 12;

/** The words by which the top of a document says that it no longer holds. */
function endedBy({ prose, body, sections }: Document): string | undefined {
  const top = prose.slice(body.start, sections[1]?.start).split("\n", TOP_LINES).join("\n");
  return CALLS_ITSELF_ENDED.exec(top)?.[0]
    .replace(/^\P{L}+|[*_]/gu, "")
    .trim();
}

/** The documents in these folders tell of past work. Only the tool's tasks say what is open. */
const TOOL_FOLDER = /(?:^|\/)(?:\.taskmaster|openspec|\.?backlog\/docs)\//;

const asHistory = (draft: NoteDraft): NoteDraft => withProperties(draft, { history: "true" });

/** What a document must have to be split by one of these words of the plan. */
const NEEDED = new Map([
  ["roadmap", "headings such as `## Phase 1: Title`"],
  ["decisions", "headings such as `## ADR-1: Title`"],
  ["tasks", "another tool's tasks"],
]);

function asChosen(document: Document, { word, rest }: Choice): NoteDraft[] {
  if (word === "arc" || word === "finished") return wholeArc(document, { status: rest || "planned" });
  if (word === "history") return handoff(document) ?? [wholeOf(document)];
  const drafts = (word === "roadmap" ? roadmap : SHAPES.get(word))?.(document, true);
  const needed = NEEDED.get(word);
  if (drafts || !needed) return drafts ?? [wholeOf(document)];
  throw new Failure(
    `${document.source} cannot be split as ${word}: it has no ${needed}. Choose another word for it.`,
  );
}

export interface ShapeContext {
  readonly scripture: Scripture;
  readonly choiceOf: ChoiceOf;
  /** Whether an earlier import made notes of a source's pieces. It is then split as it was. */
  readonly wasSplit: (source: string) => boolean;
}

function asFound(
  document: Document,
  hasRoadmap: boolean,
  { scripture, wasSplit }: ShapeContext,
): NoteDraft[] {
  if (isFolderGuide(document.source) && !wasSplit(document.source)) return [wholeOf(document)];
  const isOfTool = TOOL_FOLDER.test(document.source) && !wasSplit(document.source);
  for (const shape of isOfTool ? [handoff, decision, instructions] : SHAPES.values()) {
    const drafts = shape(document);
    if (drafts) return drafts;
  }
  const [whole, phases, claim] = [wholeOf(document), roadmap(document), endedBy(document)];
  if (phases && wasSplit(document.source)) return phases;
  if (claim)
    return [
      withRemarks(
        { ...asHistory(whole), why: "it says so", isGuess: true },
        `says "${claim}" of itself: history`,
      ),
    ];
  if (isHistory(scripture, { ...document.facts, path: document.source }))
    return [{ ...asHistory(whole), why: "its folder or its status says so" }];
  const note = isOfTool ? { ...whole, why: "it lies beside another tool's tasks" } : whole;
  if (!phases) return [withRemarks(note, ...passedOver(criteriaIn(document, document.body)))];
  if (!isOfTool && (!hasRoadmap || isAboutPhases(document))) return phases;
  const arcs = count(phases.filter(({ type }) => type === "arc").length, "phase");
  return [withRemarks(note, `has ${arcs}, but is not taken for the roadmap: passed over`)];
}

export function draftsOfDocuments(documents: readonly Document[], context: ShapeContext): NoteDraft[] {
  const hasRoadmap = documents.some(
    (one) => isNamedRoadmap(one) && !TOOL_FOLDER.test(one.source) && !endedBy(one) && roadmap(one),
  );
  return documents.flatMap((document) => {
    const choice = context.choiceOf(document.source);
    return choice ? asChosen(document, choice) : asFound(document, hasRoadmap, context);
  });
}
