import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Facts, type Note } from "../../notes/note.ts";
import { readFacts } from "../../notes/read.ts";
import { remarkParser } from "../../notes/remark.ts";
import { folderOf } from "../../notes/resolve.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { git, ignoredByGit } from "../../git/git.ts";
import { factsKey, type NoteCache } from "../../workspace/note-cache.ts";
import { type GitPlace, inGit, placeOf } from "../../workspace/place.ts";
import { readAllWork } from "../../review/all-work.ts";
import { workspaceHolding } from "../../review/holding.ts";
import { checkDiffer } from "../../review/check-diffs.ts";
import { gatherReview } from "../../review/gather.ts";
import { markRead } from "../../review/mark.ts";
import { recordingWrites, withVaultLock } from "../../workspace/vault-files.ts";
import { type DiskWorkspace, openDiskWorkspace, type WorkingNotes } from "../../workspace/workspace.ts";
import { mainRootOf, worktreesOf } from "../../workspace/worktrees.ts";
import type { Config } from "../../scripture/config/config.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import type { VaultNotes } from "./notes.ts";
import type { Pace } from "./pace.ts";
import type { Reviews } from "./reviews.ts";
import { notesUnder } from "./workspace.ts";
import { workspaceDigest, digestSearches } from "../../workspace/digest.ts";
import { noteRow } from "../../reports/note-context.ts";
import type { NoteRef } from "../../reports/review/model.ts";
import type { Plan } from "../../scripture/query/states.ts";
import { planAcrossLines } from "../../workspace/lines/plan.ts";
import { readyChunks, repairs } from "../../scripture/roadmap.ts";
import { some } from "../../scripture/phrases.ts";
import { whoHeard } from "../../workspace/crew-log.ts";
import { deliveryOf } from "../../workspace/remote/delivery.ts";
import { matching, queryIn } from "./matching.ts";

/** The vault in its repository, at one moment. */
export interface VaultInGit {
  readonly workspace: DiskWorkspace;
  readonly reviews: Reviews;
  readonly plan: () => Promise<Plan<Scripture>>;
  /** What an agent is told: in the worktree of its name, or else in this one. */
  readonly digest: (agent: string, budget: number) => Promise<string>;
}

export interface Repository {
  readonly name: string;
  /** The names of its worktrees, which are their agents' too. */
  readonly agents: () => string[];
  /** Adds what git knows to a workspace. */
  readonly open: (vault: Workspace, config: Config) => VaultInGit;
  /** Differs after a commit, a checkout or a staging. */
  readonly gitStamp: () => Promise<string>;
}

/** Most notes of a commit are those of the working tree. Only the others are parsed, once. */
function noteCacheOf(working: () => Promise<Scripture>, parsed: Map<string, Facts>, pace: Pace): NoteCache {
  return {
    parser: remarkParser,
    async notesAt(files, fetch) {
      const { tree, prefix, noteAt } = await working();
      await pace();
      const current = ({ path, blob }: (typeof files)[number]): Note | undefined =>
        tree?.blob(prefix + path) === blob ? noteAt(path) : undefined;
      const unseen = files.filter((file) => !current(file) && !parsed.has(factsKey(file)));
      const texts = await fetch(unseen.map(({ blob }) => blob));
      for (const file of unseen) {
        parsed.set(
          factsKey(file),
          readFacts(file.path, texts.get(file.blob)?.toString() ?? "", remarkParser),
        );
        await pace();
      }
      await pace();
      return files.map(
        (file) => current(file) ?? ({ path: file.path, ...parsed.get(factsKey(file)) } as Note),
      );
    },
  };
}

async function gitStampOf({ repo }: GitPlace): Promise<string> {
  // Before the first commit there is no HEAD.
  const head = await git(repo.root, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]).catch(() => "");
  return [head, statSync(join(repo.gitDir, "index"), { throwIfNoEntry: false })?.mtimeMs].join();
}

/** Where the vault is the repository's root, what git ignores is build output, and the command leaves it out too. */
async function ignoredFolders({ vault, prefix }: GitPlace, files: readonly string[]): Promise<Set<string>> {
  return new Set(prefix ? [] : await ignoredByGit(vault, [...new Set(files.map(folderOf))].filter(Boolean)));
}

function whereWritten(place: GitPlace, note: NoteRef, time: number): string {
  const where = `in ${note.path}, in ${note.unmerged ?? "the main worktree"}, without a commit.`;
  if (note.type !== "question" && note.type !== "decision") return where;
  const agents = whoHeard(place, note, time);
  return `${where} ${agents.length > 0 ? `It has reached ${some(agents)}.` : deliveryOf(place, note.path).text}`;
}

/** The repository that holds a vault, if there is one. */
export function findRepository(folder: string, notes: VaultNotes, pace: Pace): Repository | undefined {
  const place = placeOf(folder);
  if (!inGit(place)) return undefined;
  const parsed = new Map<string, Facts>();
  const withCheckDiffs = checkDiffer();
  return {
    name: basename(mainRootOf(place.repo)),
    agents: () => worktreesOf(place.repo).map(({ name }) => name),
    gitStamp: () => gitStampOf(place),
    open(vault, config) {
      const noteCache = noteCacheOf(() => onDisk.scripture(), parsed, pace);
      let ignored = new Set<string>();
      const isKept = (path: string): boolean => ignored.size === 0 || !ignored.has(folderOf(path));
      const workingNotes: WorkingNotes = {
        ...noteCache,
        async refresh() {
          await notes.refresh();
          ignored = await ignoredFolders(place, notes.files);
        },
        files: () => notes.files.filter(isKept),
        notes: () => notesUnder(config, notes).filter(({ path }) => isKept(path)),
        typedNotes: () => workingNotes.notes(),
        text: notes.text,
      };
      const openWorkingNotes = () => workingNotes.refresh().then(() => workingNotes);
      const onDisk = openDiskWorkspace(
        { ...place, agent: vault.agent },
        config,
        openWorkingNotes,
        vault.parser,
      );
      const update = recordingWrites(place, (path, edit) =>
        withVaultLock(place, () => vault.update(path, edit)).finally(onDisk.forget),
      );
      const workspace = { ...onDisk, update, byArchitect: vault.byArchitect };
      const reviews: Reviews = {
        gather: async (period) => withCheckDiffs(workspace, await gatherReview(workspace, noteCache, period)),
        whereWritten: (note, time) => whereWritten(place, note, time),
        markRead: (review) => markRead(place, review),
        holding: ({ id }) => workspaceHolding(workspace, noteCache, id),
        isHere: ({ vault: home, unmerged, path }) =>
          home === place.vault || (!unmerged && notes.text(path) !== undefined),
      };
      return {
        workspace,
        reviews,
        plan: () => planAcrossLines(onDisk, onDisk.scripture()),
        digest: (agent, budget) => digestFor(workspace, noteCache, agent, budget, pace),
      };
    },
  };
}

/** An agent's digest, from its own worktree's notes and history. */
async function digestFor(
  here: DiskWorkspace,
  noteCache: NoteCache,
  agent: string,
  budget: number,
  pace: Pace,
): Promise<string> {
  const { lines } = await readAllWork(here, noteCache);
  const { place, change } = lines.find(({ name }) => name === agent) ?? lines[0];
  const { after } = change;
  const workingNotes: WorkingNotes = {
    ...noteCache,
    refresh: () => Promise.resolve(),
    files: () => [...after.files],
    notes: () => [...after.notes],
    typedNotes: () => workingNotes.notes(),
  };
  const workspace = openDiskWorkspace(
    { ...place, agent },
    after.config,
    () => Promise.resolve(workingNotes),
    here.parser,
  );
  const plan = await planAcrossLines(workspace, workspace.scripture({ typedOnly: true }));
  const { scripture } = plan;
  const ready = [
    ...repairs(scripture),
    ...readyChunks(scripture, agent).filter((chunk) => plan.ready.includes(chunk)),
  ];
  // There is no index here to rank with, so these are matched as a code block's are.
  const searches = digestSearches(after.config, async (query, limit) => {
    const inputs = { scripture: after, plan, drifts: await workspace.drifts(), now: workspace.now() };
    const found = await matching(inputs, queryIn(after, query), pace);
    return { results: found.slice(0, limit).map((note) => noteRow(after, note)) };
  });
  return workspaceDigest(workspace, budget, searches, Promise.resolve({ scripture, ready, lines: [] }));
}
