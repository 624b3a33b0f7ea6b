import { Failure } from "../../errors.ts";
import { isMarkdown } from "../../notes/note.ts";
import { wholeLink } from "../../notes/link-syntax.ts";
import { createResolver, splitLink } from "../../notes/resolve.ts";
import { lookUp } from "../../operations/find.ts";
import { show } from "../../operations/show.ts";
import { readerOf } from "../../operations/trial.ts";
import type { Shown } from "../../reports/show.ts";
import { withNotes } from "../../scripture/scripture.ts";
import { inGit } from "../place.ts";
import type { DiskWorkspace } from "../workspace.ts";
import { branchLines } from "./branches.ts";
import { type LineOfWork, otherWorktrees, whereIs } from "./lines.ts";
import { unlandedFiles } from "./unlanded.ts";
import { type NoteVersion, readVersions } from "./versions.ts";

/** A note that this worktree lacks, as the first line of work that has added it holds it. */
async function findUnmerged(workspace: DiskWorkspace, name: string): Promise<NoteVersion | undefined> {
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
    if (version) return version;
  }
  return undefined;
}

/** As `show`, and also for a note that only another worktree or branch has so far. */
export async function showAcrossLines(workspace: DiskWorkspace, name: string): Promise<Shown> {
  try {
    return await show(workspace, name);
  } catch (error) {
    const version = error instanceof Failure ? await findUnmerged(workspace, name) : undefined;
    if (!version) throw error;
    const { line, path, text } = version;
    const note = readerOf(workspace)(path, text);
    const scripture = withNotes(await workspace.scripture(), [note], new Map([[path, text]]));
    const shown = await show({ ...workspace, scripture: () => Promise.resolve(scripture) }, name);
    return { ...shown, unmerged: whereIs(line) };
  }
}
