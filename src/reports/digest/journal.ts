import { originOf } from "../../notes/note.ts";
import { agentOf, dayOfJournal, entriesOf } from "../../scripture/journal.ts";
import { brief } from "../../scripture/phrases.ts";
import { valueOf } from "../../scripture/properties.ts";
import { fold } from "../../scripture/schema.ts";
import { type BareScripture, compare, type TypedNote } from "../../scripture/scripture.ts";
import type { Section } from "../budget.ts";

const MOST_ENTRIES = 3;
const [NEWEST_LENGTH, OLDER_LENGTH] = [500, 200];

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
    .slice(0, MOST_ENTRIES)
    .flatMap(({ journal, day }) =>
      entriesOf(scripture, journal)
        .map((entry) => ({ ...entry, day }))
        .reverse(),
    )
    .sort((a, b) => b.time - a.time)
    .slice(0, MOST_ENTRIES);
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
