// Every git command that reaches a remote. None can wait for a password, or for a server that has gone silent.
import type { Readable } from "node:stream";
import { Failure, messageOf } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { type GitOptions, outsideHook } from "./git.ts";

/** The remote could not be reached, or would not take what was sent. */
export class RemoteFailure extends Failure {
  /** `said` is all that git printed, unless it fell silent. */
  constructor(
    message: string,
    readonly said = "",
  ) {
    super(message);
  }
}

/** Stored credentials and ssh's agent still work. Whatever would ask a person fails at once. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "force",
};

/** In milliseconds. A transfer reports its progress, so a slow one is not cut off. */
const LONGEST_SILENCE = 15_000;

function causeIn(said: string): string {
  const lines = said
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^(fatal|error|remote): |^!\t\S+\t/, "").trim());
  const telling = lines.filter(
    (line) =>
      line && !/^(To |Done$|Total |Delta |hint:|failed to push some|\w+ (objects|deltas):)/.test(line),
  );
  return telling.slice(0, 2).join(" ").slice(0, 300).replace(/[.:]$/, "");
}

interface NetworkOptions extends Pick<GitOptions, "env"> {
  readonly patience?: number;
}

async function overNetwork(
  root: string,
  remote: string,
  args: string[],
  { patience = LONGEST_SILENCE, env: more }: NetworkOptions = {},
) {
  const { simpleGit } = await import("simple-git");
  const env = { ...outsideHook(), ...more, ...NO_PROMPTS, LC_ALL: "C" };
  const streams: Readable[] = [];
  try {
    // The environment is the user's own, and may be what lets git sign in.
    return await simpleGit(root, {
      timeout: { block: patience },
      allowEnvironment: Object.keys(env),
      allowConfig: ["*"],
      unsafe: { allowUnsafeConfigEnvCount: true },
      errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : Buffer.from("git was ended")),
    })
      .env(env)
      .outputHandler((_, ...outputs) => streams.push(...(outputs.slice(0, 2) as Readable[])))
      .raw(args);
  } catch (error) {
    const said = maskSecrets(messageOf(error));
    if (said.includes("block timeout"))
      throw new RemoteFailure(`Could not reach ${remote}: no answer for ${patience / 1000} seconds.`);
    const unsent = said.includes("failed to push some refs") && `The push to ${remote} was stopped`;
    const what = said.includes("rejected]")
      ? `${remote} refused the push`
      : unsent || `Could not reach ${remote}`;
    throw new RemoteFailure(`${what}: ${causeIn(said)}.`, said);
  } finally {
    // An ssh that outlives git would keep this process from ending.
    for (const stream of streams) stream.destroy();
  }
}

/** The commit that a ref names on the remote. */
export async function remoteTip(root: string, remote: string, ref: string): Promise<string | undefined> {
  const listing = await overNetwork(root, remote, ["ls-remote", remote, ref]);
  return listing
    .split("\n")
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split("\t")[0];
}

/** FETCH_HEAD is left alone, since a `git pull` of the user's may be reading it. */
const FETCH = [
  "fetch",
  "--progress",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
];

/** Fetches a commit that has no parents, and stores it under no ref. */
export const fetchLoneCommit = (
  root: string,
  remote: string,
  ref: string,
  env: GitOptions["env"],
): Promise<string> =>
  overNetwork(root, remote, ["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, "--refmap=", remote, ref], {
    env,
  });

export async function fetchBranches(root: string, remote: string): Promise<void> {
  const args = [...FETCH, "--prune", remote, `+refs/heads/*:refs/remotes/${remote}/*`];
  for (let tries = 1; ; tries++) {
    try {
      await overNetwork(root, remote, args);
      return;
    } catch (error) {
      // Another fetch in this clone was updating the same ref.
      if (tries === 3 || !/cannot lock ref|unable to update local ref/.test((error as RemoteFailure).said))
        throw error;
    }
  }
}

const PUSH = ["push", "--progress", "--porcelain", "--no-follow-tags"];

/** A ref of nw-kb's own is no business of the user's hooks, signing key or submodules. */
const OWN_PUSH = [...PUSH, "--no-verify", "--no-signed", "--no-recurse-submodules"];

/** Compare and swap: sets a ref of nw-kb's own, and fails unless it still names `from`. */
export const swapRef = (
  root: string,
  remote: string,
  { ref, from = "", to }: { ref: string; from?: string; to: string },
  env: GitOptions["env"],
): Promise<string> =>
  overNetwork(root, remote, [...OWN_PUSH, `--force-with-lease=${ref}:${from}`, remote, `${to}:${ref}`], {
    env,
  });

/** The user's pre-push hook may run a whole test suite in silence. */
const LONGEST_HOOK = 600_000;

/** Moves a branch of the remote forward, and never in any other way. */
export const pushBranch = (root: string, remote: string, branch: string, commit: string): Promise<string> =>
  overNetwork(root, remote, [...PUSH, remote, `${commit}:refs/heads/${branch}`], { patience: LONGEST_HOOK });
