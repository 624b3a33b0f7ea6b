import { sectionText } from "../notes/sections.ts";
import { type CitingNote, citingNotes } from "../reports/citing-notes.ts";
import { type Asked, governing, type Why, whyReport } from "../reports/why.ts";
import { citationsOf, type CodeFacts, partsOf } from "../scripture/citations.ts";
import { type CodelessScripture, ignoringCode, type TypedNote } from "../scripture/scripture.ts";
import { trustIn } from "./trust.ts";
import type { Workspace } from "./workspace.ts";

const MOST_CITING = 8;

/** Splits `PATH#SYMBOL`, and drops a line number. */
export function askedFor(typed: string): Asked {
  const plain = typed.replace(/(:\d+){1,2}$|#L\d+(-L?\d+)?$/, "");
  const [, path, symbol] = /^(.*\.\w+)(?:#|::)([^/]+?)(?:\(\))?$/.exec(plain) ?? [];
  return path ? { path, symbol } : { path: plain };
}

/** A file's symbols that notes name, less those such as `Error` that may as well mean another file. */
async function citedSymbols(scripture: CodelessScripture, code: CodeFacts, path: string): Promise<string[]> {
  const citations = scripture.notes.flatMap((note) => citationsOf(scripture, note));
  const cited = new Set(citations.flatMap(({ name }) => (name ? partsOf(name) : [])));
  const names = [...new Set(await code.symbolsIn(path))].filter((name) => cited.has(name));
  const common = await code.commonNames(path, names);
  return names.filter((name) => !common.includes(name));
}

/** The notes that cite a symbol, or a file or any of its symbols, except the ledgers that are shown anyway. */
async function citing(
  workspace: Workspace,
  { path, symbol }: Asked,
  shown: readonly TypedNote[] = [],
): Promise<CitingNote[]> {
  const scripture = await workspace.scripture({ noCode: true });
  if (!scripture.notes.some(({ citations }) => citations)) return [];
  const code = await workspace.code?.();
  const symbols = symbol ? partsOf(symbol).slice(-1) : code ? await citedSymbols(scripture, code, path) : [];
  const cited = { paths: [path], symbols, byPath: !symbol };
  const found = citingNotes(scripture, code?.files() ?? [path], cited, MOST_CITING).filter(
    (note) => !shown.some((ledger) => ledger.path === note.path),
  );
  const trust = await trustIn(
    workspace,
    scripture,
    found.map((note) => note.path),
  );
  return found.map((note) => ({ ...note, ...trust(note.path) }));
}

/** What governs these files, folders or symbols, given from the repository's root. A folder needs `withCode`. */
export async function why(workspace: Workspace, asked: readonly Asked[], withCode = true): Promise<Why> {
  const scripture = withCode
    ? await workspace.scripture({ typedOnly: true })
    : ignoringCode(await workspace.scripture({ typedOnly: true, noCode: true }));
  const owners = asked.map((one) => governing(scripture, one));
  const trust = await trustIn(
    workspace,
    scripture,
    owners.flat().map(({ path }) => path),
  );
  const cited: Why["citing"][number][] = [];
  for (const [at, one] of asked.entries()) {
    const own = owners[at] ?? [];
    // A ledger that states no invariant yet must not hide what other notes say.
    if (!one.symbol && own.some(({ note, path }) => sectionText(note, scripture.text(path), "Invariants")))
      continue;
    const notes = await citing(workspace, one, one.symbol ? [] : own);
    // A symbol that no note names is still part of a file that one may describe.
    if (notes.length > 0 || own.length > 0) cited.push({ ...one, notes });
    else if (one.symbol) cited.push({ path: one.path, notes: await citing(workspace, { path: one.path }) });
  }
  return whyReport(
    scripture,
    asked,
    trust,
    cited.filter(({ notes }) => notes.length > 0),
  );
}
