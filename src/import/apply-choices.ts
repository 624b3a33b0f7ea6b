// Changes drafts as the plan says: their type and status, and which are left out.
import { groupBy } from "../notes/group.ts";
import { type Choice, type ChoiceOf, SHAPE_WORDS } from "./choices.ts";
import { titleIn } from "./document.ts";
import {
  arcOf,
  isWhole,
  type NoteDraft,
  propertyIn,
  statusIn,
  withProperties,
  withRemarks,
} from "./draft.ts";
import { completionOf } from "./shapes/arc.ts";

const FINISHED: Readonly<Record<string, string>> = {
  arc: "done",
  chunk: "done",
  criterion: "met",
  decision: "accepted",
};

const claimed = (criterion: NoteDraft): NoteDraft =>
  statusIn(criterion) === "met"
    ? criterion
    : withProperties(criterion, { status: "met", evidence: "Marked as finished in the plan of the import" });

function retyped(draft: NoteDraft, { word, rest }: Choice): NoteDraft {
  const chosen = { ...draft, why: "chosen in a plan", isGuess: false, remarks: [] };
  if (/^(?:skip|merge|ledger)$/.test(word) || (SHAPE_WORDS.includes(word) && draft.shape)) return chosen;
  if (word === "note" || word === "history") {
    const properties = {
      title: draft.properties?.title,
      history: word === "history" && !draft.shape ? "true" : undefined,
    };
    return { ...chosen, type: undefined, relations: undefined, properties };
  }
  const type = word === "finished" ? (draft.type ?? "arc") : word;
  const status = word === "finished" ? FINISHED[type] : rest;
  if (type === "criterion" && status === "met") return claimed(chosen);
  if (type === draft.type) return status ? withProperties(chosen, { status }) : chosen;
  const title = propertyIn(draft, "title") || (isWhole(draft) ? titleIn(draft.document) : undefined);
  return { ...chosen, type, relations: undefined, properties: { title, status: status || undefined } };
}

/** The open chunks of an arc that the plan ends also end, and what belongs to no arc stays in its text. */
export function withChoices(drafts: readonly NoteDraft[], choiceOf: ChoiceOf): NoteDraft[] {
  const changed = new Map(
    drafts.flatMap((draft) => {
      const choice = choiceOf(draft.origin);
      return choice ? [[draft.origin, retyped(draft, choice)] as const] : [];
    }),
  );
  return drafts.flatMap((given) => {
    const draft = changed.get(given.origin) ?? given;
    const arc = changed.get(arcOf(draft) ?? "");
    if (arc && arc.type !== "arc") return [];
    const ending = arc && /^(?:done|dropped)$/.exec(statusIn(arc))?.[0];
    if (arc && statusIn(arc) === "planned" && statusIn(draft) === "doing")
      return withProperties(draft, { status: "todo" });
    const isOpenChunk = draft.type === "chunk" && /^(?:todo|doing)$/.test(statusIn(draft));
    return ending && isOpenChunk ? withProperties(draft, { status: ending }) : draft;
  });
}

/** Without these drafts, and the criteria and chunks of those that are arcs. */
export const without = (drafts: readonly NoteDraft[], isLeftOut: (origin: string) => boolean): NoteDraft[] =>
  drafts.filter((draft) => !isLeftOut(draft.origin) && !isLeftOut(arcOf(draft) ?? draft.origin));

/** A done arc has criteria, and none of them is open. */
export function withClosedArcs(drafts: readonly NoteDraft[], choiceOf: ChoiceOf): NoteDraft[] {
  const criteria = groupBy(
    drafts.filter(({ type }) => type === "criterion"),
    arcOf,
  );
  const chosenDone = new Set(
    drafts.filter((one) => statusIn(one) === "done" && choiceOf(one.origin)).map(({ origin }) => origin),
  );
  return drafts.flatMap((draft) => {
    if (draft.type === "criterion" && chosenDone.has(arcOf(draft) ?? "")) return claimed(draft);
    if (draft.type !== "arc" || statusIn(draft) !== "done") return draft;
    const own = criteria.get(draft.origin) ?? [];
    if (own.length === 0) return [draft, completionOf(draft)];
    return chosenDone.has(draft.origin) || own.every((one) => statusIn(one) === "met")
      ? draft
      : withRemarks(
          withProperties(draft, { status: "active" }),
          "is marked done, but has open criteria: active",
        );
  });
}
