// Arcs and their criteria, whether they come from a roadmap's phase, a whole document or another tool.
import { slugOf } from "../../operations/destination.ts";
import { brief, count } from "../../scripture/phrases.ts";
import { type Document, plain, titleIn } from "../document.ts";
import {
  headingAbove,
  isWhole,
  type NoteDraft,
  originMaker,
  propertyIn,
  type Replacement,
  wholeOf,
} from "../draft.ts";
import { criteriaIn, type RoadmapCriterion } from "./criteria.ts";

interface ArcHeading {
  readonly origin: string;
  readonly title: string;
  /** The title without its number, from which the criteria's origins are made. */
  readonly subject: string;
  readonly stated?: string;
}

function titleOf(lines: readonly string[]): string {
  const next = lines.findIndex((line, at) => at > 0 && /^(?:$|[-*+] |\d+[.)] |```|~~~)/.test(line));
  const opening = plain(lines.slice(0, next < 0 ? undefined : next).join(" "));
  // "On a panic:" says nothing without the bullets below it.
  const bullets = opening.endsWith(":") ? lines.flatMap((line) => /^[-*+] +(.*)/.exec(line)?.[1] ?? []) : [];
  return brief(plain(`${opening} ${bullets.join("; ")}`), 300);
}

/** A criterion for each item, and the links that take the items' place in the arc. */
export function criteriaFor(
  document: Document,
  arc: ArcHeading,
  items: readonly RoadmapCriterion[],
  makeOrigin = originMaker(document),
): { criteria: NoteDraft[]; links: Replacement[] } {
  const links: Replacement[] = [];
  const criteria = items.map((item): NoteDraft => {
    const lines = item.lines.map(({ start, end }) => document.text.slice(start, end).trim());
    const title = titleOf(lines);
    const origin = makeOrigin(arc.subject, title);
    const claimed = item.mark === "ticked" || (!item.mark && arc.stated === "done");
    const evidence = `${item.mark ? "Ticked" : "Marked done"} in ${document.source}, under ${arc.title}`;
    const text = title === lines.join(" ") ? [] : item.lines.flatMap((line) => [line, "\n"]);
    // Without its checkbox, which would count as a criterion of the arc.
    const original = { start: item.lines[0]?.start ?? item.start, end: item.end };
    if (!item.row) links.push({ start: item.start, end: item.end, parts: [{ origin, original }] });
    return {
      document,
      origin,
      type: "criterion",
      name: slugOf(brief(title, 50)),
      properties: { title, status: claimed ? "met" : "open", evidence: claimed ? evidence : undefined },
      relations: { arc: [arc.origin] },
      parts: item.mark === "partly" ? [...text, "\nPartly done, says the roadmap."] : text,
    };
  });
  return { criteria, links };
}

/**
 * A whole document as one arc, followed by its criteria. `key` tells it from other arcs of the same source,
 * and `alias` is its id in another tool.
 */
export function wholeArc(
  document: Document,
  { title = titleIn(document), status = "planned", key = "", alias = "" } = {},
): [NoteDraft, ...NoteDraft[]] {
  const origin = document.source + (key && `#${key}`);
  const heading = { origin, title, subject: key || "exit", stated: status };
  const { criteria, links } = criteriaFor(document, heading, criteriaIn(document, document.body));
  const { parts } = wholeOf(document, [...headingAbove(document, "Goal"), ...links]);
  const properties = { title, status, ...(alias && { aliases: [alias] }) };
  return [{ document, origin, type: "arc", name: slugOf(title), properties, parts }, ...criteria];
}

/** A done arc needs a criterion, so the statement that it is done becomes one. */
export function completionOf(arc: NoteDraft): NoteDraft {
  const title = `${propertyIn(arc, "title")} is complete`;
  const evidence = `Marked done in ${arc.document.source}, under ${propertyIn(arc, "title")}`;
  return {
    document: arc.document,
    origin: `${arc.origin}${isWhole(arc) ? "#" : "/"}part`,
    type: "criterion",
    name: slugOf(title),
    properties: { title, status: "met", evidence },
    relations: { arc: [arc.origin] },
    parts: [],
  };
}

export const passedOver = ({ length }: readonly RoadmapCriterion[]): string[] =>
  length > 0 ? [`has ${count(length, "exit criterion", "exit criteria")} in no arc: passed over`] : [];
