// The kinds of files that `init` writes for a client, and the commands that those files run.
import { CONTRACT_BLOCK } from "../notes/sections.ts";

/** A file that agents' clients read, and how nw-kb gets into it and out again. Empty text stands for no file. */
export interface AgentFile {
  /** From the project's root. */
  readonly path: string;
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
}

/** The texts in src/setup/texts, filled in for one project. */
export type AgentTexts = (name: "contract" | "bootstrap" | "audit" | "reviewer") => string;

export const jsonFile = (path: string, add: AgentFile["add"], remove: AgentFile["remove"]): AgentFile => ({
  path,
  add: (text) => add(text.trim() ? text : "{}\n"),
  remove: (text) => text.trim() && remove(text).replace(/^\{\}\r?\n$/, ""),
});

/** A file that is all nw-kb's. One that was edited holds the user's words, and stays. */
export const wholeFile = (path: string, own: string): AgentFile => ({
  path,
  add: (text) => text || own,
  remove: (text) => (text.replaceAll("\r\n", "\n") === own ? "" : text),
});

const blockOf = (body: string): string =>
  `<!-- nw-kb: begin. Edit freely: init never rewrites this block. -->\n${body.trim()}\n<!-- nw-kb: end -->\n`;

/** Adds the managed block to a file of instructions, such as AGENTS.md. */
export function withBlock(text: string, body: string): string {
  if (CONTRACT_BLOCK.test(text)) return text;
  const added = (text && "\n") + blockOf(body);
  return text + (text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

/** Takes the block out if it is one of these. One that was edited holds the user's words, and stays. */
export const withoutBlock = (text: string, bodies: readonly string[]): string =>
  text.replace(CONTRACT_BLOCK, (block) =>
    bodies.some((body) => blockOf(body).trim() === block.replaceAll("\r\n", "\n").trim()) ? "" : block,
  );

// These files are committed, so their commands name no path of this machine. Each finds the launcher that `init`
// leaves in the git directory, else nw-kb on PATH.

const GIT_DIR = "rev-parse --path-format=absolute --git-common-dir 2>/dev/null";
/** The launcher is called by its path: PATH cannot hold a folder with a colon in its name. */
const withLauncher = (command: string): string => `b="$g/nw-kb-bin/"; [ -x "$b"nw-kb ] || b=; ${command}`;

/** `project` is a shell expression for the project's folder. */
export const hookCommand = (project: string): string =>
  `g="${project}/.git"; [ -d "$g" ] || g=$(git -C "${project}" ${GIT_DIR}); ${withLauncher(`"$b"nw-kb hook`)}`;

export const MCP_COMMAND = `g=$(git ${GIT_DIR}); ${withLauncher(`exec "$b"nw-kb mcp`)}`;

export const NOT_SET_UP =
  "This project keeps its decisions with nw-kb, which is not set up in this clone. It needs installing, then: nw-kb init";

export const callsHook = (text: string): boolean => /\bnw-kb["']? hook\b/.test(text);
