import { Failure, messageOf, Refusal } from "../errors.ts";
import { rewriteLinks } from "../notes/edit-links.ts";
import { idOf, type Link } from "../notes/note.ts";
import { foldName, nameOf } from "../notes/resolve.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { CONFIG_FILE } from "../scripture/config/config.ts";
import { mendsFor } from "../scripture/links/move-mends.ts";
import { type FileMove, pathAfterMove, unpinned, withRename } from "../scripture/links/moved-links.ts";
import { some } from "../scripture/phrases.ts";
import type { CodelessScripture } from "../scripture/scripture.ts";
import { destinationFor, knownFolder, refuseIfTaken } from "./destination.ts";
import { findFile, lookUp } from "./find.ts";
import { stillThere, type Workspace } from "./workspace.ts";

export interface Moved {
  readonly id: string;
  readonly path: string;
  readonly from: string;
  /** The notes whose links were mended. */
  readonly mended: readonly string[];
}

/** A rename that was made since HEAD: by a run that was cut short at its very end, or by another tool. */
async function madeAlready(workspace: Workspace, after: CodelessScripture, name: string, typed: string) {
  const { before: committed } = await workspace.pending();
  const from = committed && lookUp(committed, name);
  if (!committed || from === undefined) return undefined;
  const to = destinationFor(after, from, typed);
  if (!after.files.includes(to) || committed.files.includes(to)) return undefined;
  return { from, to, before: withRename(after, to, from), after, made: true };
}

async function plan(workspace: Workspace, name: string, typed: string): Promise<FileMove> {
  const before = await workspace.scripture({ noCode: true });
  const made = lookUp(before, name) === undefined && (await madeAlready(workspace, before, name, typed));
  if (made) return made;
  if (lookUp(before, name) === undefined && knownFolder(before, name.replace(/\/?$/, "/")))
    throw new Failure(`${name} is a folder. Move its files one at a time.`);
  const from = findFile(before, name);
  if (from === CONFIG_FILE) throw new Failure(`${CONFIG_FILE} marks the vault's folder, so it must stay.`);
  const namesakes = before.files.filter((path) => foldName(nameOf(path)) === foldName(nameOf(from)));
  if (namesakes.length > 1 && !name.includes("/") && name !== from) {
    throw new Failure(`"${name}" may be any of ${some(namesakes, 5)}. Give its path.`);
  }
  const to = destinationFor(before, from, typed);
  if (to !== from) refuseIfTaken(before, from, to);
  return { from, to, before, after: withRename(before, from, to), made: to === from };
}

async function unpin(workspace: Workspace, path: string): Promise<void> {
  const scripture = await workspace.scripture({ noCode: true });
  const link = (one: Link) => ({ target: unpinned(scripture, one, path) });
  if (!scripture.noteAt(path)?.links.some((one) => link(one).target)) return;
  await workspace.update(path, (text) =>
    rewriteLinks(path, stillThere(path, text), workspace.parser, { link }),
  );
}

/**
 * Renames a file and mends every link that this would break or lead astray. The links go first and the rename
 * last, so that running it again completes a move that was killed. After an error all is as it was.
 */
export async function move(workspace: Workspace, name: string, newName: string): Promise<Moved> {
  const planned = await plan(workspace, name, maskSecrets(newName));
  const { from, to, made } = planned;
  const mends = mendsFor(planned, workspace.parser);
  const undo: (() => Promise<void>)[] = [];
  try {
    for (const { path: source, rewrites } of mends) {
      const path = made ? pathAfterMove(planned, source) : source;
      let [old, mended] = ["", ""];
      await workspace.update(path, (text) => {
        old = stillThere(path, text);
        return (mended = rewriteLinks(path, old, workspace.parser, rewrites));
      });
      undo.push(() => workspace.update(path, (text) => (text === mended ? old : stillThere(path, text))));
    }
    if (!made) {
      await workspace.move(from, to);
      undo.push(() => workspace.move(to, from));
      if (!(await workspace.scripture({ noCode: true })).files.includes(to))
        throw new Failure(`The vault does not see ${to}: its folder is a link, or is left out.`);
    }
  } catch (error) {
    for (const step of undo.reverse()) await step();
    const message = `Nothing was moved. ${messageOf(error)}`;
    throw error instanceof Refusal ? new Refusal(message) : new Failure(message, { cause: error });
  }
  await unpin(workspace, to);
  return {
    id: idOf(to),
    path: to,
    from,
    mended: mends.map(({ path }) => pathAfterMove(planned, path)).sort(),
  };
}
