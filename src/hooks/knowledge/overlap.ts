// Tells an agent, once, who else has changed a file that it reads or edits.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { membersOf, otherLines } from "../../crew/members.ts";
import { crewPlaceOf } from "../../workspace/crew-place.ts";
import type { WorktreeLine } from "../../workspace/lines/lines.ts";
import { type GitPlace, inGit, rootOf } from "../../workspace/place.ts";
import type { HookContext } from "./listener.ts";

const LARGEST_COMPARED = 4_000_000;

/** Identifies the other file's state, unless it is the same as this one. */
function difference(own: string, other: string): string | undefined {
  const [mine, theirs] = [own, other].map((file) => statSync(file, { throwIfNoEntry: false }));
  if (!mine?.isFile() || (theirs && !theirs.isFile())) return undefined;
  const isSame =
    mine.size === theirs?.size &&
    mine.size < LARGEST_COMPARED &&
    readFileSync(own).equals(readFileSync(other));
  return isSame ? undefined : `${theirs?.mtimeMs ?? 0}+${theirs?.size ?? 0}`;
}

/** Of these lines, those that changed the file. The others lag behind, or have changed only what this one has too. */
async function changers(
  place: GitPlace,
  lines: readonly WorktreeLine[],
  path: string,
): Promise<WorktreeLine[]> {
  const [{ commitOf }, { loadConfig }, { findMainBranch }, { unlandedFiles }] = await Promise.all([
    import("../../git/git.ts"),
    import("../../workspace/config.ts"),
    import("../../workspace/lines/main-branch.ts"),
    import("../../workspace/lines/unlanded.ts"),
  ]);
  const [main, head] = await Promise.all([
    findMainBranch(place.repo, await loadConfig(place)),
    commitOf(place.repo.root, "HEAD"),
  ]);
  const commits = [main && `refs/heads/${main}`, head].filter((commit) => commit !== undefined);
  const changed = await Promise.all(
    lines.map((line) => unlandedFiles(line, commits, [path]).catch(() => [])),
  );
  return lines.filter((_, at) => changed[at]?.length);
}

/** Git is asked only about a file that differs in another worktree, and once for each state of it there. */
export async function overlapNews({ place, memory }: HookContext, path: string): Promise<string> {
  if (!inGit(place) || !place.configured) return "";
  const crewPlace = await crewPlaceOf(place);
  const keyOf = (line: WorktreeLine): string => `overlap ${line.place.vault} ${path}`;
  const differing = otherLines(crewPlace).filter((line) => {
    const state = difference(join(place.repo.root, path), join(rootOf(line.place), path));
    return state !== undefined && !memory.has(keyOf(line)) && memory.claim(`${keyOf(line)} ${state}`);
  });
  const untold =
    differing.length > 0
      ? (await changers(place, differing, path)).filter((line) => memory.claim(keyOf(line)))
      : [];
  if (untold.length === 0) return "";
  const members = membersOf(crewPlace).sort((a, b) => (b.seen ?? 0) - (a.seen ?? 0));
  const names = untold.map(
    (line) => members.find(({ vault }) => vault === line.place.vault)?.name ?? line.name,
  );
  return `From nw-kb: ${names.join(" and ")} also changed ${path}, and ${names.length > 1 ? "have" : "has"} not landed that yet. To agree on it: nw-kb send ${names[0] ?? ""} "TEXT"`;
}
