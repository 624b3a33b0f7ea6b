import { isMarkdown } from "../../notes/note.ts";
import { lookUp } from "../../operations/find.ts";
import { show } from "../../operations/show.ts";
import { fitSections } from "../../reports/budget.ts";
import { resultLines } from "../../reports/search.ts";
import { showText } from "../../reports/show.ts";
import { relevantTo } from "../../store/search/relevant.ts";
import { withTrust } from "../../store/search/results.ts";
import type { HookContext } from "./listener.ts";

const MOST_NOTES = 3;
const BUDGET = 4000;
/** The room for one named note, in characters. */
const LEAST_PER_NOTE = 200;
const MOST_PER_NOTE = 1200;
/** The room that the headings take. */
const HEADINGS = 200;

/** Each note that a prompt names, in brief, and up to three in all that clearly bear on it. None comes twice. */
export async function offerNotes(
  { place, memory, room, workspace }: HookContext,
  names: readonly string[],
  prompt: string | undefined,
): Promise<string> {
  const opened = await workspace();
  const budget = Math.min(room, BUDGET);
  const locate = (path: string): string => place.prefix + path;
  const scripture = names.length > 0 ? await opened.scripture({ typedOnly: true, noCode: true }) : undefined;
  const paths = new Set(names.flatMap((name) => (scripture && lookUp(scripture, name)) ?? []));
  const untold = [...paths].filter((path) => isMarkdown(path) && !memory.has(`named ${path}`));
  // Those that cannot fit stay untold, and come when they are named again.
  const left = untold.splice(Math.max(1, Math.floor((budget - HEADINGS) / LEAST_PER_NOTE)));
  const named = untold.filter((path) => memory.claim(`named ${path}`));
  for (const path of named) memory.claim(`note ${path}`);
  const each = Math.min(MOST_PER_NOTE, Math.floor((budget - HEADINGS) / Math.max(MOST_NOTES, named.length)));
  const shown = await Promise.all(named.map((path) => show(opened, path)));

  const found = prompt && named.length < MOST_NOTES ? relevantTo(await opened.index(), prompt) : [];
  const offered = found
    .filter(({ path }) => !memory.has(`note ${path}`))
    .slice(0, MOST_NOTES - named.length)
    .filter(({ path }) => memory.claim(`note ${path}`));
  const results = offered.length > 0 ? await withTrust(await opened.index(), offered) : [];
  return fitSections(
    [
      {
        heading: "From nw-kb, the notes that this prompt names:",
        items: shown.map((note) => `\n${showText(note, Math.max(each, LEAST_PER_NOTE) - 1, locate)}`),
        total: named.length + left.length,
        more: "nw-kb show ID",
        weight: 4,
      },
      {
        heading: "From nw-kb, notes that bear on this prompt:",
        items: results.map((result) => resultLines(result, locate).join("\n")),
        more: 'nw-kb query "WORDS"',
      },
    ],
    budget,
  );
}
