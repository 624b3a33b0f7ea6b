// Where the worktree stands now: git's state, and how the project is tested.
import { count, some } from "../../scripture/phrases.ts";
import type { TypedScripture } from "../../scripture/scripture.ts";
import type { Section } from "../budget.ts";
import { charterBlocks } from "../steering.ts";

export interface GitState {
  /** Missing on a detached HEAD. */
  readonly branch?: string;
  /** The main branch, if this is another, and the commits that each has and the other lacks. */
  readonly main?: { readonly name: string; readonly ahead: number; readonly behind: number };
  /** A command that has stopped halfway, and the files with conflicts. */
  readonly stopped?: { readonly command?: string; readonly conflicts: readonly string[] };
}

/** For the top of the digest, since nothing can be committed until it is dealt with. */
export function stoppedLine({ stopped }: GitState): string[] {
  if (!stopped) return [];
  const { command, conflicts } = stopped;
  const state = command
    ? `Git is in the middle of ${command === "am" ? "an" : "a"} ${command}`
    : "Git has stopped";
  const finish = command ? `git ${command} --continue` : "";
  const land = command === "rebase" || command === "merge" ? " (or nw-kb land, if that began it)" : "";
  const resolve =
    conflicts.length > 0 ? `, with conflicts in ${some(conflicts, 6)}. Resolve and \`git add\` them` : "";
  return [`! ${state}${resolve}.${finish && ` To go on: ${finish}${land}`}`];
}

function branchLine({ branch, main, stopped }: GitState): string[] {
  if (stopped || (branch && !main)) return [];
  const facts = [
    branch ? `You are on the branch ${branch}` : "HEAD is detached",
    main?.behind && `${count(main.behind, "commit")} behind ${main.name}`,
    main?.ahead && `with ${count(main.ahead, "commit")} to land: nw-kb land`,
  ];
  return [facts.filter(Boolean).join(", ") + (main?.ahead ? "" : ".")];
}

/** `testCommand` is a guess from the build files, for a project whose Workflow does not say. */
export function presentSection(scripture: TypedScripture, git?: GitState, testCommand?: string): Section {
  const written = scripture
    .ofType("charter")
    .flatMap((charter) => charterBlocks(scripture, charter, "This project's commands"));
  const commands =
    written.length > 0
      ? ["This project's commands:", ...written]
      : testCommand
        ? [`The tests: ${testCommand}`]
        : [];
  return { items: [...(git ? branchLine(git) : []), ...commands], more: "nw-kb show Workflow", weight: 2 };
}
