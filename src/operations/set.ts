import { Failure } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { idOf, isMarkdown, type Note } from "../notes/note.ts";
import { isError } from "../rules/rule.ts";
import type { Scripture, TypedNote } from "../scripture/scripture.ts";
import { type Assignment, updatesFor, mistypedKeys } from "./assignments.ts";
import { findFile } from "./find.ts";
import { withRecord, withText } from "./records.ts";
import { secretMasker } from "./safe-text.ts";
import { problemsOfWriting, readerOf, refuseIfAny, type WriteResult } from "./trial.ts";
import { stillThere, type Workspace } from "./workspace.ts";

/**
 * Changes a note's properties and nothing else, unless the gate would refuse the result. `guard` sees the typed note
 * as it is under the lock, and may throw.
 */
export async function set(
  workspace: Workspace,
  name: string,
  given: readonly Assignment[],
  guard?: (scripture: Scripture, note: TypedNote) => void,
): Promise<WriteResult> {
  const masker = secretMasker();
  const assignments = masker.maskValues(given);
  const [scripture, read] = await Promise.all([workspace.scripture(), readerOf(workspace)]);
  const path = await findFile(scripture, name);
  if (!isMarkdown(path)) throw new Failure(`${path} is not a Markdown note, so it has no properties.`);
  const edit = (current: string | undefined): string => {
    const old = stillThere(path, current);
    const readHere = (text: string): Note => read(path, text);
    guard?.(...withText(scripture, readHere, old));
    const text = setProperties(old, updatesFor(scripture, readHere(old), assignments, workspace.now()));
    return withRecord(workspace, scripture, readHere, { old, text, assignments });
  };
  const tried = edit(scripture.text(path));
  const note = read(path, tried);
  const problems = await problemsOfWriting(workspace, note, tried);
  refuseIfAny(problems.filter(isError));
  // Edited again under the lock, so that what another writer has just added is kept.
  await workspace.update(path, edit);
  return {
    id: idOf(path),
    path,
    problems: [...masker.warnings(path), ...mistypedKeys(scripture, note, assignments), ...problems],
  };
}
