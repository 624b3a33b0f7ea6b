import { identifiersIn, isRequestWord } from "../../scripture/query/words.ts";
import type { HookContext } from "./listener.ts";

const MOST_LOOKED_UP = 200;

/** What may be an id: a wikilink, code, a file's name, or a word with a hyphen or digit in it. "roadmap" is just a word. */
function possibleIds(prompt: string): string[] {
  const links = prompt.match(/\[\[[^[\]\n]{1,300}\]\]/g) ?? [];
  const quoted = prompt.match(/(?<=`)[^`\n]{1,255}(?=`)/g) ?? [];
  const words = prompt.match(/[\p{L}\p{M}\p{N}._-]+/gu) ?? [];
  // Chinese and Japanese set no space around an id.
  const latin = prompt.match(/[\w.-]+/g) ?? [];
  const ids = [...words, ...latin]
    .filter((word) => word.length < 256)
    .map((word) => word.replace(/^[._-]+|[._-]+$/g, ""))
    .filter((word) => /\p{L}/u.test(word) && /[\d_-]|\.md$/.test(word));
  return [...new Set([...links, ...ids, ...quoted])].slice(0, MOST_LOOKED_UP);
}

/** Two characters of Chinese, Japanese or Korean, a word of four letters or more, or an acronym. */
const TELLING_WORD = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}|[\p{L}\p{M}\p{N}]{4,}|[A-Z]{2,}/gu;

/** "ok, go on" has nothing to search for, and need not wait for the index to say so. */
function hasSubstance(prompt: string): boolean {
  const words = prompt.match(TELLING_WORD) ?? [];
  const isSentence = words.length > 1 || /\S\s+\S+\s+\S/.test(prompt.slice(0, 200));
  return isSentence && (!words.every(isRequestWord) || identifiersIn(prompt).length > 0);
}

export async function notesFor(context: HookContext, typed: string): Promise<string | undefined> {
  const prompt = typed.normalize();
  const [names, searchable] = [possibleIds(prompt), hasSubstance(prompt)];
  if (names.length === 0 && !searchable) return undefined;
  return (await import("./offer.ts")).offerNotes(context, names, searchable ? prompt : undefined);
}
