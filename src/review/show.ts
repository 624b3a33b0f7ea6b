import { Failure } from "../errors.ts";
import { isMarkdown } from "../notes/note.ts";
import { wholeLink } from "../notes/link-syntax.ts";
import { createResolver, splitLink } from "../notes/resolve.ts";
import { lookUp } from "../operations/find.ts";
import { show } from "../operations/show.ts";
import type { Shown } from "../reports/show.ts";
import type { NoteCache } from "../workspace/note-cache.ts";
import { inGit } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { branchLines } from "../workspace/lines/branches.ts";
import { type LineOfWork, otherWorktrees, whereIs } from "../workspace/lines/lines.ts";
import { unlandedFiles } from "../workspace/lines/unlanded.ts";
import { readVersions } from "../workspace/lines/versions.ts";

/** The first line of work that has added a note which this worktree lacks. */
async function lineAdding(workspace: DiskWorkspace, name: string): Promise<LineOfWork | undefined> {
  const { place } = workspace;
  const scripture = await workspace.scripture({ noCode: true });
  const { target } = splitLink(wholeLink(name)?.link.link ?? name.trim());
  if (!inGit(place) || !place.configured || lookUp(scripture, target)) return undefined;
  const head = await workspace.head();
  const lines: LineOfWork[] = [...otherWorktrees(place), ...(await branchLines(place, workspace.config))];
  for (const line of lines) {
    const changed = line.place
      ? (await unlandedFiles(line, head ? [head] : [], [place.prefix || "."]).catch(() => [])).map((path) =>
          path.slice(place.prefix.length),
        )
      : [...line.touched];
    const path = lookUp({ ...scripture, resolver: () => createResolver(changed.filter(isMarkdown)) }, target);
    const [version] = path ? await readVersions({ place, scripture }, [line], [path]) : [];
    if (version) return line;
  }
  return undefined;
}

/** As `show`, and also for a note that only another worktree or branch has so far, as it stands there. */
export async function showAcrossLines(
  workspace: DiskWorkspace & { readonly index: () => Promise<NoteCache> },
  name: string,
): Promise<Shown> {
  try {
    return await show(workspace, name);
  } catch (error) {
    const line = error instanceof Failure ? await lineAdding(workspace, name) : undefined;
    if (!line) throw error;
    const { scriptureOfLine } = await import("./all-work.ts");
    const scripture = await scriptureOfLine(workspace, await workspace.index(), line);
    // The code here says nothing of a note there.
    const there = {
      ...workspace,
      scripture: () => Promise.resolve(scripture),
      drifts: undefined,
      code: undefined,
    };
    return { ...(await show(there, name)), unmerged: whereIs(line) };
  }
}
