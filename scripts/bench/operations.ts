import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODE, CREW, type Subject } from "./subject.ts";

export interface Operation {
  readonly name: string;
  /** Another program than nw-kb. */
  readonly program?: string;
  readonly args: readonly string[];
  /** A hook's payload. Each round is another session, unless the payload names one. */
  readonly payload?: object;
  /** What is done before each round, untimed. By default a line is added to a note. */
  readonly before?: (round: number) => void;
  /** The worktree that it runs in, if that is not the main one. */
  readonly cwd?: string;
  /** The most times `node -e 0` that it may take: with 2,000 notes, with 20,000, and on a folder such as the hub. */
  readonly targets?: { readonly usual?: number; readonly large?: number; readonly folder?: number };
  /** It names notes or code of the generated project. */
  readonly generated?: true;
  /** It starts with no cache. That is slow, so it is run once. */
  readonly cold?: true;
}

/** The operations that have targets, and all the others. */
export function operationsOf(subject: Subject): { table: Operation[]; others: Operation[] } {
  const { top, root, note, words, run, nwKb, editNote } = subject;
  const append = (path: string, text: string): void => appendFileSync(join(root, path), text);
  const write = (path: string): void => writeFileSync(join(root, path), `# ${path}\n\nSome text.\n`);
  const editCode = (round: number): void => append(CODE, `export const added${round} = ${round};\n`);
  const gate = (name: string, change: (round: number) => void, more: Partial<Operation> = {}): Operation => ({
    name: `gate, on ${name}`,
    args: ["check", "--staged", "--git-hook"],
    before(round) {
      editNote();
      change(round);
      run("git", ["add", "-A"]);
    },
    ...more,
  });
  const hook = (name: string, event: string, rest: object, more: Partial<Operation> = {}): Operation => ({
    name,
    args: ["hook"],
    payload: { hook_event_name: event, cwd: root, ...rest },
    ...more,
  });
  const tool = (name: string, path: string) => ({
    tool_name: name,
    tool_input: { file_path: join(root, path) },
  });
  const shell = { session_id: "running", tool_name: "Bash", tool_input: { command: "npm test" } };
  const command = (line: string, more: Partial<Operation> = {}): Operation => ({
    name: line,
    args: line.split(" "),
    ...more,
  });
  const generated = true;

  function dropIndexes(): void {
    for (const gitDir of [".git", ...CREW.map((agent) => `.git/worktrees/${agent}`)])
      rmSync(join(root, gitDir, "nw-kb/cache"), { recursive: true, force: true });
  }
  function dropReviews(): void {
    const cache = join(root, ".git/nw-kb/cache");
    for (const path of readdirSync(cache, { recursive: true, encoding: "utf8" }))
      if (path.endsWith("review.json")) rmSync(join(cache, path));
  }
  const lander = join(top, CREW[0]);
  function commitOnBranch(round: number): void {
    writeFileSync(join(lander, "landed.txt"), `${Date.now()} ${round}\n`);
    run("git", ["add", "-A"], "", lander);
    run("git", ["commit", "-qm", "Add a line\n\nLedger-checked: ledger-2"], "", lander);
  }
  function dropLastLine(): void {
    writeFileSync(join(root, CODE), readFileSync(join(root, CODE), "utf8").replace(/.*\n$/, ""));
  }

  const table = [
    hook("hook with nothing to say", "PostToolUse", shell, { targets: { usual: 1.3, large: 1.3 } }),
    hook("hook on a file read", "PostToolUse", tool("Read", CODE), {
      generated,
      targets: { usual: 3, large: 5 },
    }),
    { name: "query", args: ["query", words], targets: { usual: 2.5, large: 5, folder: 3.3 } },
    { name: "query, with no edit", args: ["query", words], before: () => undefined },
    hook("SessionStart", "SessionStart", { source: "startup" }, { targets: { usual: 5, large: 10 } }),
    gate("code and a note", editCode, { generated, targets: { usual: 6, large: 12 } }),
    command("check", { targets: { usual: 6, folder: 8 } }),
    { name: "first index", args: ["query", words], before: dropIndexes, cold: true, targets: { folder: 50 } },
  ] satisfies Operation[];

  const others = [
    command("query type:finding status:open"),
    command("query status:stale"),
    command("query sesion", { name: "query, mistyped" }),
    hook("hook before a shell command", "PreToolUse", shell),
    hook("hook on a prompt", "UserPromptSubmit", { prompt: words }),
    hook(
      "hook on a file read before",
      "PostToolUse",
      { ...tool("Read", CODE), session_id: "reading" },
      { generated, before: editCode },
    ),
    hook("hook on edited code", "PostToolUse", tool("Edit", CODE), { generated, before: editCode }),
    hook("hook on an edited note", "PostToolUse", tool("Edit", note)),
    gate("a note's text", () => undefined),
    gate("a new heading", (round) => append(note, `\n## Heading ${round}\n`)),
    gate("a new note", (round) => write(`vault/new-${round}.md`)),
    gate("removed code", dropLastLine, { generated }),
    command("digest"),
    command(`why ${CODE}`, { name: "why" }),
    command("check --since HEAD~20", { generated }),
    command("status"),
    command("next"),
    command("show ledger-1", { generated }),
    command("impact HEAD~20", { generated }),
    command("digest --audit ledger-1", { generated }),
    command("review"),
    command("review --html ../review.html", { name: "review --html" }),
    command("review --since 10d", {
      name: "first review, of 480 commits",
      generated,
      cold: true,
      before: dropReviews,
    }),
    command("review answer ask-pick-ROUND Yes", {
      name: "review answer",
      before: (round) => nwKb(["new", "question", `Pick ${round}`, "--body", "Which?"]),
    }),
    command("verify --check exit-0", { generated }),
    command("new lesson --body Text Lesson-ROUND", { name: "new" }),
    command("set chunk-1 effort=ROUND", { name: "set", generated }),
    command("log Benchmarked", { name: "log" }),
    command("handoff --now ROUND", { name: "handoff" }),
    command("done chunk-1 Finished", {
      name: "done",
      generated,
      before: () => nwKb(["set", "chunk-1", "status=todo"]),
    }),
    command("mv draft-ROUND moved-ROUND", {
      name: "mv",
      before: (round) => write(`vault/draft-${round}.md`),
    }),
    command("import plan-ROUND.md", { name: "import", before: (round) => write(`plan-${round}.md`) }),
    command("land", { generated, cwd: lander, before: commitOnBranch }),
    command("schema"),
    command("schema --infer"),
    command("board"),
    command("crew"),
    command("inbox"),
    command("send @all Hello", { name: "send" }),
    command("lease run bench -- true", { name: "lease run" }),
    command("sync"),
    command("watch check"),
    command("completion zsh"),
    command("--help"),
    command("init"),
    command("doctor"),
    command("uninstall", { before: () => nwKb(["init"]) }),
  ] satisfies Operation[];
  return { table, others };
}
