// The steps that take arcs forward, given what other lines of work have done with them.
import { join } from "node:path";
import { git } from "../../git/git.ts";
import { lastSquashed } from "../../git/landed.ts";
import { checkedArcSteps } from "../../operations/arc-steps.ts";
import { type ArcStep, arcSteps } from "../../reports/arc-steps.ts";
import { valueOf, withStatus } from "../../scripture/properties.ts";
import { shellWord } from "../../scripture/phrases.ts";
import { awaitedFromArchitect, questionsBlocking } from "../../scripture/roadmap.ts";
import type { BareScripture, TypedNote, TypedScripture } from "../../scripture/scripture.ts";
import { shellQuote } from "../../system/processes.ts";
import type { CrewPlace } from "../../workspace/crew-place.ts";
import type { BranchLine, LineOfWork } from "../../workspace/lines/lines.ts";
import { takenElsewhere } from "../../workspace/lines/taken.ts";
import {
  acrossLines,
  type Base,
  compareVersions,
  readVersions,
  withVersions,
} from "../../workspace/lines/versions.ts";
import { type Place, rootOf } from "../../workspace/place.ts";
import type { DiskWorkspace } from "../../workspace/workspace.ts";
import { isSame, membersOf } from "../members.ts";
import { claimedChunks, hasClaimed, stepClaim } from "./claims.ts";

/** The types of the notes on which an arc's next step depends. */
const PLAN = ["arc", "chunk", "criterion", "audit", "finding", "decision", "question"];

/** Brings the main branch in as `land` would: no merge is dropped, and no commit meets its own squash. */
export async function catchUpCommand(
  place: Place,
  { config }: BareScripture,
  main: BranchLine,
): Promise<string> {
  const [root, name] = [rootOf(place), shellWord(main.name)];
  const parents = await git(root, ["log", "--format=%p", `${main.tip}..HEAD`, "--"]);
  if (config.land.method === "merge" || parents.includes(" "))
    return `git merge --autostash --no-edit ${name}`;
  const squashed = parents && main.fork && (await lastSquashed(root, main.fork, "HEAD", main.tip));
  return `git rebase --autostash ${squashed ? `--onto ${name} ${squashed.slice(0, 12)}` : name}`;
}

/** The architect acts in one worktree and need not commit, while the gate here reads only this one's notes. */
async function afterArchitect(base: Base, worktrees: readonly LineOfWork[], step: ArcStep): Promise<ArcStep> {
  const arc = step.action === "wait" && base.scripture.withId(step.arc);
  if (!arc) return step;
  const awaitedIn = (scripture: BareScripture): string[] =>
    [...awaitedFromArchitect(scripture, arc), ...questionsBlocking(scripture, arc)].map(({ path }) => path);
  const versions = await readVersions(base, worktrees, awaitedIn(base.scripture));
  const { counting } = await compareVersions(base, versions);
  const left = awaitedIn(withVersions(base.scripture, counting.values()));
  const { line, path, note } = [...counting.values()].find(({ path }) => !left.includes(path)) ?? {};
  if (!line?.place || !path || !note) return step;
  const files = [line.place, base.place].map(({ vault }) => shellQuote(join(vault, path)));
  const text = `The architect has settled ${note.id} in ${line.name}. Take that note in, and commit it: cp ${files.join(" ")}`;
  return { ...step, action: "catch up", text };
}

/**
 * The steps, and the arcs as they were judged. If `main` has taken the plan further than this worktree has it, a step
 * from here could repeat work that has landed, so the one step is to bring that in.
 */
export async function stepsAcrossLines(
  workspace: DiskWorkspace,
  own: TypedScripture,
  worktrees: readonly LineOfWork[],
  main?: BranchLine,
): Promise<{ steps: ArcStep[]; arcs: readonly TypedNote[] }> {
  const { place, agent } = workspace;
  const scripture = main ? await acrossLines({ place, scripture: own }, [main], ...PLAN) : own;
  const isBehind = main && scripture !== own;
  const found = isBehind ? arcSteps(scripture, agent) : await checkedArcSteps(workspace, own);
  const steps = await Promise.all(found.map((step) => afterArchitect({ place, scripture }, worktrees, step)));
  const text =
    isBehind &&
    `${main.name} has work that this worktree lacks. First: ${await catchUpCommand(place, own, main)} && nw-kb next --claim`;
  return {
    steps: steps.map((step) =>
      text && step.action !== "wait" ? { ...step, action: "catch up", text } : step,
    ),
    arcs: scripture.ofType("arc"),
  };
}

/** The steps of an active arc that has no owner are open to every agent, so in a crew one of them must claim each. */
export function shareSteps(
  place: CrewPlace,
  scripture: BareScripture,
  lines: readonly LineOfWork[],
  steps: readonly ArcStep[],
): Promise<ArcStep[]> {
  const hasPeers = (): boolean =>
    membersOf(place).some(({ name, seen, left }) => seen && !left && !isSame(name, place.agent));
  async function shared(step: ArcStep): Promise<ArcStep> {
    const arc = scripture.withId(step.arc);
    if (!arc || !withStatus("active")(arc) || valueOf(arc, "owner")) return step;
    if (step.action === "wait" || step.action === "catch up") return step;
    const id = stepClaim(step);
    const claimed = (await claimedChunks(place, scripture, [{ id, path: arc.path }])).get(arc.path);
    if (hasClaimed(place, id)) return step;
    const [[, closed] = []] = await takenElsewhere({ place, scripture }, lines, [arc]);
    if (closed ?? claimed)
      return {
        ...step,
        action: "wait",
        text: closed ? `${arc.id} is ${closed}.` : `${id} is ${claimed ?? ""}.`,
      };
    const task = step.action === "plan" ? "plan" : "prove and close";
    const text = `${arc.id} needs one agent to ${task} it: nw-kb next --claim ${shellWord(id)}`;
    return place.remote !== undefined || hasPeers() ? { ...step, claim: id, text } : step;
  }
  return Promise.all(steps.map(shared));
}
