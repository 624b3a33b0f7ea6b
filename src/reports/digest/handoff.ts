import { bodyOf, sectionRange, withoutComments } from "../../notes/sections.ts";
import { HANDOFF_SECTIONS, type HandoffParts, handoffParts } from "../../scripture/journal.ts";
import { brief, count, some, span } from "../../scripture/phrases.ts";
import { timeIn } from "../../scripture/properties.ts";
import type { TypedNote, TypedScripture } from "../../scripture/scripture.ts";
import type { Section } from "../budget.ts";
import { proseItems } from "./arcs.ts";

/** What git knows of the time since a handoff. */
export interface SinceHandoff {
  /** The newest first, each as its short id and subject. Missing where git cannot tell. */
  readonly commits?: readonly string[];
  /** How many of them were made in this worktree after the one that holds the handoff. */
  readonly untold?: number;
  /** The command that lists them. */
  readonly log: string;
  /** From the repository's root. */
  readonly uncommitted: readonly string[];
}

const HOUR = 3_600_000;
const MOST_COMMITS = 5;
/** Below this budget, a heading and a count for each part would leave no room for the criteria. */
const ROOMY = 2000;

/** In whole hours, so that two digests of the same state are the same. */
function writtenAgo(handoff: TypedNote, now: Date): string {
  const time = timeIn(handoff, "updated");
  if (time === undefined) return "";
  const hours = Math.floor((now.getTime() - time) / HOUR);
  return `, written ${hours < 1 ? "less than an hour" : hours === 1 ? "1 hour" : span(hours * HOUR)} ago`;
}

/** What a handoff that was written by hand says outside its title and its three sections. */
function otherText(scripture: TypedScripture, { note, path }: TypedNote): string {
  const ranges = Object.values(HANDOFF_SECTIONS).flatMap((name) => sectionRange(note, name) ?? []);
  const lines = scripture.text(path).split(/\r?\n/);
  const rest = lines.filter((_, at) => !ranges.some(({ first, last }) => at + 1 >= first && at < last));
  return withoutComments(bodyOf(rest.join("\n"))).replace(/^\s*# .*/, "");
}

export function handoffSections(
  scripture: TypedScripture,
  handoff: TypedNote | undefined,
  now: Date,
  budget: number,
  isOutdated: boolean,
): Section[] {
  const more = "nw-kb handoff";
  if (!handoff)
    return [
      { items: ["You have no handoff yet. `nw-kb done TEXT` writes one at the end of each step."], more },
    ];
  const title = `## Your handoff${writtenAgo(handoff, now)}${isOutdated ? ", is out of date: you have worked on since" : ""}`;
  const texts = handoffParts(scripture, handoff);
  const sections = Object.entries(HANDOFF_SECTIONS).map(([part, name]) => ({
    name,
    text: texts[part as keyof HandoffParts] ?? "",
  }));
  const parts = [...sections, { name: "Notes", text: otherText(scripture, handoff) }].flatMap(
    ({ name, text }) => {
      const items = proseItems(text, budget);
      return items.length > 0 ? { name, items } : [];
    },
  );
  if (budget < ROOMY) {
    const items = parts.flatMap(({ name, items: [first = "", ...rest] }) => [`${name}:\n${first}`, ...rest]);
    return [{ heading: title, items, more, weight: 8 }];
  }
  return parts.map(({ name, items }, at) => ({
    heading: `${at === 0 ? `${title}\n` : ""}${name}:`,
    items,
    more,
    weight: 4,
  }));
}

export function sinceSection({ commits, log, uncommitted }: SinceHandoff, budget: number): Section {
  const loose = uncommitted.length > 0 && `Uncommitted: ${some(uncommitted, budget < ROOMY ? 1 : 6)}.`;
  if (!commits) return { items: loose ? [loose] : [], more: "git status" };
  const listed = commits.slice(0, MOST_COMMITS).map((line) => `- ${brief(line, 100)}`);
  const files =
    uncommitted.length > 0 ? count(uncommitted.length, "uncommitted file") : "nothing uncommitted";
  const heading = `Since then: ${commits.length > 0 ? count(commits.length, "commit") : "no commits"}, ${files}.`;
  if (budget < ROOMY || (listed.length === 0 && !loose)) return { items: [heading], more: log };
  const items = [...(loose ? [loose] : []), ...listed];
  return { heading, items, total: items.length - listed.length + commits.length, more: log, weight: 2 };
}
