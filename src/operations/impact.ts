import { citingNotes } from "../reports/citing-notes.ts";
import { type Impact, impactReport } from "../reports/impact.ts";
import { type CodeFacts, partsOf } from "../scripture/citations.ts";
import { ledgersTouched } from "../scripture/ledgers.ts";
import { vaultPathOf } from "../scripture/scripture.ts";
import { trustIn } from "./trust.ts";
import type { Workspace } from "./workspace.ts";

const MOST_CITING = 50;

/** What a change to these paths touches. `code` is what the code says of that change. */
export async function impact(
  workspace: Workspace,
  paths: readonly string[],
  code: CodeFacts,
): Promise<Impact> {
  const scripture = await workspace.scripture();
  const isCited = scripture.notes.some(({ citations }) => citations);
  const edits = isCited
    ? await code.edits(scripture, (path) => !scripture.noteAt(vaultPathOf(scripture, path)))
    : [];
  const changed = [...edits].map(([path]) => path);
  const symbols = [...edits].flatMap(([, edit]) =>
    edit.symbols.flatMap((symbol) => partsOf(symbol).slice(-1)),
  );
  // The files that the change deletes are cited too, and with them the names that they took along.
  const files = [...new Set([...code.files(), ...changed])].sort();
  const broken = isCited ? await code.falseCitations(scripture, scripture.notes, "change") : [];
  const lost = broken.flatMap(
    ({ path, line }) => scripture.noteAt(path)?.citations?.filter((one) => one.line === line) ?? [],
  );
  symbols.push(
    ...lost.flatMap(({ name, text }) =>
      name && broken.some((one) => one.text === text) ? partsOf(name).slice(-1) : [],
    ),
  );
  const citing = citingNotes(scripture, files, { paths: changed, symbols, byPath: true }, MOST_CITING).filter(
    ({ history }) => !history,
  );
  const read = [...ledgersTouched(scripture, paths).keys(), ...citing].map(({ path }) => path);
  const trust = await trustIn(workspace, scripture, read);
  return impactReport(
    scripture,
    paths,
    trust,
    citing.map((note) => ({ ...note, ...trust(note.path) })),
  );
}
