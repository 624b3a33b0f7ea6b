// Finds the phases that two documents both describe, such as a roadmap and a status page.
import { slugOf } from "../operations/destination.ts";
import { compare } from "../scripture/scripture.ts";
import { type NoteDraft, propertyIn } from "./draft.ts";
import { isNamedRoadmap } from "./shapes/roadmap.ts";

const FILLER = /^(?:phase|milestone|stage|status|progress|plan|and|the|of|m?\d.*)$/;

const wordsOf = (arc: NoteDraft): string[] =>
  slugOf(propertyIn(arc, "title"))
    .split("-")
    .filter((word) => !FILLER.test(word));

/** The share of the shorter title's words that the other has too. */
function overlap(one: NoteDraft, other: NoteDraft): number {
  const [ours, theirs] = [wordsOf(one), wordsOf(other)];
  return (
    ours.filter((word) => theirs.includes(word)).length / Math.max(1, Math.min(ours.length, theirs.length))
  );
}

/** Above 0 if they seem to be one phase. Any plan has a phase 1, so a number is not enough without a status page. */
function likeness(arc: NoteDraft, other: NoteDraft): number {
  const number = propertyIn(arc, "phase");
  if (!number || number !== propertyIn(other, "phase"))
    return overlap(arc, other) === 1 && wordsOf(arc).length > 1 && wordsOf(other).length > 1 ? 1 : 0;
  const isStatusPage = /status|progress/i.test(`${arc.document.source} ${propertyIn(arc, "title")}`);
  return overlap(arc, other) >= 0.5 || isStatusPage || wordsOf(arc).length === 0
    ? 0.5 + overlap(arc, other)
    : 0;
}

/** For each arc that repeats one of a more likely roadmap, that arc. Both are given by origin. */
export function repeatedPhases(arcs: readonly NoteDraft[]): Map<string, string> {
  const sizeOf = ({ document }: NoteDraft): number => arcs.filter((arc) => arc.document === document).length;
  const ranked = arcs
    .map((arc) => ({ arc, isNamed: Number(isNamedRoadmap(arc.document)), size: sizeOf(arc) }))
    .sort(
      (a, b) =>
        b.isNamed - a.isNamed || b.size - a.size || compare(a.arc.document.source, b.arc.document.source),
    );
  const first: NoteDraft[] = [];
  const repeats = new Map<string, string>();
  for (const { arc } of ranked) {
    const [same] = first
      .filter((other) => other.document !== arc.document && likeness(arc, other) > 0)
      .sort((a, b) => likeness(arc, b) - likeness(arc, a));
    if (same) repeats.set(arc.origin, same.origin);
    else first.push(arc);
  }
  return repeats;
}
