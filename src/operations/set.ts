import { Failure } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { idOf, isMarkdown, type Note } from "../notes/note.ts";
import { isError } from "../rules/rule.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { type Assignment, updatesFor, mistypedKeys } from "./assignments.ts";
import { findFile } from "./find.ts";
import { withRecord, withText } from "./records.ts";
import { secretMasker } from "./safe-text.ts";
import { GateRefusal, problemsOfWriting, readerOf, type WriteResult } from "./trial.ts";
import { stillThere, type Workspace } from "./workspace.ts";

/** It sees a typed note as it is under the lock, and may throw. */
type Guard = (scripture: Scripture, note: TypedNote) => void;

/** Gives several notes the same properties. They are judged together, and if the gate would refuse one, none is changed. */
export async function setAll(
  workspace: Workspace,
  names: readonly string[],
  given: readonly Assignment[],
  guard?: Guard,
): Promise<WriteResult[]> {
  const masker = secretMasker();
  const assignments = masker.maskValues(given);
  const [scripture, read] = [await workspace.scripture(), readerOf(workspace)];
  const paths = new Set(names.map((name) => findFile(scripture, name)));
  const edit = (path: string, current: string | undefined): string => {
    if (!isMarkdown(path)) throw new Failure(`${path} is not a Markdown note, so it has no properties.`);
    const old = stillThere(path, current);
    const readHere = (text: string): Note => read(path, text);
    guard?.(...withText(scripture, readHere, old));
    const text = setProperties(old, updatesFor(scripture, readHere(old), assignments, workspace.now()));
    return withRecord(workspace, scripture, readHere, { old, text, assignments });
  };
  const tried = [...paths].map((path) => {
    const text = edit(path, isMarkdown(path) ? scripture.text(path) : undefined);
    return { note: read(path, text), text };
  });
  const problems = await problemsOfWriting(workspace, tried);
  if (problems.some(isError)) throw new GateRefusal(problems.filter(isError));
  // Edited again under the lock, so that what another writer has just added is kept.
  for (const path of paths) await workspace.update(path, (current) => edit(path, current));
  return tried.map(({ note }, at) => ({
    id: idOf(note.path),
    path: note.path,
    problems: [
      ...masker.warnings(note.path),
      ...mistypedKeys(scripture, note, assignments),
      ...problems.filter(({ path }) => (paths.has(path) ? path === note.path : at === 0)),
    ],
  }));
}

/** Changes a note's properties and nothing else, unless the gate would refuse the result. */
export const set = async (
  workspace: Workspace,
  name: string,
  given: readonly Assignment[],
  guard?: Guard,
): Promise<WriteResult> => (await setAll(workspace, [name], given, guard))[0] as WriteResult;
