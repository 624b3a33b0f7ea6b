import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { git } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { readIfPresent } from "../system/disk.ts";

// Git tells a pre-commit hook neither the message nor that it amends. Both are in the command that runs the hook.

/** A hook manager may put several processes between git and the gate. */
const MOST_ANCESTORS = 12;

/** Where there is no /proc, `ps` is asked, which cannot tell a space in an argument from one between two. */
function processOf(pid: number): { parent: number; words: string[] } {
  const stat = readIfPresent(`/proc/${pid}/stat`);
  if (stat) {
    const words = (readIfPresent(`/proc/${pid}/cmdline`) ?? "").split("\0");
    return { parent: Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]), words };
  }
  const listed = execFileSync("ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], { stdio: "pipe" });
  const [parent, ...words] = listed.toString().trim().replaceAll("\\012", "\n").split(/ +/);
  return { parent: Number(parent), words };
}

/** The arguments of the nearest git above this process. None if there is none, or the system will not say. */
function gitArguments(): string[] {
  try {
    for (let pid = process.ppid, depth = 0; pid > 1 && depth < MOST_ANCESTORS; depth++) {
      const { parent, words } = processOf(pid);
      if (basename(words[0] ?? "") === "git") return words.slice(1);
      pid = parent;
    }
  } catch {
    // The gate then judges the commit as it would any other.
  }
  return [];
}

export const isAmending = (): boolean => gitArguments().includes("--amend");

/** Text that holds the message as far as it is known, and whether an editor or a pipe has yet to give it. */
export async function messageSoFar({ root }: Repo): Promise<{ text: string; isToCome: boolean }> {
  const words = gitArguments();
  const named = words.flatMap((word, at) =>
    /^(?:-\w*F|--file)$/.test(word) ? (words[at + 1] ?? []) : (/^(?:-F|--file=)(.+)/.exec(word)?.[1] ?? []),
  );
  const files = named.map((name) => resolve(root, process.env.GIT_PREFIX ?? "", name));
  // Reading a pipe would take the message away from git.
  const texts = files.flatMap((file) =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? (readIfPresent(file) ?? []) : [],
  );
  const isKept = words.includes("--amend") && words.includes("--no-edit");
  const kept = isKept ? await git(root, ["log", "-1", "--format=%B"]) : "";
  const isGiven = isKept || texts.length > 0 || words.some((word) => /^(?:-[a-z]*m|--message)/.test(word));
  const isToCome =
    words.includes("commit") && (!isGiven || words.some((word) => /^(?:-e|--edit)$/.test(word)));
  return { text: [words.join(" "), ...texts, kept].join("\n"), isToCome };
}
