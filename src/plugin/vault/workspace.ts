import type { App } from "obsidian";
import { Failure } from "../../errors.ts";
import { isHidden, type Note } from "../../notes/note.ts";
import { remarkParser } from "../../notes/remark.ts";
import { once } from "../../notes/remember.ts";
import { folderOf } from "../../notes/resolve.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { ARCHITECT } from "../../scripture/authority.ts";
import type { Config } from "../../scripture/config/config.ts";
import { globMatcher } from "../../scripture/globs.ts";
import { buildScripture } from "../../scripture/scripture.ts";
import type { VaultNotes } from "./notes.ts";

/** The notes that the settings do not ignore. */
export function notesUnder({ ignore }: Config, notes: VaultNotes): Note[] {
  const isIgnored = globMatcher(ignore);
  return notes.all().filter(({ path }) => !isIgnored(path));
}

/** Written through Obsidian, so that an open editor follows and a new note can be opened at once. */
async function update(
  { vault }: App,
  notes: VaultNotes,
  path: string,
  edit: (text: string | undefined) => string,
): Promise<void> {
  const file = vault.getFileByPath(path);
  if (file) {
    const written = await vault.process(file, (text) => {
      if (!text.includes("\uFFFD")) return edit(text);
      throw new Failure(`${path} is not UTF-8 text, so it was left as it is. Save it as UTF-8.`);
    });
    notes.edited(path, written);
    return;
  }
  const text = edit(undefined);
  const folder = folderOf(path).slice(0, -1);
  if (folder && !vault.getFolderByPath(folder)) await vault.createFolder(folder);
  await vault.create(path, text);
  notes.edited(path, text);
}

/** The vault as Obsidian alone knows it, at one moment: no code, no history and no other worktrees. */
export function vaultWorkspace(app: App, notes: VaultNotes, config: Config): Workspace {
  const read = () =>
    once(async () => {
      await notes.refresh();
      return buildScripture({
        config,
        prefix: "",
        files: notes.files,
        notes: notesUnder(config, notes),
        text: (path) => notes.text(path) ?? "",
        exists: (path) => (isHidden(path) ? undefined : app.vault.getAbstractFileByPath(path) !== null),
      });
    });
  let scripture = read();
  return {
    agent: ARCHITECT,
    byArchitect: true,
    now: () => new Date(),
    parser: remarkParser,
    scripture: () => scripture(),
    pending: async () => ({ after: await scripture(), mode: "whole", touched: new Set() }),
    update: (path, edit) => update(app, notes, path, edit).finally(() => (scripture = read())),
    move: () => Promise.reject(new Failure("Rename the note in Obsidian, which mends its links.")),
    head: () => Promise.resolve(undefined),
    changedSince: () => Promise.resolve([]),
    existsElsewhere: () => false,
  };
}
