import { derived } from "../notes/remember.ts";
import { citationsOf, ownedSymbols, partsOf } from "./citations.ts";
import { cleanGlob, globMatcher } from "./globs.ts";
import { type Drift, ledgersOwning } from "./ledgers.ts";
import { count, some } from "./phrases.ts";
import { splitList, writtenValues } from "./properties.ts";
import type { TypedNote, TypedScripture } from "./scripture.ts";

/** What a change did to one file, apart from its comments and layout. */
export interface CodeEdit {
  /** The symbols whose code changed, each with those around it: `Oven.heat_up`. */
  readonly symbols: readonly string[];
  /** Something outside them changed too. */
  readonly elsewhere: boolean;
  /** The file came or went. */
  readonly isWhole?: true;
  /** What became of the symbols that ledgers own, of those that were found. Missing where no parser could look. */
  readonly owned?: Readonly<Record<string, "changed" | "same">>;
}

export const WHOLE_FILE: CodeEdit = { symbols: [], elsewhere: true, isWhole: true };

const ownsWhole = derived((ledger: TypedNote) => {
  const symbols = ownedSymbols(ledger).map(({ text }) => text);
  const entries = splitList(writtenValues(ledger, "code").join(", "));
  return globMatcher(entries.filter((entry) => !symbols.includes(entry)).map(cleanGlob));
});

/** The symbols of a file that a ledger's `code` names. None if it owns all of the file. */
function symbolsIn(ledger: TypedNote, path: string): string[] {
  const named = ownedSymbols(ledger).filter((symbol) => globMatcher([symbol.path ?? ""])(path));
  return named.length === 0 || ownsWhole(ledger)(path) ? [] : named.map(({ name = "" }) => name);
}

/** Whether a ledger that owns a file owns this symbol of it: itself, a part of it, or what it is a part of. */
export function ownsSymbol(ledger: TypedNote, path: string, symbol: string): boolean {
  const own = symbolsIn(ledger, path).map(partsOf);
  const asked = partsOf(symbol);
  return (
    own.length === 0 ||
    own.some((parts) => parts.includes(asked.at(-1) ?? "") || asked.includes(parts.at(-1) ?? ""))
  );
}

/** The symbols of a file that any ledger's `code` names. */
export const symbolsOwnedIn = (scripture: TypedScripture, path: string): string[] => [
  ...new Set(ledgersOwning(scripture, path).flatMap((ledger) => symbolsIn(ledger, path))),
];

/** The names that a ledger cites, without their qualifiers. */
export const namesCitedBy = (scripture: TypedScripture, ledger: TypedNote): string[] =>
  citationsOf(scripture, ledger.note).flatMap(({ name }) => (name ? partsOf(name).slice(-1) : []));

/** Names the file and its changed symbols, for a ledger that owns it. Undefined if the part that it owns is unchanged. */
function describeEdit(
  ledger: TypedNote,
  path: string,
  { symbols, owned, isWhole }: CodeEdit,
): string | undefined {
  const own = symbolsIn(ledger, path);
  const changed = own.length > 0 ? own.filter((symbol) => owned?.[symbol] === "changed") : symbols;
  if (changed.length > 0) return `${path} (${some(changed, 5)})`;
  if (own.length === 0 || isWhole) return path;
  if (!owned) return `${path} (the whole file counts, since nw-kb cannot tell its symbols apart)`;
  const unknown = own.filter((symbol) => !owned[symbol]);
  return unknown.length > 0
    ? `${path} (the whole file counts, since ${some(unknown)} was not found in it)`
    : undefined;
}

/**
 * The ledgers that an edit of a file leaves behind, each with what to tell it. One is spared if it cites none of the
 * symbols that changed, and for each of them another owner does and was updated.
 */
export function ledgersLeftBehind(
  scripture: TypedScripture,
  path: string,
  edit: CodeEdit,
  isUpdated: (ledger: TypedNote) => boolean,
): [TypedNote, string][] {
  const owners = ledgersOwning(scripture, path);
  const cites = (ledger: TypedNote, symbol: string): boolean =>
    namesCitedBy(scripture, ledger).some((name) => partsOf(symbol).includes(name));
  const updated = owners.filter(isUpdated);
  const isSeenTo =
    !edit.elsewhere && edit.symbols.every((symbol) => updated.some((one) => cites(one, symbol)));
  return owners.flatMap((ledger) => {
    if (updated.includes(ledger) || (isSeenTo && !edit.symbols.some((symbol) => cites(ledger, symbol))))
      return [];
    const told = describeEdit(ledger, path, edit);
    return told ? [[ledger, told]] : [];
  });
}

/** A ledger's lag, for wherever the ledger is read. */
export const lagText = ({ commits, changes }: Drift): string =>
  `${count(commits, "commit")} behind its code: ${some(changes)}`;
