// Makes one note of several drafts, where the plan says so or where two documents describe one phase.
import { Failure } from "../errors.ts";
import { groupBy, reachable } from "../notes/group.ts";
import { textsOf } from "../notes/note.ts";
import { wordingOf } from "../scripture/wording.ts";
import type { ChoiceOf } from "./choices.ts";
import { arcOf, type NoteDraft, propertyIn, statusIn, withProperties, withRemarks } from "./draft.ts";
import { repeatedPhases } from "./same-phases.ts";

/** A draft whose text goes to the one that has the origin `into`. */
export interface Merge {
  readonly draft: NoteDraft;
  readonly into: string;
}

/** The plan's merges, and those proposed among `phases`. One whose other side is gone does not take place. */
export function mergesAmong(
  drafts: readonly NoteDraft[],
  phases: readonly NoteDraft[],
  choiceOf: ChoiceOf,
  wasImported: (origin: string) => boolean,
): Merge[] {
  const origins = new Set(drafts.map(({ origin }) => origin));
  const repeats = repeatedPhases(phases.filter(({ origin }) => choiceOf(origin)?.word !== "merge"));
  return drafts.flatMap((draft): Merge | [] => {
    const [choice, into] = [choiceOf(draft.origin), repeats.get(draft.origin)];
    if (choice?.word === "merge") return origins.has(choice.rest) ? { draft, into: choice.rest } : [];
    if (choice || !into || wasImported(draft.origin)) return [];
    const remarks = [`seems to be the same phase as ${into}: merged`];
    return { draft: { ...draft, why: "its number and title are alike", isGuess: true, remarks }, into };
  });
}

const PROGRESS = ["planned", "active", "done"];

/** `isSettled`: the plan gives the status of `into`, so the status that a source states does not count. */
function absorbed(into: NoteDraft, draft: NoteDraft, isSettled: boolean): NoteDraft {
  const code = [into, draft].flatMap(({ properties }) => textsOf(properties?.code));
  const merged = withProperties(
    { ...into, parts: [...into.parts, "\n", { merged: draft }] },
    into.type === "ledger" ? { code } : {},
  );
  const [ours, theirs] = [statusIn(into), statusIn(draft)];
  if (into.type !== "arc" || draft.type !== "arc" || ours === theirs || isSettled) return merged;
  const status = PROGRESS.includes(ours) && PROGRESS.indexOf(theirs) > PROGRESS.indexOf(ours) ? theirs : ours;
  return withRemarks(
    withProperties({ ...merged, why: "its sources disagree", isGuess: true }, { status }),
    `is ${theirs} in ${draft.document.source}, but ${ours} elsewhere`,
  );
}

/** One criterion for those of an arc that read the same. It is claimed if any of them is ticked. */
function withoutRepeats(drafts: readonly NoteDraft[]): NoteDraft[] {
  const keyOf = (draft: NoteDraft): string =>
    `${arcOf(draft) ?? ""} ${wordingOf(propertyIn(draft, "title"))}`;
  const alike = groupBy(
    drafts.filter(({ type }) => type === "criterion"),
    keyOf,
  );
  return drafts.flatMap((draft) => {
    const [first, ...rest] = (draft.type === "criterion" && alike.get(keyOf(draft))) || [draft];
    if (first !== draft) return first?.document === draft.document ? draft : [];
    const ticked = rest.find((other) => other.document !== draft.document && statusIn(other) === "met");
    return ticked && statusIn(draft) !== "met" ? { ...draft, properties: ticked.properties } : draft;
  });
}

/** Adds each draft's text to the one that it is merged into. An arc brings its criteria and its chunks along. */
export function withMerges(
  drafts: readonly NoteDraft[],
  given: readonly Merge[],
  choiceOf: ChoiceOf,
): NoteDraft[] {
  const merges = new Map(given.map(({ draft, into }) => [draft.origin, into]));
  const byOrigin = new Map(drafts.map((draft) => [draft.origin, draft]));
  function targetOf(origin: string): string {
    const last = [...reachable([origin], (one) => [merges.get(one) ?? one])].at(-1) ?? origin;
    if (merges.has(last))
      throw new Failure(`${origin} and ${last} are merged with each other. Name another line of the plan.`);
    return last;
  }
  const moved = drafts.filter(({ origin }) => merges.has(origin));
  for (const draft of moved) {
    const target = targetOf(draft.origin);
    byOrigin.set(target, absorbed(byOrigin.get(target) as NoteDraft, draft, choiceOf(target) !== undefined));
  }
  const [staying, following] = [[] as NoteDraft[], [] as NoteDraft[]];
  for (const draft of byOrigin.values()) {
    const arc = arcOf(draft) ?? "";
    if (merges.has(draft.origin)) continue;
    if (!merges.has(arc)) staying.push(draft);
    else if (byOrigin.get(targetOf(arc))?.type === "arc")
      following.push({ ...draft, relations: { ...draft.relations, arc: [targetOf(arc)] } });
  }
  return moved.length > 0 ? withoutRepeats([...staying, ...following]) : staying;
}
