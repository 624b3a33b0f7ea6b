import { codeFactsOf } from "../../src/code/facts.ts";
import { type FileVersion, openSourceReader } from "../../src/code/files.ts";
import { readSource } from "../../src/code/source.ts";
import { isNote } from "../../src/notes/note.ts";
import { readFacts } from "../../src/notes/read.ts";
import { remarkParser } from "../../src/notes/remark.ts";
import { treeOf } from "../../src/git/tree.ts";
import type { Change, Files } from "../../src/rules/rule.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { buildScripture, type CodeTree, type Scripture } from "../../src/scripture/scripture.ts";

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

const fromMemory = (files: readonly FileVersion[]) =>
  Promise.resolve(files.map(({ path, blob }) => readSource(path, blob)));

export function changeBetween(files: Files, edits: Files): Change {
  const [before, after] = [scriptureOf(files), scriptureOf({ ...files, ...edits })];
  const diff = {
    from: before.tree as CodeTree,
    to: after.tree as CodeTree,
    touched: new Set(Object.keys(edits)),
  };
  const code = codeFactsOf({ diff, reader: openSourceReader(fromMemory) });
  return { before, after, mode: "commit", touched: diff.touched, code };
}
