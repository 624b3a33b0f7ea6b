import { splitLink } from "../notes/resolve.ts";
import { bodyOf, sectionText, withoutComments } from "../notes/sections.ts";
import { isoDate, timeOf } from "./dates.ts";
import { names, valueOf } from "./properties.ts";
import type { BareScripture, TypedNote } from "./scripture.ts";

/** A `##` section of a journal, as `log` writes it, or what a person would take for an entry. */
export interface JournalEntry {
  readonly journal: TypedNote;
  readonly agent: string;
  readonly line: number;
  /** Milliseconds since 1970. An entry with no time counts from the start of its day. */
  readonly time: number;
  /** Markdown: the heading's words after the time, if any, then the body, without the closing line of links. */
  readonly text: string;
  /** The typed notes that it links to. */
  readonly touches: readonly TypedNote[];
}

/** Opens the line of links that `log` ends an entry with. */
export const TOUCHES = "Touches:";

export const agentOf = (note: TypedNote): string =>
  valueOf(note, "agent") ?? (note.id.replace(/^\d{4}-\d\d-\d\d-?|^handoff-/, "") || "unknown");

/** The journal's day, from its `date` or its name. */
export const dayOfJournal = (journal: TypedNote): string | undefined =>
  isoDate(valueOf(journal, "date") ?? journal.id.slice(0, 10))?.slice(0, 10);

/** A line that opens with a time: bare, or as a heading or a list item, perhaps bold or in brackets. */
const TIMED =
  /^(?:#+ +|[-*+] +)?[*_`[(]*(?:\d{4}-\d\d-\d\d[T ])?(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?:Z| UTC)?)\b[*_`\]):]*[\s:–—-]*(.*)/i;

interface EntryStart {
  readonly line: number;
  /** In ISO form, with its day. */
  readonly stamp?: string;
  readonly title: string;
}

/** Where entries start. All under a timed `##` is one entry, whatever times it mentions. */
function startsIn({ note }: TypedNote, day: string, lines: readonly string[], first: number): EntryStart[] {
  const sections = new Map(
    note.headings.flatMap(({ level, line, heading }) => (level === 2 ? [[line, heading]] : [])),
  );
  const starts: EntryStart[] = [];
  let [isInEntry, isInCode] = [false, false];
  for (let line = first; line <= lines.length; line++) {
    const heading = sections.get(line);
    const text = heading ?? lines[line - 1] ?? "";
    if (heading !== undefined) isInCode = false;
    else if (/^(```|~~~)/.test(text)) isInCode = !isInCode;
    if (heading === undefined && (isInEntry || isInCode)) continue;
    const [, clock, rest = ""] = TIMED.exec(text) ?? [];
    const stamp = clock === undefined ? undefined : isoDate(`${day} ${clock}`);
    if (heading !== undefined) isInEntry = stamp !== undefined;
    if (stamp || heading !== undefined) starts.push({ line, stamp, title: stamp ? rest : text });
  }
  return starts;
}

export function entriesOf(scripture: BareScripture, journal: TypedNote): JournalEntry[] {
  const day = dayOfJournal(journal);
  if (!day) return [];
  const whole = scripture.text(journal.path);
  const lines = whole.split(/\r?\n/);
  const first = lines.length - bodyOf(whole).split("\n").length + 1;
  const starts = startsIn(journal, day, lines, first);
  // A journal of plain prose is one entry.
  if (starts.length === 0) starts.push({ line: first - 1, title: "" });
  return starts.flatMap(({ line, stamp, title }, at) => {
    const end = starts[at + 1]?.line ?? lines.length + 1;
    const body = lines.slice(line, end - 1).filter((text) => !text.startsWith(`${TOUCHES} [[`));
    // A title with nothing under it is no entry, and neither is a heading such as "Log" above timed lines.
    const isBare = !withoutComments(body.join("\n")).replace(/^# .*/m, "").trim();
    if (!stamp && isBare && (!title || starts[at + 1]?.stamp)) return [];
    const targets = journal.note.links
      .filter((link) => link.line >= line && link.line < end)
      .map(({ link }) => scripture.resolver().resolve(splitLink(link).target, journal.path));
    return {
      journal,
      agent: agentOf(journal),
      line: Math.max(line, first),
      time: timeOf(stamp ?? day),
      text: [title, ...body].join("\n").trim(),
      touches: [...new Set(targets)].flatMap((path) => scripture.typedAt(path ?? "") ?? []),
    };
  });
}

export const handoffOf = (scripture: BareScripture, agent: string): TypedNote | undefined => {
  const named = scripture.withId(`${scripture.config.schema.handoff?.prefix ?? ""}${agent}`);
  return named?.type === "handoff"
    ? named
    : scripture.ofType("handoff").findLast((note) => names(note, "agent", agent));
};

export const HANDOFF_SECTIONS = { now: "Now", next: "Next", keep: "Keep alive" } as const;

export type HandoffParts = Readonly<Partial<Record<keyof typeof HANDOFF_SECTIONS, string>>>;

export function handoffParts(scripture: BareScripture, handoff: TypedNote): HandoffParts {
  const text = scripture.text(handoff.path);
  return Object.fromEntries(
    Object.entries(HANDOFF_SECTIONS).map(([part, heading]) => [
      part,
      sectionText(handoff.note, text, heading),
    ]),
  );
}
