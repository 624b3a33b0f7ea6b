import { Failure } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { idOf } from "../notes/note.ts";
import { lineEndOf } from "../notes/source.ts";
import { clockOf, dayOf } from "../scripture/dates.ts";
import { entriesOf, TOUCHES } from "../scripture/journal.ts";
import { ledgersTouched } from "../scripture/ledgers.ts";
import { names } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { arcsFor, chunksInHand, ownArcs } from "../scripture/roadmap.ts";
import { type Scripture, type TypedNote, vaultPathOf } from "../scripture/scripture.ts";
import { assign, ownName, updatesFor } from "./assignments.ts";
import { pathFor, typeNamed } from "./create.ts";
import { linkTo } from "./find.ts";
import { passage } from "../notes/sections.ts";
import { fitText, type Mend, secretMasker } from "./safe-text.ts";
import { readerOf, type WriteResult } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

/** Without a limit, the entry for a sweeping change would link to nearly every note. */
const MOST_LEDGERS = 6;
const MOST_NOTES = 8;

/** The arcs to link an entry to, three at most: those of the agent, else unowned ones that the work touches, else any unowned ones. */
function arcsAtWork(scripture: Scripture, agent: string, touched: readonly TypedNote[]): TypedNote[] {
  const own = ownArcs(scripture, agent);
  if (own.length > 0) return own.slice(0, 3);
  const free = arcsFor(scripture, agent);
  const borne = free.filter((arc) =>
    touched.some(
      (note) =>
        [note, ...related(scripture, note, "arc")].includes(arc) ||
        related(scripture, arc, "ledgers").includes(note),
    ),
  );
  return (borne.length > 0 ? borne : free).slice(0, 3);
}

async function touchedNotes(workspace: Workspace, scripture: Scripture, text: string): Promise<TypedNote[]> {
  const { agent } = workspace;
  const lastJournal = scripture.ofType("journal").findLast((journal) => names(journal, "agent", agent));
  const changed = await workspace.changedSince(
    lastJournal && entriesOf(scripture, lastJournal).at(-1)?.time,
    lastJournal?.path,
  );
  const ledgers = [...ledgersTouched(scripture, changed)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([ledger]) => ledger);
  const edited = changed
    .flatMap((path) => scripture.typedAt(vaultPathOf(scripture, path)) ?? [])
    .filter(({ type }) => type !== "journal" && type !== "handoff");
  const named = (text.match(/[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)+/gu) ?? []).flatMap(
    (word) => scripture.withId(word) ?? [],
  );
  const chunks = chunksInHand(scripture, agent).filter((chunk) => names(chunk, "owner", agent));
  const touched = [...chunks, ...ledgers.slice(0, MOST_LEDGERS), ...named, ...edited.slice(0, MOST_NOTES)];
  return [...new Set([...arcsAtWork(scripture, agent, touched), ...touched])];
}

/** Adds a timed entry to this agent's journal of today, linked to its arc and to what it has just changed. */
export async function log(
  workspace: Workspace,
  given: string,
): Promise<WriteResult & { readonly touches: string[] }> {
  const masker = secretMasker();
  const text = masker.mask(given);
  if (!text.trim()) throw new Failure("The entry is empty. Say what happened.");
  const [scripture, read] = [await workspace.scripture(), readerOf(workspace)];
  const { agent } = workspace;
  const now = workspace.now();
  const { schema } = typeNamed(scripture, "journal");
  const id = `${schema.prefix}${dayOf(now)}-${agent}`;
  const path = scripture.withId(id)?.path ?? pathFor(schema, id);
  const touches = await touchedNotes(workspace, scripture, text);
  const links = touches.map((note) => linkTo(scripture, note.path, path)).join(" · ");

  const append = (old: string | undefined, mend: Mend): string => {
    const entry = [
      `## ${clockOf(now)}`,
      passage(mend(text), (part) => read(path, part)),
      links && `${TOUCHES} ${links}`,
    ];
    const start = assign({ type: ownName("journal", schema), date: dayOf(now), agent });
    const journal = old || setProperties("", updatesFor(scripture, read(path, ""), start, now));
    const added = `${journal.endsWith("\n") ? "" : "\n"}\n${entry.filter(Boolean).join("\n\n")}\n`;
    return journal + added.replaceAll("\n", lineEndOf(journal));
  };
  const { mend, problems } = await fitText(workspace, path, (tried) => append(scripture.text(path), tried));
  await workspace.update(path, (old) => append(old, mend));
  return {
    id: idOf(path),
    path,
    problems: [...masker.warnings(path), ...problems],
    touches: touches.map((note) => note.id),
  };
}
