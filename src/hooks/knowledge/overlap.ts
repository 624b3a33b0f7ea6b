// Tells an agent, once, who else has changed a file that it reads or edits.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { membersOf } from "../../crew/members.ts";
import { otherLines } from "../../workspace/lines/clones.ts";
import { commitOf, unlessFetching } from "../../git/git.ts";
import { refFolders } from "../../git/repo.ts";
import { some } from "../../scripture/phrases.ts";
import { statOf } from "../../system/disk.ts";
import { cached, openCache } from "../../workspace/cache.ts";
import { loadConfig } from "../../workspace/config.ts";
import { type CrewPlace, findCrewPlace } from "../../workspace/crew-place.ts";
import { unmergedBranches } from "../../workspace/lines/branches.ts";
import { type BranchLine, whereIs, type WorktreeLine } from "../../workspace/lines/lines.ts";
import { findMainBranch } from "../../workspace/lines/main-branch.ts";
import { unlandedFiles } from "../../workspace/lines/unlanded.ts";
import { rootOf } from "../../workspace/place.ts";
import { worktreesOf } from "../../workspace/worktrees.ts";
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
async function linesThatChanged(
  place: CrewPlace,
  lines: readonly WorktreeLine[],
  path: string,
): Promise<WorktreeLine[]> {
  const [main, head] = await Promise.all([
    findMainBranch(place, await loadConfig(place)),
    commitOf(place.repo.root, "HEAD"),
  ]);
  const commits = [main?.ref, head].filter((commit) => commit !== undefined);
  const changed = await Promise.all(
    lines.map((line) => unlandedFiles(line, commits, [path]).catch(() => [])),
  );
  return lines.filter((_, at) => changed[at]?.length);
}

type Changes = Omit<BranchLine, "touched"> & { readonly files: readonly string[] };

/** Git is asked only when a ref has changed, or a worktree has left its branch. */
async function branchNews({ memory }: HookContext, place: CrewPlace, path: string): Promise<string> {
  const heads = worktreesOf(place.repo).map(({ gitDir }) => join(gitDir, "HEAD"));
  const stamps = [...refFolders(place.repo, "heads", "remotes"), ...heads].map(
    (file) => statOf(file)?.mtimeMs,
  );
  const branches = await cached(openCache<Changes[]>(place, "branch-files", stamps), async () => {
    return (await unmergedBranches(place, await loadConfig(place))).filter(({ isMain }) => !isMain);
  });
  const untold = branches.filter(
    ({ name, files }) => files.includes(path) && memory.claim(`overlap ${name} ${path}`),
  );
  const places = untold.map((line) => whereIs({ ...line, touched: new Set() }));
  return untold.length > 0
    ? `From nw-kb: ${path} was also changed ${some(places)}, and that has not landed yet.`
    : "";
}

/** Git is asked only about a file that differs in another worktree, and once for each state of it there. */
async function worktreeNews({ memory }: HookContext, place: CrewPlace, path: string): Promise<string> {
  const keyOf = (line: WorktreeLine): string => `overlap ${line.place.vault} ${path}`;
  const differing = otherLines(place).filter((line) => {
    const state = difference(join(place.repo.root, path), join(rootOf(line.place), path));
    return state !== undefined && !memory.has(keyOf(line)) && memory.claim(`${keyOf(line)} ${state}`);
  });
  const untold =
    differing.length > 0
      ? (await linesThatChanged(place, differing, path)).filter((line) => memory.claim(keyOf(line)))
      : [];
  if (untold.length === 0) return "";
  const members = membersOf(place).sort((a, b) => (b.seen ?? 0) - (a.seen ?? 0));
  const names = untold.map(
    (line) => members.find(({ vault }) => vault === line.place.vault)?.name ?? line.name,
  );
  return `From nw-kb: ${names.join(" and ")} also changed ${path}, and ${names.length > 1 ? "have" : "has"} not landed that yet. To agree on it: nw-kb send ${names[0] ?? ""} "TEXT"`;
}

export async function overlapNews(context: HookContext, path: string): Promise<string> {
  const place = await findCrewPlace(context.place);
  if (!place) return "";
  const news = [
    await worktreeNews(context, place, path),
    await branchNews(context, place, path).catch(unlessFetching),
  ];
  return news.filter(Boolean).join("\n");
}
