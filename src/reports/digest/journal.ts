import { originOf } from "../../notes/note.ts";
import { clockOf } from "../../scripture/dates.ts";
import { agentOf, dayOfJournal, entriesOf, handoffParts } from "../../scripture/journal.ts";
import { brief, shellWord } from "../../scripture/phrases.ts";
import { timeIn, valueOf } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import { type BareScripture, compare, type TypedNote } from "../../scripture/scripture.ts";
import type { Section } from "../budget.ts";

const MINUTE = 60_000;
const MOST_ENTRIES = 12;
const MOST_IMPORTED = 3;
const [NEWEST_LENGTH, OLDER_LENGTH] = [500, 200];

/** The agent's journal entries that its handoff does not tell of. `isLater`: one is surely newer than the handoff. */
export function journalSince(
  scripture: BareScripture,
  agent: string,
  handoff: TypedNote | undefined,
  budget: number,
): { section: Section; isLater: boolean } {
  const written = handoff && timeIn(handoff, "updated");
  const journals = scripture.ofType("journal").filter((journal) => fold(agentOf(journal)) === fold(agent));
  // An entry has no seconds, so those of the handoff's own minute may be later. `done` puts its entry in both.
  const recent = journals
    .slice(-3)
    .flatMap((journal) => entriesOf(scripture, journal))
    .filter(({ time }) => !handoff || (written !== undefined && time + MINUTE > written));
  const now = (handoff && handoffParts(scripture, handoff).now) ?? "";
  const told = recent.findLastIndex(({ text, time }) => time <= (written ?? 0) && now.endsWith(text));
  const entries = recent.slice(told + 1).reverse();
  const section = {
    heading: `## Your journal${handoff ? " since the handoff" : ""}, the newest first`,
    items: entries
      .slice(0, MOST_ENTRIES)
      .map(({ time, text }) => `- ${clockOf(new Date(time))} ${brief(text, Math.max(120, budget / 10))}`),
    total: entries.length,
    more: `nw-kb show ${shellWord(journals.at(-1)?.id ?? "")}`,
    weight: 3,
  };
  return { section, isLater: entries.some(({ time }) => told >= 0 || time > (written ?? Infinity)) };
}

/** After an import, the project's own journal says where things stand, until the agent has written a handoff. */
export function importedJournal(
  scripture: BareScripture,
  agent: string,
  handoff: TypedNote | undefined,
): Section {
  const isNeeded = !handoff || originOf(handoff.note) !== undefined;
  const since = (handoff && valueOf(handoff, "updated"))?.slice(0, 10) ?? "";
  const entries = (isNeeded ? scripture.ofType("journal") : [])
    .filter((journal) => originOf(journal.note) && fold(agentOf(journal)) !== fold(agent))
    .map((journal) => ({ journal, day: dayOfJournal(journal) ?? "" }))
    .filter(({ day }) => day >= since)
    .sort((a, b) => compare(b.day, a.day))
    .slice(0, MOST_IMPORTED)
    .flatMap(({ journal, day }) =>
      entriesOf(scripture, journal)
        .map((entry) => ({ ...entry, day }))
        .reverse(),
    )
    .sort((a, b) => b.time - a.time)
    .slice(0, MOST_IMPORTED);
  return {
    heading: "## The imported journal, the newest first",
    items: entries.map(({ day, journal, text }, at) => {
      const words = text.replace(/(?<=[^\s.:!?])\n\n/, ". ");
      return `- ${day}: ${brief(words, at === 0 ? NEWEST_LENGTH : OLDER_LENGTH)} (${journal.id})`;
    }),
    more: "nw-kb query type:journal",
    weight: 4,
  };
}
