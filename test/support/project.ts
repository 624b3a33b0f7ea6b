import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, inject, onTestFinished } from "vitest";

export const BIN = resolve(import.meta.dirname, "../../dist/nw-kb.cjs");

/** Set it to "reftable", with git 2.45 or later, to run the tests on such repositories. */
const REF_FORMAT = process.env.GIT_DEFAULT_REF_FORMAT ?? "files";

/** For `toMatchObject`: a process that exited with this code, and said this. */
export const ended = (code, pattern) => ({ code, output: expect.stringMatching(pattern) });

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "nw-kb-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs the built command and real git in a folder, with a scratch HOME and none of the caller's environment. */
export function folderAt(root, home) {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_DEFAULT_REF_FORMAT: REF_FORMAT,
    GIT_EDITOR: "true",
    GIT_AUTHOR_NAME: "Kim",
    GIT_AUTHOR_EMAIL: "kim@example.com",
    GIT_COMMITTER_NAME: "Kim",
    GIT_COMMITTER_EMAIL: "kim@example.com",
  };
  const settings = (options) => ({ cwd: resolve(root, options.cwd ?? ""), env: { ...env, ...options.env } });
  const result = (code, stdout, stderr) => ({ code, stdout, stderr, output: stdout + stderr });

  function run(program, args, options = {}) {
    const ran = spawnSync(program, args, {
      ...settings(options),
      input: options.input,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return result(ran.status, ran.stdout, ran.stderr);
  }
  function must(program, args, options) {
    const { code, stdout, output } = run(program, args, options);
    if (code !== 0) throw new Error(`${args.join(" ")} exited ${code}:\n${output}`);
    return stdout;
  }

  const folder = {
    root,
    home,
    env,
    run,
    path: (path) => join(root, path),
    has: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), "utf8"),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
    },
    replace(path, old, replacement) {
      const [before, after] = [folder.read(path), folder.read(path).replace(old, replacement)];
      if (before === after) throw new Error(`${path} has no ${old}`);
      folder.write({ [path]: after });
    },
    /** nw-kb, which may fail: {code, stdout, stderr, output}. */
    try: (args, options) => run(process.execPath, [BIN, ...args], options),
    /** nw-kb, which must succeed: its standard output. */
    kb: (...args) => must(process.execPath, [BIN, ...args]),
    json: (...args) => JSON.parse(folder.try([...args, "--json"]).stdout),
    /** nw-kb in the background: the child, and a promise of its result. */
    start(args, options = {}) {
      const child = spawn(process.execPath, [BIN, ...args], settings(options));
      const texts = ["", ""];
      [child.stdout, child.stderr].forEach((stream, at) =>
        stream.on("data", (chunk) => (texts[at] += chunk)),
      );
      return {
        child,
        done: new Promise((done) => child.on("close", (code) => done(result(code, ...texts)))),
      };
    },
    git: (...args) => must("git", args).trim(),
    tryCommit(message = "Work") {
      folder.git("add", "-A");
      return run("git", ["commit", "-qm", message]);
    },
    commit(message = "Work") {
      folder.git("add", "-A");
      folder.git("commit", "-qm", message);
    },
    /** A linked worktree on a branch of the same name, which is also its agent's name. */
    worktree(name) {
      folder.git("worktree", "add", "-qb", name, join(dirname(root), name));
      return folderAt(join(dirname(root), name), home);
    },
  };
  return folder;
}

/** A folder that is not in git. Its agent is "main". */
export function plainFolder(files = {}) {
  const top = scratch();
  for (const name of ["main", "home"]) mkdirSync(join(top, name));
  const folder = folderAt(join(top, "main"), join(top, "home"));
  folder.write(files);
  return folder;
}

/** A repository with no commit yet. */
export function repository(files = {}) {
  const folder = plainFolder(files);
  folder.git("init", "-qb", "main");
  if (REF_FORMAT === "reftable" && !folder.has(".git/reftable"))
    throw new Error("This git knows no reftable.");
  return folder;
}

/** The files of `init` that hold the repository's own path. */
const WITH_PATHS = [".git/nw-kb-bin/nw-kb", ".git/nw-kb/state/installed-v1.json"];

/**
 * A repository after `nw-kb init` and a first commit, which holds these files too. Hundreds of tests start from the
 * same few, so each is set up once in a run and then copied.
 */
export function project(files = {}) {
  const kept = join(inject("projects"), createHash("sha1").update(JSON.stringify(files)).digest("hex"));
  if (existsSync(kept)) {
    const [folder, original] = [plainFolder(), readlinkSync(kept)];
    folder.run("cp", ["-Rp", `${kept}/.`, "."]);
    const oldRoot = readFileSync(`${original}.root`, "utf8");
    for (const path of WITH_PATHS.filter(folder.has))
      folder.write({ [path]: folder.read(path).replaceAll(oldRoot, folder.root) });
    folder.git("update-index", "--refresh");
    return folder;
  }
  const folder = repository(files);
  folder.kb("init");
  folder.commit("Start");
  // The link appears in one step, so that another worker never finds half a copy.
  const copy = `${kept}-${process.pid}`;
  folder.run("cp", ["-Rp", ".", copy]);
  writeFileSync(`${copy}.root`, folder.root);
  folder.run("ln", ["-sn", copy, kept]);
  return folder;
}
