import { addTo, groupBy } from "../notes/group.ts";
import type { Citation, Note } from "../notes/note.ts";
import { once } from "../notes/remember.ts";
import { citationsOf, describesThePresent, type FalseCitation } from "../scripture/citations.ts";
import type { CodeTree, TypedScripture } from "../scripture/scripture.ts";
import { suspectName } from "./cited-names.ts";
import { suspectLine, suspectPath } from "./cited-paths.ts";
import type { RemovalIndex, Suspicion } from "./suspicion.ts";
import type { SourceReader } from "./files.ts";
import type { Removal } from "./removals.ts";
import { type Answers, type CodeQuestion, NO_ANSWERS, questionKey, searchCode } from "./search.ts";

export interface CodeNow {
  readonly tree: CodeTree;
  /** The newest first. */
  readonly removals: readonly Removal[];
  /** The files that a change at hand touches. What it took from one is most often in another. */
  readonly touched: ReadonlySet<string>;
  readonly reader: SourceReader;
  /** The names that this repository has on a forge, in lower case. A link to any other says nothing of this code. */
  readonly ownNames?: () => Promise<readonly string[]>;
  readonly answers?: { read(): Answers | undefined; write(answers: Answers): void };
}

function indexRemovals({ tree, removals }: CodeNow): RemovalIndex {
  const byName = new Map<string, Removal[]>();
  for (const removal of removals) for (const name of removal.names) addTo(byName, name, removal);
  const byPath = groupBy(removals, ({ path }) => path);
  const gone = removals.filter(({ path, blob, movedTo }) => (!blob || movedTo) && !tree.blob(path));
  return {
    tree,
    ofName: (name) => byName.get(name) ?? [],
    ofPath: (path) => byPath.get(path) ?? [],
    gonePaths: [...new Set(gone.map(({ path }) => path))].sort(),
    changedPaths: once(() => [...byPath.keys()].sort()),
  };
}

function suspicionsOf(citation: Citation, from: string, removed: RemovalIndex): Suspicion[] {
  const ofPath = suspectPath(citation, from, removed);
  if (ofPath) return [ofPath];
  return [...suspectLine(citation, from, removed), ...suspectName(citation, from, removed)];
}

/** The citations in these notes that the removals have made false. */
export async function findFalseCitations(
  scripture: TypedScripture,
  notes: readonly Note[],
  code: CodeNow,
): Promise<FalseCitation[]> {
  const { tree, reader, removals, touched } = code;
  if (removals.length === 0) return [];
  const removed = indexRemovals(code);
  const all = notes.flatMap((note) => {
    const own = citationsOf(scripture, note).flatMap((citation) =>
      suspicionsOf(citation, scripture.prefix + note.path, removed).map((suspicion) => ({
        note,
        citation,
        ...suspicion,
      })),
    );
    return own.length > 0 && describesThePresent(scripture, note) ? own : [];
  });
  const names = all.some(({ citation }) => citation.repository) ? await code.ownNames?.() : [];
  const suspicions = all.filter(
    ({ citation: { repository } }) => !repository || names?.includes(repository.toLowerCase()),
  );
  const questions = suspicions.flatMap((suspicion) => suspicion.questions);
  const earlier = (questions.length > 0 && code.answers?.read()) || NO_ANSWERS;
  const answers = await searchCode(reader, tree, questions, touched, earlier);
  if (answers && answers !== earlier) code.answers?.write(answers);
  const answerTo = (question: CodeQuestion) => answers?.found[questionKey(question)];
  const open = suspicions.filter(
    (suspicion) => (answers ?? suspicion.questions.length === 0) && suspicion.remains(answerTo),
  );
  const find = await reader.load(open.flatMap((suspicion) => suspicion.files(answerTo)));
  const found = new Map<string, FalseCitation>();
  for (const { note, citation, decide } of open) {
    const { line, text } = citation;
    const key = `${note.path}:${line}:${text}`;
    const verdict = found.has(key) ? undefined : decide(find, answerTo);
    if (!verdict) continue;
    const { removal, ...rest } = verdict;
    found.set(key, { path: note.path, line, text, cause: removal.path, commit: removal.commit, ...rest });
  }
  return [...found.values()];
}
