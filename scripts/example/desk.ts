import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BIN } from "../paths.ts";

/** Splits a command line at spaces, except within double quotes. No shell is involved. */
const wordsOf = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));

/** One worktree of the example, where the real commands run on a clock that the story sets. */
export function deskAt(top: string, name: string) {
  const root = join(top, name);
  // None of the caller's environment or settings is read, and none can be written.
  const env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    TZ: process.env.TZ,
    HOME: join(top, ".home"),
    GIT_CONFIG_NOSYSTEM: "1",
    NW_AGENT: name === PROJECT ? undefined : name,
  };

  function run(program: string, args: readonly string[], expected = 0, input = ""): string {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: root,
      env,
      input,
      encoding: "utf8",
    });
    if (error) throw error;
    if (status !== expected)
      throw new Error(`In ${name}, "${args.join(" ")}" exited ${String(status)}:\n${stdout}${stderr}`);
    return (stdout + stderr).trimEnd();
  }

  const desk = {
    name,
    root,
    at(time: Date) {
      const date = `${Math.floor(time.getTime() / 1000)} ${time.toTimeString().slice(12, 17)}`;
      Object.assign(env, { NW_KB_NOW: time.toISOString(), GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
      return desk;
    },
    git: (line: string, expected?: number) => run("git", wordsOf(line), expected),
    ask: (line: string, expected?: number, input?: string) =>
      run(process.execPath, [BIN, ...wordsOf(line)], expected, input),
    /** Runs each line as `nw-kb LINE`. */
    kb(...lines: string[]) {
      for (const line of lines) desk.ask(line);
      return desk;
    },
    /** The architect runs `nw-kb LINE` in the main worktree, at this desk's time. */
    architect(line: string) {
      deskAt(top, PROJECT)
        .at(new Date(env.NW_KB_NOW ?? Date.now()))
        .ask(line);
    },
    log: (text: string) => desk.kb(`log "${text}"`),
    write(files: Readonly<Record<string, string>>) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
      return desk;
    },
    replace(path: string, old: string | RegExp, text: string) {
      return desk.write({ [path]: readFileSync(join(root, path), "utf8").replace(old, () => text) });
    },
    append: (path: string, text: string) => desk.replace(path, /$/, text),
    commit(subject: string, flags = "") {
      desk.git("add -A");
      desk.git(`commit -qm "${subject}" ${flags}`);
      return desk;
    },
    /** Takes in what main has, then moves main here. */
    land() {
      desk.git(`merge -q main -m "Merge main into ${name}"`);
      run("git", ["-C", join(top, PROJECT), "merge", "-q", "--ff-only", name]);
      return desk;
    },
  };
  return desk;
}

export const PROJECT = "harbour";

export type Desk = ReturnType<typeof deskAt>;
