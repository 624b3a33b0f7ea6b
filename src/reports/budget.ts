import { firstWhere, sumOf } from "../notes/group.ts";

/** A part of a report that may be cut short. */
export interface Section {
  readonly heading?: string;
  /** The most needed first. Each is kept or left out whole, and may have several lines. */
  readonly items: readonly string[];
  /** How many there are, if only the first were made into `items`. */
  readonly total?: number;
  /** The command that shows them all. */
  readonly more: string;
  /** Its weight when the budget is shared among sections. By default 1. */
  readonly weight?: number;
}

const totalOf = ({ items, total = 0 }: Section): number => Math.max(items.length, total);

function render(section: Section, kept: number): string {
  const left = totalOf(section) - kept;
  const rest = left > 0 ? [`…${kept > 0 ? `and ${left} more` : `${left} not shown`}: ${section.more}`] : [];
  return [...(section.heading ? [section.heading] : []), ...section.items.slice(0, kept), ...rest].join("\n");
}

const GAP = "\n\n";

/** The sections with as many items as the room holds. None if even their counts do not fit. */
function share(sections: readonly Section[], room: number): string[] | undefined {
  const parts = sections.map((section) => {
    const [none, all] = [render(section, 0), render(section, section.items.length)];
    return all.length <= none.length
      ? { section, kept: section.items.length, text: all }
      : { section, kept: 0, text: none };
  });
  let free = room - parts.map(({ text }) => text).join(GAP).length;
  if (free < 0) return undefined;

  const grow = (part: (typeof parts)[number], allowance: number): void => {
    const { section } = part;
    const limit = part.text.length + Math.min(allowance, free);
    const fits = (kept: number): boolean => render(section, kept).length <= limit;
    const all = section.items.length;
    // A complete section needs no closing line that counts the rest, so it may fit where a shortened one does not.
    const kept = fits(all) ? all : firstWhere(part.kept + 1, all, (more) => !fits(more)) - 1;
    const text = render(section, kept);
    free -= text.length - part.text.length;
    Object.assign(part, { kept, text });
  };

  // What a short section does not need of its share is shared again, so no long one crowds out another.
  for (let before = Infinity; free < before;) {
    before = free;
    const wanting = parts.filter(({ section, kept }) => kept < section.items.length);
    const weights = sumOf(wanting, ({ section }) => section.weight ?? 1);
    for (const part of wanting) grow(part, (before * (part.section.weight ?? 1)) / weights);
  }
  for (const part of parts) grow(part, free);
  return parts.map(({ text }) => text);
}

/**
 * Sections, given in order of need, as a text of at most `budget` characters with its closing line end. No line is
 * cut, an empty section is left out, and what does not fit is counted. `whole` is the command that shows everything,
 * for a budget too small even for the counts.
 */
export function fitSections(given: readonly Section[], budget = Infinity, whole = ""): string {
  const sections = given.filter((section) => totalOf(section) > 0);
  const room = budget - 1;
  const everything = sections.map((section) => render(section, section.items.length)).join(GAP);
  if (everything.length <= room) return everything;
  for (let shown = sections.length; shown >= 0; shown--) {
    const left = sumOf(sections.slice(shown), totalOf);
    const last = left > 0 ? [`…and ${left} more: ${whole || (sections[shown]?.more ?? "")}`] : [];
    const parts = share(
      sections.slice(0, shown),
      room - last.reduce((n, line) => n + line.length + GAP.length, 0),
    );
    // A page of nothing but counts tells less than the first sections would.
    const counts = sumOf(sections.slice(0, shown), (section) => render(section, 0).length);
    if (parts && (shown <= 1 || counts <= room / 2)) return [...parts, ...last].join(GAP);
  }
  return "";
}
