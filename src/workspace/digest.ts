import { fields, git, unlessFetching } from "../git/git.ts";
import { isAnswered } from "../scripture/roadmap.ts";
import { shellQuote } from "../system/processes.ts";
import { commitsMadeIn } from "../git/history.ts";
import { inGit, type Place, projectRoot } from "./place.ts";
import { gitState, guessTestCommand } from "./present.ts";
import { currentSteering } from "./steering.ts";
import { type GitStatus, uncommitted } from "../git/tree.ts";
import { type DigestInputs, digestText, type Search } from "../reports/digest/digest.ts";
import type { SinceHandoff } from "../reports/digest/handoff.ts";
import type { Config } from "../scripture/config/config.ts";
import { handoffOf } from "../scripture/journal.ts";
import { timeIn, valueOf } from "../scripture/properties.ts";
import { type TypedNote, type TypedScripture, vaultPathOf } from "../scripture/scripture.ts";
import type { DiskWorkspace } from "./workspace.ts";
import { gitHooks } from "./gate-hooks.ts";

/** The ways to name the commits after a handoff: by its commit, or, where that was rebased away, by its time. */
function rangesAfter(handoff: TypedNote): string[] {
  const [head = "", time] = [valueOf(handoff, "head"), timeIn(handoff, "updated")];
  return [
    ...(/^[0-9a-f]{7,64}$/i.test(head) ? [`${head.slice(0, 12)}..HEAD`] : []),
    ...(time === undefined ? [] : [`--since=${new Date(time).toISOString()}`]),
  ];
}

async function history(
  { repo, prefix }: Place,
  scripture: TypedScripture,
  handoff: TypedNote | undefined,
  status: GitStatus,
): Promise<{ since: SinceHandoff; changed: string[] }> {
  const loose = uncommitted(status);
  const inVault = (paths: string[]): string[] =>
    paths.map((path) => vaultPathOf(scripture, path)).filter(Boolean);
  const unstamped = scripture
    .ofType("question")
    .filter((ask) => isAnswered(ask) && !valueOf(ask, "answered"));
  const folders = new Set(unstamped.map(({ path }) => prefix + path.replace(/\/[^/]*$/, "")));
  const log = (range: string, ...args: string[]): Promise<string[]> =>
    git(repo?.root ?? "", ["--literal-pathspecs", "log", "-z", range, ...args]).then(fields);

  for (const range of handoff && status.head ? rangesAfter(handoff) : []) {
    const isEmpty = range === `${status.head?.slice(0, 12) ?? ""}..HEAD`;
    const found = await Promise.all([
      isEmpty ? [] : log(range, "--format=%h %s", "--"),
      isEmpty || folders.size === 0 ? [] : log(range, "--format=", "--name-only", "--", ...folders),
      isEmpty ? [] : log(range, "-1", "--format=%h %s", "--", prefix + (handoff?.path ?? "")),
    ]).catch(() => undefined);
    if (!found) continue;
    const [commits, paths, [carrier]]: [string[], string[], string[]] = found;
    const later = commits.slice(0, carrier ? commits.indexOf(carrier) : undefined);
    // What others have landed came in with the main branch, and does not outdate the handoff.
    const own = later.length > 0 ? await commitsMadeIn(repo?.root ?? "") : [];
    const untold = later.filter((line) => own.some((id) => id.startsWith(line.replace(/ .*/s, "")))).length;
    const since = { commits, untold, log: `git log ${range}`, uncommitted: loose };
    return { since, changed: inVault([...loose, ...paths]) };
  }
  return { since: { log: "git log", uncommitted: loose }, changed: inVault(loose) };
}

const MOST_FOUND = 100;

/** Runs the searches that nw-kb.yaml names. */
export async function digestSearches(
  { digest }: Config,
  search: (query: string, limit: number) => Promise<Search["answer"]>,
): Promise<Search[]> {
  const searches: Search[] = [];
  for (const [heading, query] of Object.entries(digest.queries)) {
    const answer = await search(query, MOST_FOUND);
    searches.push({ heading, command: `nw-kb query ${shellQuote(query)} --limit ${MOST_FOUND}`, answer });
  }
  return searches;
}

/** Gathers what git and the last runs know, for the report to tell. */
export async function workspaceDigest(
  workspace: DiskWorkspace,
  budget: number,
  searching?: Promise<DigestInputs["searches"]>,
  briefing?: Promise<DigestInputs["crew"]>,
): Promise<string> {
  const { place, agent } = workspace;
  // Each question goes to git as soon as it can, so that git works while the notes are judged.
  const [notes, gitStatus] = [workspace.scripture({ typedOnly: true }), workspace.status()];
  const [scripture, hooks, crew, git, past, steering, drifts, searches] = await Promise.all([
    notes,
    place.repo && place.configured ? gitHooks(place.repo) : [],
    briefing,
    gitStatus.then((status) =>
      status?.head && inGit(place) ? gitState(place, workspace.config) : undefined,
    ),
    Promise.all([notes, gitStatus]).then(
      ([all, status]) => status && history(place, all, handoffOf(all, agent), status),
    ),
    notes.then((all) => currentSteering(workspace, all)),
    workspace.drifts().catch(unlessFetching),
    searching,
  ]);
  const inputs = {
    agent,
    drifts: drifts ?? {},
    now: workspace.now(),
    since: past?.since,
    changed: new Set(past?.changed),
    gateMissing: hooks.some(({ gated }) => !gated),
    git,
    testCommand: guessTestCommand(projectRoot(place)),
    steering,
    searches,
    crew,
  };
  return digestText(crew?.scripture ?? scripture, inputs, budget);
}
