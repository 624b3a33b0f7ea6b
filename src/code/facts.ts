import type { FileChange } from "../git/history.ts";
import type { TreeDiff } from "../git/tree.ts";
import type { Note } from "../notes/note.ts";
import { derived, once } from "../notes/remember.ts";
import { citationsOf, type CodeFacts, looksLikeCode } from "../scripture/citations.ts";
import type { TypedScripture } from "../scripture/scripture.ts";
import { symbolsOwnedIn } from "../scripture/staleness.ts";
import { mayBeCited } from "./cited-words.ts";
import type { Definition } from "./definitions.ts";
import type { CodeNow } from "./false-citations.ts";
import type { SourceReader } from "./files.ts";
import { languageOf } from "./languages.ts";
import { type Removal, removalsIn } from "./removals.ts";
import { type Source, wordPattern } from "./source.ts";

/** All that the facts about a change's code are made from. */
export interface CodeInputs extends Pick<CodeNow, "answers" | "ownNames"> {
  readonly diff: TreeDiff;
  readonly reader: SourceReader;
  /** What commits took from the code: all before the change, or those that it spans. */
  readonly past?: (scope: "change" | "ever") => Promise<readonly Removal[]>;
  /** Given only where the notes are read from the diff's own tree. */
  readonly citedWords?: Parameters<typeof mayBeCited>[4];
  /** Which of these paths git ignores. Such a file may be there, although git has stopped tracking it. */
  readonly ignored?: (paths: readonly string[]) => Promise<readonly string[]>;
}

const IN_EVERY_FILE = /^(?:__\w+__|new|main|init|default|constructor)$/i;
/** So many files before a file, and so many after it, are read to tell whether a name is common. */
const NEIGHBOURS = 250;

/** Whether a name points to its file. Many types have a `name()`, so a plain word must be a function of the outermost level. */
function identifiesFile(text: string, { name, at, major }: Definition): boolean {
  if (/^[A-Z\d_]+$/.test(name)) return name.length > 1;
  if (!major || looksLikeCode(name) || /^[A-Z]/.test(name)) return major;
  return /\S/.test(text.charAt(text.lastIndexOf("\n", at) + 1)) && text.charAt(at + name.length) !== ";";
}

/** What the code says of a change. Each answer is worked out when it is first asked for. */
export function codeFactsOf({ diff, reader, past, ignored, citedWords, ...rest }: CodeInputs): CodeFacts {
  const { from, to: tree, touched } = diff;
  const changes = [...touched].map((path): FileChange => ({
    path,
    old: from.blob(path),
    blob: tree.blob(path),
  }));
  const removedByStep = once(() => removalsIn(reader, changes));

  async function find(scripture: TypedScripture, scope: "change" | "ever", notes: readonly Note[]) {
    const isCited = (): boolean => notes.some((note) => citationsOf(scripture, note).length > 0);
    if (!citedWords && !isCited()) return [];
    const removals = (await Promise.all([removedByStep(), past?.(scope) ?? []])).flat();
    if (removals.length === 0) return [];
    if (citedWords && !mayBeCited(scripture, notes, removals, tree, citedWords)) return [];
    const { findFalseCitations } = await import("./false-citations.ts");
    const found = await findFalseCitations(scripture, notes, { tree, removals, touched, reader, ...rest });
    const untracked = found.filter(({ text, cause }) => !tree.blob(cause) && /[./]/.test(text));
    const stillThere = untracked.length > 0 ? await ignored?.(untracked.map(({ cause }) => cause)) : [];
    return found.filter((one) => !(untracked.includes(one) && stillThere?.includes(one.cause)));
  }

  const ofNotes = derived((notes: readonly Note[]) =>
    derived((scripture: TypedScripture) => ({
      change: once(() => find(scripture, "change", notes)),
      ever: once(() => find(scripture, "ever", notes)),
    })),
  );

  async function sourceAt(path: string) {
    const blob = tree.blob(path);
    return (await reader.load([{ path, blob }]))(path, blob);
  }

  return {
    falseCitations: (scripture, notes, scope) => ofNotes(notes)(scripture)[scope](),
    files: tree.paths,
    async lacks(path, word) {
      const source = await sourceAt(path);
      return source !== undefined && !wordPattern([word]).test(source.code());
    },
    async symbolsIn(path) {
      const source = await sourceAt(path);
      return (source?.definitions() ?? [])
        .filter((definition) => identifiesFile(source?.text ?? "", definition))
        .map(({ name }) => name)
        .filter((name) => !IN_EVERY_FILE.test(name));
    },
    async commonNames(path, names) {
      if (names.length === 0) return [];
      const alike = tree.paths().filter((other) => languageOf(other) === languageOf(path));
      const at = alike.indexOf(path);
      const near = alike.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS).filter((one) => one !== path);
      const read = await reader.read(near.map((one) => ({ path: one, blob: tree.blob(one) ?? "" })));
      const sources = read.filter((source) => typeof source === "object");
      return names.filter((name) => {
        const defines = (source: Source): boolean =>
          source.text.includes(name) && source.definitions().some((one) => one.major && one.name === name);
        // One other file may only declare the name, as a header or an interface does.
        const first = sources.findIndex(defines);
        return first >= 0 && sources.slice(first + 1).some(defines);
      });
    },
    async edits(scripture, isWanted) {
      const owned = changes.filter(({ path }) => isWanted(path));
      const { codeEdits } = await import("./edits.ts");
      const edits = await codeEdits(reader, owned, (path) => symbolsOwnedIn(scripture, path));
      return new Map(owned.flatMap(({ path }, at) => (edits[at] ? [[path, edits[at]]] : [])));
    },
  };
}
