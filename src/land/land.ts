// Takes a branch's work to the main branch, one agent at a time, and only if every proof still holds on the result.
import type { WaitOptions } from "../crew/leases/queue.ts";
import { withLease } from "../crew/leases/run.ts";
import { post } from "../crew/mail/mail.ts";
import { isSame, membersOf } from "../crew/members.ts";
import { type Crew, joinCrew } from "../crew/state.ts";
import { filesTouchedBy } from "../crew/touching.ts";
import { Failure, Refusal } from "../errors.ts";
import { judgeSince } from "../gate/gate.ts";
import { fields, git, PATHS_ONLY, requireCommit } from "../git/git.ts";
import { currentBranch } from "../git/history.ts";
import { unfinishedIn } from "../git/unfinished.ts";
import { type CriterionResult, verify, type VerifyOptions } from "../proofs/verify.ts";
import { becomes, earlier } from "../rules/judging/identity.ts";
import { type Change, isError, type Problem } from "../rules/rule.ts";
import { ledgersOwning } from "../scripture/ledgers.ts";
import { shellWord, some } from "../scripture/phrases.ts";
import { checksHash, codeHash, isCoveredBy } from "../scripture/proof.ts";
import { names, statusOf, valueOf, withStatus } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { stateOf } from "../scripture/criteria.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { hasRemote } from "../workspace/crew-place.ts";
import { findMainBranch, type MainBranch } from "../workspace/lines/main-branch.ts";
import { openTreeReader } from "../workspace/tree-reader.ts";
import { advanceMain } from "./advance.ts";
import { bringIn, carryOn, commitProofs, commitRecords, requireCommitted } from "./bring-in.ts";
import { type GitStep, gitSteps } from "./git-step.ts";
import { type Diversion, pushMain, remoteMain } from "./push.ts";

export type LandOptions = WaitOptions & Pick<VerifyOptions, "onStart">;

export interface Landing {
  /** False if the problems or the results kept the work from the main branch. */
  readonly landed: boolean;
  readonly branch: string;
  readonly commit: string;
  /** How many the main branch gains. */
  readonly commits: number;
  readonly problems: readonly Problem[];
  readonly results: readonly CriterionResult[];
  /** The agents whose work it touches. */
  readonly told: readonly string[];
  /** The remote whose main branch is meant. */
  readonly remote?: string;
  /** Set if that branch is protected. */
  readonly diverted?: Diversion;
}

/** Someone who commits to the main branch by hand takes no lease. */
const MOST_TRIES = 5;

/**
 * The criteria that are met on either side of a change, and whose code, command or proof it changes. `paths` are the
 * files that git says differ, since no hash sees a script that has only ceased to be executable.
 */
function criteriaAtStake(change: Change, paths: readonly string[]): TypedNote[] {
  const { before, after, touched } = change;
  const modes = paths.filter((path) => !touched.has(path));
  return after.ofType("criterion").filter((criterion) => {
    const run = valueOf(criterion, "run");
    const arcs = related(after, criterion, "arc");
    const isGivenUp = stateOf(after, criterion) === "waived" || arcs.some(withStatus("dropped"));
    if (!run || isGivenUp) return false;
    const old = earlier(change, criterion);
    const isMet = ["met", "stale"].includes(stateOf(after, criterion));
    if (!before || !old || statusOf(old) !== "met") return isMet;
    // An arc that is under way may have a criterion reworded and open, but a closed one may not.
    if (valueOf(old, "run") !== run) return isMet || arcs.some(withStatus("done"));
    if (modes.length > 0 && modes.some(isCoveredBy(after, criterion))) return true;
    const closes = arcs.some((arc) => statusOf(arc) !== statusOf(earlier(change, arc) ?? arc));
    const isChanged = [codeHash, checksHash].some((hash) => hash(before, old) !== hash(after, criterion));
    return closes || isChanged || valueOf(old, "proof") !== valueOf(criterion, "proof");
  });
}

/** Whether the change rests on a proof that bringing in the main branch has made stale. */
const isNewlyStale = (change: Change, criterion: TypedNote): boolean =>
  stateOf(change.after, criterion, true) === "stale" &&
  (becomes(change, criterion, "met") ||
    related(change.after, criterion, "arc").some((arc) => becomes(change, arc, "done")));

/** Tells each agent that has changed one of the landed files too, or owns its ledger. */
async function tellPeers(crew: Crew, { after, touched }: Change, main: MainBranch): Promise<string[]> {
  const peers = membersOf(crew).filter(
    ({ name, vault }) => !isSame(name, crew.agent) && vault !== crew.vault,
  );
  const told = await Promise.all(
    peers.map(async (peer) => {
      const own = new Set(await filesTouchedBy(crew, after.config, peer, main));
      const isOwner = (path: string): boolean =>
        ledgersOwning(after, path).some((ledger) => names(ledger, "owner", peer.name));
      const files = [...touched].filter((path) => own.has(path) || isOwner(path));
      if (files.length === 0) return [];
      const text = `${crew.agent} landed on ${main.name}, and changed files that you have changed too or own. \`nw-kb land\` brings that in.\n${some(files, 12)}`;
      post(crew, { kind: "notice", sender: crew.agent, recipient: peer.name, text });
      return peer.name;
    }),
  );
  return told.flat();
}

/** The landing of HEAD on `from`, as far as the gate decides it. */
async function judgeBranch(
  workspace: IndexedWorkspace,
  crew: Crew,
  branch: string,
  from: string,
): Promise<{ landing: Landing; change?: Change }> {
  const commit = await requireCommit(crew.repo.root, "HEAD");
  const commits = Number(await git(crew.repo.root, ["rev-list", "--count", `${from}..${commit}`]));
  const facts = { branch, commit, commits, results: [], told: [], remote: crew.remote };
  if (commits === 0) return { landing: { ...facts, landed: true, problems: [] } };
  await requireCommitted(workspace);
  const { change, problems } = await judgeSince(openTreeReader(crew, await workspace.index()), from);
  return { landing: { ...facts, landed: !!change && !problems.some(isError), problems }, change };
}

/** Undefined if the main branch moved meanwhile. */
async function attempt(
  workspace: IndexedWorkspace,
  crew: Crew,
  step: GitStep,
  main: MainBranch,
  options: LandOptions,
): Promise<Landing | undefined> {
  const [{ repo }, branch] = [crew, main.name];
  await commitRecords(workspace, step);
  const from =
    (hasRemote(crew) ? await remoteMain(crew, branch) : undefined) ??
    (await requireCommit(repo.root, `refs/heads/${branch}`));
  await bringIn(workspace, step, branch, from);
  const { landing: first, change } = await judgeBranch(workspace, crew, branch, from);
  if (!change || !first.landed) return first;

  const paths = fields(await git(repo.root, ["diff", ...PATHS_ONLY, from, first.commit]));
  const criteria = criteriaAtStake(change, paths);
  const renewOnly = criteria.filter((criterion) => isNewlyStale(change, criterion));
  const results =
    criteria.length > 0 ? await verify(workspace, criteria, { ...options, renewOnly, depth: "once" }) : [];
  if (results.some(({ result }) => result !== "met")) return { ...first, landed: false, results };
  const outdated = criteria.filter(withStatus("failed")).map(({ id }) => id);
  if (outdated.length > 0) {
    throw new Refusal(
      `${some(outdated)} passes again, but its note still says failed. Run \`nw-kb verify ${outdated.map(shellWord).join(" ")}\`, then: nw-kb land`,
    );
  }
  if ((await requireCommit(repo.root, "HEAD")) !== first.commit) return undefined;
  const isRenewed = await commitProofs(workspace, step, criteria);
  const landing = {
    ...(isRenewed ? (await judgeBranch(workspace, crew, branch, from)).landing : first),
    results,
  };
  if (!landing.landed) return landing;
  const advance = { branch, from, to: landing.commit };
  const moved = await (hasRemote(crew) ? pushMain(crew, step, advance) : advanceMain(repo, step, advance));
  if (!moved) return undefined;
  if (moved !== true) return { ...landing, landed: false, diverted: moved };
  return { ...landing, told: await tellPeers(crew, change, main) };
}

export async function land(workspace: IndexedWorkspace, options: LandOptions): Promise<Landing> {
  const crew = await joinCrew(workspace.place);
  const { repo } = crew;
  const [main, own, stopped] = await Promise.all([
    findMainBranch(crew, workspace.config),
    currentBranch(repo.root),
    unfinishedIn(repo),
  ]);
  if (!main) {
    const wanted = workspace.config.land.branch ?? "main";
    throw new Failure(
      `There is no branch ${wanted} to land on. Name the main branch in nw-kb.yaml, as \`land: {branch: NAME}\`.`,
    );
  }
  const branch = main.name;
  if (own === branch && !hasRemote(crew))
    throw new Refusal(
      `This worktree is on ${branch}, so its commits are there already. To find regressions: nw-kb verify --all`,
    );
  if (!stopped) await requireCommitted(workspace);

  return withLease(crew, { name: "merge", reason: `landing on ${branch}` }, options, async (presence) => {
    const step = gitSteps(presence);
    // A clone of another branch knows the main one only as origin's.
    if (!hasRemote(crew) && main.ref !== `refs/heads/${branch}`)
      await step(repo.root, "branch", branch, main.ref);
    await carryOn(workspace, step);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const landing = await attempt(workspace, crew, step, main, options);
      if (landing) return landing;
    }
    throw new Refusal(
      `${branch} moved ${MOST_TRIES} times while this was being proven. Try again: nw-kb land`,
    );
  });
}
