import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../system/disk.ts";
import { shipped } from "../../system/package.ts";
import { type Place, projectRoot } from "../../workspace/place.ts";
import { withBlock, withoutBlock } from "./contract.ts";
import { withHooks, withoutHooks, withoutServer, withServer } from "./settings.ts";

/** A file that agents' clients read, and how nw-kb gets into it and out again. Empty text stands for no file. */
export interface AgentFile {
  /** From the project's root. */
  readonly path: string;
  readonly add: (text: string) => string;
  readonly remove: (text: string) => string;
}

export const SETTINGS = ".claude/settings.json";
export const SERVERS = ".mcp.json";

const json = (path: string, add: AgentFile["add"], remove: AgentFile["remove"]): AgentFile => ({
  path,
  add: (text) => add(text.trim() ? text : "{}\n"),
  remove: (text) => text.trim() && remove(text).replace(/^\{\}\r?\n$/, ""),
});

export function agentFiles(place: Place): AgentFile[] {
  const root = projectRoot(place);
  const vault = place.repo ? place.prefix : root === place.vault ? "" : "vault/";
  const textOf = (name: string): string =>
    readFileSync(shipped(`src/setup/texts/${name}.md`), "utf8").replaceAll("{{vault}}", () => vault);
  const whole = (path: string, own: string): AgentFile => ({
    path,
    add: (text) => text || own,
    remove: (text) => (text.replaceAll("\r\n", "\n") === own ? "" : text),
  });

  const contract = textOf("contract");
  const imports = "@AGENTS.md";
  const pointer = "The rules for working with nw-kb are in AGENTS.md.";
  const remove = (text: string): string => withoutBlock(text, [contract, imports, pointer]);
  // Claude Code reads AGENTS.md only where there is no CLAUDE.md, so a new one must not hide the user's.
  const wouldHide =
    !existsSync(join(root, "CLAUDE.md")) && remove(readIfPresent(join(root, "AGENTS.md")) ?? "") !== "";
  const forClaude = (text: string): string =>
    wouldHide ? imports : /(^|\s)@(\.\/)?AGENTS\.md\b/.test(text) ? pointer : contract;

  return [
    { path: "AGENTS.md", add: (text) => withBlock(text, contract), remove },
    { path: "CLAUDE.md", add: (text) => withBlock(text, forClaude(text)), remove },
    json(SETTINGS, withHooks, withoutHooks),
    json(SERVERS, withServer, withoutServer),
    whole(".claude/skills/nw-kb-bootstrap/SKILL.md", textOf("bootstrap")),
    whole(".claude/skills/nw-kb-audit/SKILL.md", textOf("audit")),
    whole(".claude/agents/nw-kb-reviewer.md", textOf("reviewer")),
  ];
}
