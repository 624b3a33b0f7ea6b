// Lefthook, pre-commit and simple-git-hooks write git's hooks anew from their own settings, so the gate is registered
// there. In each it runs after the project's other hooks, and so judges the index as they leave it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMap, isSeq, parseDocument } from "yaml";
import { type AgentFile, commentedFile, jsonFile, wholeFile } from "../clients/files.ts";
import { addAt, readJsonText, removeAt, replaceAt, valueAt } from "../clients/json.ts";
import { Failure, tryOr } from "../errors.ts";
import { gateBlock } from "../gate/install.ts";
import { readIfPresent } from "../system/disk.ts";
import { GATE_COMMAND, HOOKS, LEFTHOOK_RC, readsGateRc, PRE_COMMIT_CONFIG } from "../workspace/gate-hooks.ts";

const LEFTHOOK_CONFIGS = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);

function yamlIn(text: string) {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new Failure(`line ${error.linePos?.[0].line ?? 1} is not valid YAML`);
  return document;
}

/**
 * Lefthook may run its jobs all at once, so the gate is no job. It is the `rc` file, which every hook of lefthook's
 * reads first. A project that has such a file already is left alone.
 */
function lefthookFiles(config: string): AgentFile[] {
  const setting = commentedFile(config, [`rc: ./${LEFTHOOK_RC}`]);
  const takesSetting = (text: string): boolean => {
    const { contents } = yamlIn(text);
    return contents === null || (isMap(contents) && !contents.flow && !contents.has("rc"));
  };
  const rc = `# Lefthook's hooks read this file first. It runs their jobs, and then nw-kb's commit gate.
case \${0##*/} in ${HOOKS.join(" | ")}) ;; *) return 0 ;; esac
if grep -q "^# nw-kb: begin" "$0"; then return 0; fi
${gateBlock('"$0"').replace(/^# nw-kb: .*\n/gm, "")}`;
  return [
    { ...setting, add: (text) => (takesSetting(text) ? setting.add(text) : text) },
    wholeFile(LEFTHOOK_RC, rc),
  ];
}

/** A last entry in the list of `repos`, indented as the others are. */
function preCommitFile(): AgentFile {
  // Git names an index only to the hook of a commit. `pre-commit run`, as in CI, has none to judge.
  const entry = `sh -c '[ -z "$GIT_INDEX_FILE" ] || ${GATE_COMMAND}'`;
  const lines = `# nw-kb: begin
- repo: local
  hooks:
    - id: nw-kb
      name: nw-kb gate
      entry: |-
        ${entry}
      language: system
      always_run: true
      pass_filenames: false
      stages: [${HOOKS.join(", ")}]
# nw-kb: end`;
  return {
    path: PRE_COMMIT_CONFIG,
    add(text) {
      const repos = yamlIn(text).get("repos", true);
      if (text.includes(GATE_COMMAND) || !isSeq(repos) || repos.flow || !repos.range) return text;
      const [start, end] = repos.range;
      const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
      const at = end - (/\r?\n$/.exec(text.slice(0, end))?.[0].length ?? 0);
      const added = `\n${lines}`.replaceAll("\n", (text.includes("\r\n") ? "\r\n" : "\n") + indent);
      return text.slice(0, at) + added + text.slice(at);
    },
    remove: (text) => text.replace(/\r?\n *# nw-kb: begin[^]*?# nw-kb: end/, ""),
  };
}

/** It deletes every hook that its settings do not name, so both of the gate's are named. */
function simpleGitHooksFile(path: string, within: readonly string[]): AgentFile {
  const ending = ` && ${GATE_COMMAND}`;
  const editing = (edit: (text: string, key: string[], old: string) => string) => (given: string) =>
    HOOKS.reduce((text, hook) => {
      const old = valueAt(text, [...within, hook]);
      return edit(text, [...within, hook], typeof old === "string" ? old : "");
    }, given);
  return jsonFile({
    path,
    add: editing((text, key, old) => {
      if (valueAt(text, key) === undefined) return addAt(text, key, GATE_COMMAND);
      // In a subshell, since nothing can follow an `exec`, a comment or a closing `;`.
      const first = /(^|[;&|])\s*(exec|exit)\b|[#\n]|(^|[;&])\s*$/.test(old) ? `(:; ${old}\n)` : old;
      return old.includes(GATE_COMMAND) ? text : replaceAt(text, key, first + ending);
    }),
    remove: editing((text, key, old) => {
      if (old === GATE_COMMAND) return removeAt(text, key);
      const first = old.slice(0, -ending.length).replace(/^\(:; ([^]*)\n\)$/, "$1");
      return old.endsWith(ending) ? replaceAt(text, key, first) : text;
    }),
  });
}

/** The settings of each hook manager that the project uses. */
export function hookManagerFiles(root: string): AgentFile[] {
  const has = (path: string): boolean => existsSync(join(root, path));
  const lefthook = LEFTHOOK_CONFIGS.find(has);
  const simple = [".simple-git-hooks.json", "simple-git-hooks.json"].find(has);
  const inPackage = tryOr(undefined, () => valueAt(readJsonText(root, "package.json"), ["simple-git-hooks"]));
  return [
    ...(lefthook ? lefthookFiles(lefthook) : []),
    ...(has(PRE_COMMIT_CONFIG) ? [preCommitFile()] : []),
    ...(simple ? [simpleGitHooksFile(simple, [])] : []),
    ...(!simple && typeof inPackage === "object"
      ? [simpleGitHooksFile("package.json", ["simple-git-hooks"])]
      : []),
  ];
}

/** Whether some hook manager's settings have it run the gate, also through an `rc` file of the project's own. */
export const isRegistered = (root: string): boolean =>
  hookManagerFiles(root).some(({ path }) => {
    const text = path === LEFTHOOK_RC ? "" : (readIfPresent(join(root, path)) ?? "");
    return text.includes("--git-hook") || readsGateRc(root, /^rc: *["']?([^"'\s]+)/m.exec(text)?.[1]);
  });
