import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isHidden, isMarkdown } from "../../src/notes/note.ts";
import { generateProject } from "./project.ts";
import { sandbox } from "./sandbox.ts";

/** The other agents. Each has a worktree beside the project. */
export const CREW = ["ada", "ben"] as const;

/** A source file of the generated project. The ledger that the benchmark edits owns it. */
export const CODE = "src/module-1/file-1.ts";

export interface Choices {
  /** The built command. */
  readonly bin: string;
  /** A vault to copy. Without one, a project is generated at `scale`. */
  readonly folder?: string;
  readonly scale: number;
  /** Where to make the repository, or to find it from an earlier run. */
  readonly keep?: string;
}

/** A repository under test, with its vault in `vault/`, and a crew at work. */
export function prepare({ bin, folder, scale, keep }: Choices) {
  const box = sandbox(keep);
  const { top, root, run } = box;
  const nwKb = (args: readonly string[], input?: string, cwd?: string) =>
    run(process.execPath, [bin, ...args], input, cwd);

  if (!existsSync(join(root, ".git"))) {
    if (folder) box.adopt(folder);
    else generateProject(root, scale);
    for (const agent of CREW) run("git", ["worktree", "add", "-q", join(top, agent)]);
    writeFileSync(join(top, CREW[1], "draft.txt"), "Work that is not committed.\n");
    // Git reads every file that is as new as its index, which happens only in a repository that was just made.
    run("sleep", ["1.1"]);
    run("git", ["status", "--short"]);
  }
  const notes = readdirSync(join(root, "vault"), { recursive: true, encoding: "utf8" }).filter(
    (path) => isMarkdown(path) && !isHidden(path),
  );
  const note = `vault/${folder ? (notes.sort()[notes.length >> 1] ?? "") : "ledgers/ledger-1.md"}`;

  /** Takes back what the last operation left uncommitted in the main worktree. */
  function reset(): void {
    run("git", ["reset", "-q", "--hard"]);
    run("git", ["clean", "-fdq"]);
  }

  const hook = (cwd: string, event: object) =>
    nwKb(["hook"], JSON.stringify({ session_id: "running", cwd, ...event }), cwd);
  reset();
  hook(root, { hook_event_name: "SessionStart", source: "startup" });
  for (const agent of CREW) hook(join(top, agent), { hook_event_name: "PreToolUse", tool_name: "Glob" });
  nwKb(["send", CREW[0], "Good morning"]);

  return {
    ...box,
    bin,
    nwKb,
    reset,
    note,
    noteCount: notes.length,
    editNote: (): void => appendFileSync(join(root, note), `\nOne more line, at ${performance.now()}.\n`),
    words: "how does the session cache handle a timeout",
  };
}

export type Subject = ReturnType<typeof prepare>;
