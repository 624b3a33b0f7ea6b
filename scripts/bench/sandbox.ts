import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

/** A scratch folder, which is removed on exit unless it is `kept`, and an environment with none of the caller's settings. */
export function sandbox(kept?: string) {
  const folder = kept ?? mkdtempSync(join(tmpdir(), "nw-kb-bench-"));
  mkdirSync(join(folder, "project"), { recursive: true });
  const top = realpathSync(folder);
  if (!kept) process.on("exit", () => rmSync(top, { recursive: true, force: true }));
  process.on("SIGINT", () => process.exit(130));
  const root = join(top, "project");
  const env = {
    PATH: process.env.PATH,
    HOME: join(top, "home"),
    TMUX_TMPDIR: top,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Bench",
    GIT_AUTHOR_EMAIL: "bench@example.com",
    GIT_COMMITTER_NAME: "Bench",
    GIT_COMMITTER_EMAIL: "bench@example.com",
  };
  /** Its output and how long it took, in milliseconds. Exit 1 means "problems found", and is no failure. */
  function run(program: string, args: readonly string[], input = "", cwd = root) {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, input, maxBuffer: 2 ** 30 });
    const time = performance.now() - start;
    if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} failed: ${stderr.toString()}`);
    return { time, output: stdout.toString(), errors: stderr.toString() };
  }
  /** Makes the project a repository whose vault is a copy of a folder, or of some of its files. */
  function adopt(folder: string, files = [""]): void {
    const filter = (path: string): boolean => basename(path) !== ".git";
    for (const file of files) {
      cpSync(join(folder, file), join(root, "vault", file), { recursive: true, dereference: true, filter });
    }
    writeFileSync(join(root, "vault/nw-kb.yaml"), "", { flag: "a" });
    for (const step of ["init -qb main", "config gc.auto 0", "add -A", "commit -qm Start"])
      run("git", step.split(" "));
  }
  return { top, root, env, run, adopt };
}

export type Sandbox = ReturnType<typeof sandbox>;
