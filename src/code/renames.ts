import { lostDefinitions } from "./definitions.ts";
import { type Source, wordPattern } from "./source.ts";

export interface Rename {
  readonly name: string;
  /** The definition reads as it did, apart from its name. */
  readonly certain: boolean;
}

/** How many of a definition's first words are compared. */
const WORDS = 40;
const FEWEST_FOR_CERTAINTY = 3;

/** The words from a definition's line to the next definition that is not inside it, without those that were renamed. */
function wordsAt(source: Source, at: number, renamed: ReadonlySet<string>): string[] {
  const code = source.code();
  const [first = "", ...lines] = code.slice(code.lastIndexOf("\n", at) + 1, at + 2000).split("\n");
  const end = lines.findIndex((line) => /^\s*[\w#@]/.test(line) && line.search(/\S/) <= first.search(/\S/));
  const words =
    [first, ...lines.slice(0, end < 0 ? undefined : end)].join("\n").match(/\w+|[^\s\w;,]/g) ?? [];
  return words.filter((word) => !renamed.has(word)).slice(0, WORDS);
}

/** What a definition is called in the file's next version: the one new name that is defined much as it was. */
export function renameOf(name: string, before: Source, after: Source): Rename | undefined {
  const only = (one: Source, other: Source) =>
    lostDefinitions(one.definitions(), other.definitions()).filter(
      (definition) => !wordPattern([definition.name]).test(other.bareCode()),
    );
  const [lost, gained] = [only(before, after), only(after, before)];
  const renamed = new Set([name, ...[...lost, ...gained].map((definition) => definition.name)]);
  const old = before.definitions().findLast((definition) => definition.name === name);
  if (!old) return undefined;
  const words = wordsAt(before, old.at, renamed);
  const scored = gained.map((candidate) => {
    const others = wordsAt(after, candidate.at, renamed);
    const shared = [...new Set(words)].filter((word) => others.includes(word)).length;
    const isSame = words.join(" ") === others.join(" ");
    return { name: candidate.name, isSame, score: isSame ? 2 : shared / new Set([...words, ...others]).size };
  });
  const [best, ...rest] = scored.filter(({ score }) => score >= 0.7).sort((a, b) => b.score - a.score);
  if (!best || rest.some((other) => other.name !== best.name && other.score === best.score)) return undefined;
  const hasTwin = lost.some(
    (other) => other.name !== name && wordsAt(before, other.at, renamed).join(" ") === words.join(" "),
  );
  const isAlone = new Set([...lost, ...gained].map((definition) => definition.name)).size <= 2;
  return {
    name: best.name,
    certain: best.isSame && !hasTwin && (isAlone || words.length >= FEWEST_FOR_CERTAINTY),
  };
}
