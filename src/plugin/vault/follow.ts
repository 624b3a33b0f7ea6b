import type { App } from "obsidian";
import { pathAfter } from "../../rules/judging/identity.ts";
import type { Scripture } from "../../scripture/scripture.ts";

/** Gives a function that tells where a note is later on, whether Obsidian, git or an agent has renamed it. */
export function followNote({ vault }: App, scripture: Scripture, path: string): (now: Scripture) => string {
  // Obsidian keeps a file's object through its own renames. Any other reaches it as a deletion and a new file.
  const file = vault.getFileByPath(path);
  const text = scripture.text(path);
  const before = { ...scripture, text: (other: string) => (other === path ? text : "") };
  return (after) =>
    file && after.noteAt(file.path)
      ? file.path
      : pathAfter({ before, after, mode: "replay", touched: new Set() }, path);
}
