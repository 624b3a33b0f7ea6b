// Finds the files that a line of shell reads or writes, for a client whose agents have no other way to read.
import { basename, resolve } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { FileUse } from "../../clients/events.ts";
import { patchedFiles } from "../../clients/payload.ts";
import { isFile } from "../../system/disk.ts";

const MOST_FILES = 20;

/** `readers` matches the programs whose arguments count. A word counts only if such a file exists. */
export function filesInShell(line: string, cwd: string, readers: RegExp): FileUse[] {
  const found = new Map<string, boolean>();
  function visit(node: SyntaxNode, outer: { folder: string }): void {
    const state = node.type === "Subshell" ? { ...outer } : outer;
    const note = (word: string, edited: boolean): void => {
      const path = resolve(state.folder, word);
      if (isFile(path)) found.set(path, edited || (found.get(path) ?? false));
    };
    if (node.type === "Command") {
      const program = basename(node.name?.value ?? "");
      const args = node.args.flatMap((arg) => (arg.type === "Word" ? arg.value : []));
      const writes =
        program === "tee" || (program === "sed" && args.some((arg) => /^-[a-zE]*i|^--in-place/.test(arg)));
      if (program === "cd") state.folder = resolve(state.folder, args.at(-1) ?? "");
      if (readers.test(program)) for (const arg of args) note(arg, writes);
      if (program === "apply_patch") for (const { path } of patchedFiles(line)) note(path, true);
      for (const redirect of node.redirects)
        if (redirect.type === "Redirect" && redirect.target)
          note(redirect.target.value, redirect.operator.includes(">"));
    }
    forEachChild(node, (child) => visit(child, state));
  }
  visit(parse(line), { folder: cwd });
  return [...found].slice(0, MOST_FILES).map(([path, edited]) => ({ path, edited }));
}
