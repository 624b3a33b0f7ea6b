import { unlessFetching } from "../git/git.ts";
import { readerOf } from "../operations/trial.ts";
import { trustIn } from "../operations/trust.ts";
import { rulesOnlyIn, type Steering, steeringOf } from "../reports/steering.ts";
import { type BareScripture, withNotes } from "../scripture/scripture.ts";
import { findCrewPlace } from "./crew-place.ts";
import { branchLines } from "./lines/branches.ts";
import { isMainWorktree, type LineOfWork, otherWorktrees } from "./lines/lines.ts";
import { unlandedFiles } from "./lines/unlanded.ts";
import { type Base, compareVersions, pathsOfType, readVersions } from "./lines/versions.ts";
import type { DiskWorkspace } from "./workspace.ts";

/** Where the architect writes: the main branch, and then the main worktree, in which an edit may lie for hours. */
async function architectsLines({ place, scripture }: Base): Promise<LineOfWork[]> {
  const worktrees = otherWorktrees(place);
  // The digest's part on the crew reports a setting that is wrong.
  const crew = await findCrewPlace(place).catch(() => undefined);
  const branches = crew && (crew.remote ?? worktrees[0]) ? await branchLines(crew, scripture.config) : [];
  return [...branches.filter(({ isMain }) => isMain).slice(-1), ...worktrees.filter(isMainWorktree)];
}

async function latestSteering(workspace: DiskWorkspace, scripture: BareScripture): Promise<Steering[]> {
  const base = { place: workspace.place, scripture };
  const lines = await architectsLines(base);
  const all = await readVersions(base, lines, pathsOfType(base, lines, "charter"));
  const charters = all.filter(({ note }) => note?.type === "charter");
  // A server's main worktree may lag behind the main branch, and counts only with what it has changed itself.
  const [branch, worktree] = lines;
  const paths = charters.map(({ path }) => base.place.prefix + path);
  const edited =
    branch?.tip && worktree?.place && paths[0] && (await unlandedFiles(worktree, [branch.tip], paths));
  const { changed, counting } = await compareVersions(
    base,
    charters.filter(
      ({ line, path }) => !edited || edited.includes(base.place.prefix + path) === !!line.place,
    ),
  );
  const own = steeringOf(scripture);
  if (changed.length === 0) return own;
  const read = readerOf(workspace);
  const texts = new Map(changed.map(({ path, text }) => [path, text]));
  const theirs = steeringOf(
    withNotes(
      scripture,
      changed.map(({ path, text }) => read(path, text)),
      texts,
    ),
  );
  // Where this worktree has changed a charter later still, the rules of both hold.
  return counting.size === changed.length ? theirs : [...theirs, ...rulesOnlyIn(own, theirs)];
}

/** The steering as the architect last left it. Only this worktree's own citations are held against its code. */
export async function currentSteering(
  workspace: DiskWorkspace,
  scripture: BareScripture,
  lastKnown?: readonly Steering[],
): Promise<Steering[]> {
  const latest = await latestSteering(workspace, scripture).catch(unlessFetching);
  const steering = latest ?? lastKnown ?? steeringOf(scripture);
  const pathOf = ({ charter }: Steering): string => scripture.withId(charter)?.path ?? "";
  const trust = await trustIn(workspace, scripture, steering.map(pathOf));
  return steering.map((part) => ({ ...part, ...trust(pathOf(part)) }));
}
