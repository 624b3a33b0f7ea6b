import { isNote } from "../../src/notes/note.ts";
import { readFacts } from "../../src/notes/read.ts";
import { remarkParser } from "../../src/notes/remark.ts";
import { treeOf } from "../../src/git/tree.ts";
import type { Change, Files } from "../../src/rules/rule.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { buildScripture, type Scripture } from "../../src/scripture/scripture.ts";

/** A repository whose root is the vault, with no git and no disk. A file's text stands for its blob id. */
export function scriptureOf(given: Files, config = DEFAULT_CONFIG): Scripture {
  const texts = new Map(
    Object.entries(given).filter((entry): entry is [string, string] => entry[1] !== null),
  );
  const text = (path: string): string => texts.get(path) ?? "";
  const files = [...texts.keys()];
  return buildScripture({
    config,
    files,
    notes: files.filter(isNote).map((path) => ({ path, ...readFacts(path, text(path), remarkParser) })),
    text,
    prefix: "",
    tree: treeOf(() => texts),
    exists: (path) => texts.has(path),
  });
}

export const changeBetween = (before: Files, edits: Files): Change => ({
  before: scriptureOf(before),
  after: scriptureOf({ ...before, ...edits }),
  mode: "commit",
  touched: new Set(Object.keys(edits)),
});
