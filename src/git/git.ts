import { spawn } from "node:child_process";
import { errorCode, Failure } from "../errors.ts";

export interface GitOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

/**
 * A git hook inherits these. They name the committing worktree, whichever folder a command is run in, or change
 * how a path is read: Magit commits with `--literal-pathspecs`.
 */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|\w+_PATHSPECS)$/;

/** Where macOS has Node, git and their helpers, although an app or a hook may lack them on its PATH. */
export const HOMEBREW_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin"];

let ownPath: { PATH: string } | undefined;

/** Sets the PATH on which git is found and runs, for a host such as Obsidian whose environment is not ours to change. */
export function setGitPath(PATH: string): void {
  ownPath = { PATH };
}

export const outsideHook = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name))),
  ...ownPath,
});

/** Keeps a partial clone from fetching what it lacks. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

let offline: typeof OFFLINE | undefined;

/** For a process that may not wait for the network. */
export function keepGitOffline(): void {
  offline = OFFLINE;
}

/** For a `catch`: git fails when it may not fetch. */
export function unlessFetching(error: unknown): undefined {
  if (error instanceof GitFailure && /promisor|lazy fetch|not allowed/.test(error.message)) return undefined;
  throw error;
}

/** A user's settings that would change what `git log` prints. */
const PLAIN_LOG = ["-c", "log.showSignature=false", "-c", "i18n.logOutputEncoding=UTF-8"];

/** Git's plumbing needs standard input, bytes and a fast start, which simple-git does not offer. */
export function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const env = { ...outsideHook(), GIT_OPTIONAL_LOCKS: "0", ...offline, ...options.env };
    const child = spawn("git", [...PLAIN_LOG, ...args], { cwd, env });
    const output: Buffer[] = [];
    let complaint = "";
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => (complaint += chunk.toString()));
    child.on("error", (error) => {
      reject(
        errorCode(error) === "ENOENT" ? new Failure(`Could not run git in ${cwd}. Is it on PATH?`) : error,
      );
    });
    child.on("close", (code) => {
      const command = args.find((word) => /^\w[\w-]*$/.test(word)) ?? "";
      const failure = new GitFailure(`git ${command} failed: ${complaint.trim()}`, code);
      if (code === 0) resolve(Buffer.concat(output));
      // The version is asked only after a failure. Exit 1 is an answer, such as "there is none".
      else if (code === 1 || command === "version") reject(failure);
      else requireRecentGit(cwd).then(() => reject(failure), reject);
    });
    // Git may exit before it has read its input; its exit code tells why.
    child.stdin.on("error", () => undefined).end(options.input);
  });
}

export class GitFailure extends Failure {
  constructor(
    message: string,
    readonly exit: number | null,
  ) {
    super(message);
  }
}

export const git = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(cwd, args, options)).toString();

const OLDEST_GIT = "2.31";

export async function requireRecentGit(cwd: string): Promise<void> {
  const version = /\d+(\.\d+)+/.exec(await git(cwd, ["version"]).catch(() => ""))?.[0];
  if (version && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0)
    throw new Failure(
      `nw-kb needs git ${OLDEST_GIT} or later, and the git on PATH is ${version}. Upgrade git.`,
    );
}

/** For commands that answer "there is none" with exit 1, such as `config --get` and `merge-base`. */
export async function gitValue(cwd: string, args: readonly string[]): Promise<string | undefined> {
  try {
    return (await git(cwd, args)).trim() || undefined;
  } catch (error) {
    if (error instanceof GitFailure && error.exit === 1) return undefined;
    throw error;
  }
}

/** The fields of `-z` output. */
export const fields = (output: string): string[] => output.split("\0").slice(0, -1);

export const commitOf = (cwd: string, revision: string): Promise<string | undefined> =>
  gitValue(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);

export async function requireCommit(cwd: string, revision: string): Promise<string> {
  const commit = await commitOf(cwd, revision);
  if (commit) return commit;
  throw new Failure(
    `Git knows no commit "${revision}" here. Expected a branch, a tag or a commit id that has been fetched.`,
  );
}

export const mergeBase = (cwd: string, one: string, other: string): Promise<string | undefined> =>
  gitValue(cwd, ["merge-base", one, other]);

/** Whether a commit, given by its whole id, is in the history of another. */
export const isAncestor = async (cwd: string, commit: string, of: string): Promise<boolean> =>
  (await mergeBase(cwd, commit, of)) === commit;

/** Where HEAD's own work starts: its merge base with a revision. */
export async function forkPoint(cwd: string, revision: string): Promise<string> {
  const base = await mergeBase(cwd, await requireCommit(cwd, revision), await requireCommit(cwd, "HEAD"));
  if (base) return base;
  throw new Failure(
    `HEAD and ${revision} share no history here. In a shallow clone, run: git fetch --unshallow`,
  );
}

/** Objects by id or by `REV:PATH`. One that git lacks is left out. */
export async function readBlobs(
  cwd: string,
  names: Iterable<string>,
  options?: GitOptions,
): Promise<Map<string, Buffer>> {
  const wanted = [...new Set(names)];
  const blobs = new Map<string, Buffer>();
  if (wanted.length === 0) return blobs;
  const output = await gitBytes(cwd, ["cat-file", "--batch"], {
    ...options,
    input: `${wanted.join("\n")}\n`,
  });
  let offset = 0;
  for (const name of wanted) {
    const start = output.indexOf("\n", offset) + 1;
    const size = /^\w+ \w+ (\d+)\n$/.exec(output.toString("latin1", offset, start))?.[1];
    offset = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) blobs.set(name, output.subarray(start, offset - 1));
  }
  return blobs;
}

/** Which of these folders, each with its closing slash, git ignores. */
export async function ignoredByGit(vault: string, folders: readonly string[]): Promise<string[]> {
  const input = folders.map((path) => `./${path.slice(0, -1)}\0`).join("");
  // The repository may be anyone's, and this setting names a program. Git exits with 1 when none is ignored.
  const args = ["-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"];
  const output = await git(vault, args, { input }).catch(() => "");
  return fields(output).map((path) => `${path.slice(2)}/`);
}

/** Makes `diff` and `log` list whole paths for `fields`, a rename as two, whatever the user's settings. */
export const PATHS_ONLY = ["--name-only", "-z", "--no-renames", "--no-relative"];
