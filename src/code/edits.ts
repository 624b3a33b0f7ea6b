import type { FileChange } from "../git/history.ts";
import { addTo } from "../notes/group.ts";
import { lineFinder } from "../notes/source.ts";
import { type CodeEdit, WHOLE_FILE } from "../scripture/staleness.ts";
import type { SourceReader } from "./files.ts";
import type { Source } from "./source.ts";
import { importedWords, tokensOf, withoutGrouping, withoutImports, withoutTrailing } from "./tokens.ts";

/** Whether two pieces of code mean the same. The parser is loaded only if they differ in nothing but punctuation. */
async function isSameCode(source: Source, old: string, current: string): Promise<boolean> {
  if (old === current) return true;
  const { language } = source;
  const [before, after] = [tokensOf(old, language), tokensOf(current, language)];
  if (before.strings !== after.strings) return false;
  if (before.marks === after.marks) return true;
  const { grammar } = language;
  if (!grammar) return withoutTrailing(before.marks) === withoutTrailing(after.marks);
  if (withoutGrouping(before.marks) !== withoutGrouping(after.marks)) return false;
  const { parse, shapeOf } = await import("./syntax.ts");
  return shapeOf(await parse(source, grammar, old)) === shapeOf(await parse(source, grammar, current));
}

/**
 * A file's lines, by the symbol that each stands in, or "" for none. Like the headers of git's hunks this goes by
 * indentation, which serves to name what changed in any language.
 */
function linesBySymbol(source: Source): Map<string, string[]> {
  const lineAt = lineFinder(source.text);
  const starts = new Map(
    source
      .definitions()
      .filter(({ major }) => major)
      .reverse()
      .map(({ at, name }) => [lineAt(at), name]),
  );
  const lines = new Map<string, string[]>();
  const open: { name: string; depth: number }[] = [];
  for (const [at, line] of withoutImports(source.code(), source.language).split("\n").entries()) {
    const depth = line.search(/\S/);
    if (depth < 0) continue;
    const continues = !starts.has(at + 1) && /^\s*(?:[)\]{}]|end\b|where\b|#(?!\[)|\w+:\s*$)/.test(line);
    while (!continues && depth <= (open.at(-1)?.depth ?? -1)) open.pop();
    const name = starts.get(at + 1);
    if (name) open.push({ name, depth });
    addTo(lines, open.map((symbol) => symbol.name).join("."), line);
  }
  return lines;
}

function changedSymbols(before: Source, after: Source): string[] {
  const [old, current] = [linesBySymbol(before), linesBySymbol(after)];
  return [...new Set([...current.keys(), ...old.keys()])].filter((name) => {
    const [one = "", other = ""] = [old, current].map((lines) => lines.get(name)?.join("\n"));
    const plain = (code: string): string => {
      const { marks, strings } = tokensOf(code, after.language);
      return withoutTrailing(marks) + strings;
    };
    return one !== other && plain(one) !== plain(other);
  });
}

/** What became of the symbols that ledgers own. One that the parser finds in neither version is left out. */
async function compareOwned(
  before: Source,
  after: Source,
  owned: readonly string[],
): Promise<CodeEdit["owned"]> {
  const { grammar } = after.language;
  if (!grammar) return undefined;
  if (owned.length === 0) return {};
  const { definitionsOf } = await import("./syntax.ts");
  const [old, current] = [await definitionsOf(before, grammar), await definitionsOf(after, grammar)];
  const states: Record<string, "changed" | "same"> = {};
  for (const symbol of owned) {
    const [one, other] = [old(symbol), current(symbol)];
    if (one || other) states[symbol] = (await isSameCode(after, one, other)) ? "same" : "changed";
  }
  return states;
}

async function editOf(before: Source | undefined, after: Source | undefined, owned: readonly string[]) {
  if (!before || !after || before.generated || after.generated) return { symbols: [], elsewhere: true };
  const { language } = after;
  const [old, current] = [before.code(), after.code()];
  const isSame =
    importedWords(old, language) === importedWords(current, language) &&
    (await isSameCode(after, withoutImports(old, language), withoutImports(current, language)));
  if (isSame) return undefined;
  const symbols = changedSymbols(before, after);
  return {
    symbols: symbols.filter(Boolean),
    elsewhere: symbols.length === 0 || symbols.includes(""),
    owned: await compareOwned(before, after, owned),
  };
}

/** What each change did to its file's code, in order. Undefined where it changed only comments or layout. */
export async function codeEdits(
  reader: SourceReader,
  changes: readonly FileChange[],
  ownedIn: (path: string) => readonly string[],
): Promise<(CodeEdit | undefined)[]> {
  const inPlace = changes.filter(({ old, blob, from }) => old && blob && !from);
  const versions = await reader.read(
    inPlace.flatMap(({ path, old = "", blob = "" }) => [
      { path, blob: old },
      { path, blob },
    ]),
  );
  const sourceAt = (at: number) => (typeof versions[at] === "object" ? versions[at] : undefined);
  const edits = new Map<FileChange, CodeEdit | undefined>();
  for (const [at, change] of inPlace.entries())
    edits.set(change, await editOf(sourceAt(2 * at), sourceAt(2 * at + 1), ownedIn(change.path)));
  return changes.map((change) => (edits.has(change) ? edits.get(change) : WHOLE_FILE));
}
