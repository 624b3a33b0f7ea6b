import { statSync } from "node:fs";
import { basename } from "node:path";
import { readIfPresent } from "../../system/disk.ts";
import type { HookContext } from "./listener.ts";
import { citedWords, rememberCitedWords } from "./owners.ts";

// Most edits leave every line that holds a cited name as it was. The hook sees that from the file alone, and asks git
// only about the others, and about the first edit that a context makes to a file.

const LARGEST = 1_000_000;

async function readCitedWords({ place, workspace }: HookContext): Promise<string[]> {
  const { citationsOf } = await import("../../scripture/citations.ts");
  const { wordsCited } = await import("../../code/cited-words.ts");
  const scripture = await (await workspace()).scripture({ noCode: true });
  const all = scripture.notes.flatMap((note) => citationsOf(scripture, note));
  // An edit leaves a file where it is, so a path alone cannot become false.
  const cited = [...new Set(all.filter(({ name, codeLine }) => name ?? codeLine).flatMap(wordsCited))];
  rememberCitedWords(place, cited);
  return cited;
}

/** Changes whenever an edit of the file could have made a citation false. */
function signatureOf(file: string, words: readonly string[]): number {
  const isSmall = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= LARGEST;
  const lines = ((isSmall && readIfPresent(file)) || "").split("\n");
  const cited = new Set(words);
  const telling = lines.filter((line) => line.match(/[\w$\xC0-\uFFFF]+/g)?.some((word) => cited.has(word)));
  let hash = cited.has(`${basename(file)}:`) ? lines.length : 0;
  for (const character of telling.join("\n")) hash = (hash * 131 + (character.codePointAt(0) ?? 0)) % 2 ** 45;
  return hash;
}

/** The statements of the vault that an edit of a source file has just made false. */
export async function falsifiedBy(context: HookContext, file: string): Promise<string> {
  const { place, memory } = context;
  const cited = citedWords(place) ?? (await readCitedWords(context));
  if (cited.length === 0) return "";
  const about = `cited code ${file} `;
  const key = about + String(signatureOf(file, cited));
  if (!memory.claim(key)) return "";
  memory.release((other) => other.startsWith(about) && other !== key);
  return (await import("./written.ts")).newFalseCitations(context);
}
