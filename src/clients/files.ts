// The kinds of files that `init` writes for a client, and the commands that those files run.
import { CONTRACT_BLOCK } from "../notes/sections.ts";
import { addAt, readJsonText, removeAt, valueAt } from "./json.ts";
import { isUnedited, isWithheld, renewed, STAMP, stamped } from "./stamp.ts";

/** A file that agents' clients read, and how nw-kb gets into it and out again. Empty text stands for no file. */
export interface AgentFile {
  /** From the project's root. */
  readonly path: string;
  /** Adds what is missing, and renews what the user has not edited. */
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
  /** Whether the user's edits keep a part of the file at an earlier version. */
  readonly withholds?: (text: string) => boolean;
}

const SKILLS = ["bootstrap", "adopt", "plan", "audit"] as const;

/** The texts in src/setup/texts, filled in for one project. */
export type AgentTexts = (name: "contract" | "reviewer" | (typeof SKILLS)[number]) => string;

export const jsonFile = (file: AgentFile): AgentFile => ({
  ...file,
  add: (text) => file.add(text.trim() ? text : "{}\n"),
  remove: (text) => text.trim() && file.remove(text).replace(/^\{\}\r?\n$/, ""),
});

const withLineEndsOf = (old: string, text: string): string =>
  old.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;

/** A file that is all nw-kb's. One that was edited holds the user's words, and stays. */
export function wholeFile(path: string, content: string): AgentFile {
  const comment = path.endsWith(".md")
    ? `<!-- ${STAMP} -->`
    : `${path.endsWith(".js") ? "//" : "#"} ${STAMP}`;
  const own = stamped(`${content}\n${comment}\n`);
  return {
    path,
    add: (text) => (text ? renewed(text, withLineEndsOf(text, own)) : own),
    remove: (text) => (isUnedited(text) ? "" : text),
    withholds: (text) => isWithheld(text, own),
  };
}

/** nw-kb's part of a file that is the user's. `pattern` finds it, with the line end on each side. */
function blockFile(path: string, pattern: RegExp, blockFor: (text: string) => string): AgentFile {
  const own = (text: string): string => withLineEndsOf(text, stamped(blockFor(text)));
  return {
    path,
    add: (text) =>
      pattern.test(text)
        ? text.replace(pattern, (old) => old.replace(old.trim(), (block) => renewed(block, own(text).trim())))
        : text + withLineEndsOf(text, text && "\n") + own(text),
    remove(text) {
      const block = pattern.exec(text);
      if (!block || !isUnedited(block[0])) return text;
      const [before, after] = [text.slice(0, block.index), text.slice(block.index + block[0].length)];
      // The lines on each side of it must not become one.
      return before + (/[^\n]$/.test(before) && after ? (block[1] ?? "") : "") + after;
    },
    withholds: (text) => isWithheld(pattern.exec(text)?.[0] ?? own(text), own(text)),
  };
}

/** A file of instructions, such as AGENTS.md. `body` is given the file's text. */
export const instructionsFile = (path: string, body: (text: string) => string): AgentFile =>
  blockFile(
    path,
    CONTRACT_BLOCK,
    (text) =>
      `<!-- nw-kb: begin. Edit freely: init renews this block only until you do. ${STAMP} -->\n\n${body(text).trim()}\n\n<!-- nw-kb: end -->\n`,
  );

/** What to write in place of the contract, if the user's own text imports AGENTS.md already. */
export const contractPointer = (text: string): string | undefined =>
  /(^|\s)@(\.\/)?AGENTS\.md\b/.test(text.replace(CONTRACT_BLOCK, "\n"))
    ? "The rules for working with nw-kb are in AGENTS.md."
    : undefined;

/** A file whose comments start with #. */
export const commentedFile = (path: string, lines: readonly string[]): AgentFile =>
  blockFile(path, /(\r?\n)?^# nw-kb: begin\b[^]*?^# nw-kb: end(\r?\n)?/m, () =>
    [`# nw-kb: begin ${STAMP}`, ...lines, "# nw-kb: end\n"].join("\n"),
  );

export const skillFiles = (folder: string, texts: AgentTexts): AgentFile[] =>
  SKILLS.map((name) => wholeFile(`${folder}/skills/nw-kb-${name}/SKILL.md`, texts(name)));

/** For all clients but Claude Code. Each defines subagents in its own way, so the reviewer's text is a skill too. */
export const sharedSkillFiles = (texts: AgentTexts): AgentFile[] => [
  ...skillFiles(".agents", texts),
  wholeFile(".agents/skills/nw-kb-reviewer/SKILL.md", texts("reviewer").replace(/^tools: .*\n/m, "")),
];

// These files are committed, so their commands name no path of this machine. Each finds the launcher that `init`
// leaves in the git directory, else nw-kb on PATH.

const GIT_DIR = "rev-parse --path-format=absolute --git-common-dir 2>/dev/null";
/** The launcher is called by its path: PATH cannot hold a folder with a colon in its name. */
const withLauncher = (command: string): string => `b="$g/nw-kb-bin/"; [ -x "$b"nw-kb ] || b=; ${command}`;

/** `project` is a shell expression for a folder of the project. With no client named, the default one is meant. */
export const hookCommand = (project: string, client?: string): string =>
  `g="${project}/.git"; [ -f "$g/HEAD" ] || g=$(git -C "${project}" ${GIT_DIR}); ${withLauncher(`"$b"nw-kb hook`)}${client ? ` --client ${client}` : ""}`;

export const MCP_SERVER = {
  command: "sh",
  args: ["-c", `g=$(git ${GIT_DIR}); ${withLauncher(`exec "$b"nw-kb mcp`)}`],
};

export const callsHook = (text: string): boolean => /\bnw-kb\\?["']? hook\b/.test(text);

const SERVER = ["mcpServers", "nw-kb"];

/** Claude Code's list of MCP servers, which Copilot CLI reads too. */
export const SERVERS = ".mcp.json";

/** A JSON file that lists MCP servers under `mcpServers`. */
export const serversFile = (path: string): AgentFile =>
  jsonFile({
    path,
    add: (text) => (valueAt(text, SERVER) === undefined ? addAt(text, SERVER, MCP_SERVER) : text),
    remove: (text) => removeAt(text, SERVER),
  });

export const serverIn = (root: string, file: string): { file: string; entry: unknown } => ({
  file,
  entry: valueAt(readJsonText(root, file), SERVER),
});
