// What the architect has laid down for all work, in the charters.
import { sectionText } from "../notes/sections.ts";
import type { BareScripture, TypedNote } from "../scripture/scripture.ts";
import { standingOf } from "../scripture/standing.ts";
import type { Section } from "./budget.ts";
import { marked, type Trust } from "./trust.ts";

const HEADINGS = ["Standing orders", "Rules that hold everywhere", "Principles"];

/** One section of a charter. */
export interface Steering extends Trust {
  readonly charter: string;
  readonly heading: string;
  /** The architect has not signed the charter as it now reads. */
  readonly unsigned?: true;
  readonly rules: readonly string[];
}

/** The templates ask their questions in italics. */
const isPrompt = (block: string): boolean => /^([_*])(How to build|[^_*]*\?)[^_*]*\1$/.test(block);

/** A charter's section as paragraphs and list items, without the template's prompts. */
export const charterBlocks = (scripture: BareScripture, charter: TypedNote, heading: string): string[] =>
  (sectionText(charter.note, scripture.text(charter.path), heading) ?? "")
    .split(/\n\s*\n|\n(?=(?:[-*+]|\d+[.)]) )|(?<=^_.*_)\n/m)
    .map((block) => block.trimEnd())
    .filter((block) => block && !isPrompt(block));

export const steeringOf = (scripture: BareScripture): Steering[] =>
  HEADINGS.flatMap((heading) =>
    scripture.ofType("charter").flatMap((charter) => {
      const rules = charterBlocks(scripture, charter, heading);
      const unsigned = standingOf(scripture, charter) !== "signed" || undefined;
      return rules.length > 0 ? { charter: charter.id, heading, unsigned, rules } : [];
    }),
  );

export const steeringSections = (steering: readonly Steering[]): Section[] =>
  steering.map(({ charter, heading, unsigned, rules, falseCitations }) => ({
    heading: `## ${heading} (${charter}${unsigned ? ", not signed as it now reads" : ""})`,
    items: rules.map((rule) => marked(rule, { falseCitations })),
    more: `nw-kb show "${charter}#${heading}"`,
    weight: 3,
  }));

/** The rules that one state of the charters has, and another lacks. */
export const rulesOnlyIn = (steering: readonly Steering[], other: readonly Steering[]): Steering[] => {
  const words = (rule: string): string => rule.replace(/^(?:[-*+]|\d+[.)]) /, "").replace(/\s+/g, " ");
  const known = new Set(other.flatMap(({ rules }) => rules.map(words)));
  return steering
    .map((part) => ({ ...part, rules: part.rules.filter((rule) => !known.has(words(rule))) }))
    .filter(({ rules }) => rules.length > 0);
};
