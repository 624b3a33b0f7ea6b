// What the criteria of one `verify` share: today's snapshot, the proving copy, and the runs made in it.
import { join } from "node:path";
import { outsideHook } from "../git/git.ts";
import { uncommitted } from "../git/tree.ts";
import { once } from "../notes/remember.ts";
import { readerOf } from "../operations/trial.ts";
import { earlier } from "../rules/judging/identity.ts";
import { statusOf, valueOf } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import type { TypedScripture, TypedNote } from "../scripture/scripture.ts";
import { readIfPresent } from "../system/disk.ts";
import { type GitPlace, requireGit } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { findStart, type Start } from "./arc-history.ts";
import { openCopy, type ProvingCopy } from "./copy.ts";
import { openProvingFolder } from "./folder.ts";
import { type Checks, findChecks } from "./check-changes.ts";
import { type Command, commandOf, hasPassed, type Run, runCommand } from "./run.ts";
import { openSnapshots, type Snapshots } from "./snapshots.ts";
import { checkGlobs } from "../scripture/checks.ts";

export interface Progress {
  readonly onOutput?: (text: string) => void;
  /** A run beyond the first is about to start, for this reason. */
  readonly onExtraRun?: (criterion: TypedNote, why: string) => void;
}

export interface VerifySession {
  readonly place: GitPlace;
  /** The notes and the code as they were before the first run. */
  readonly scripture: TypedScripture;
  readonly head?: string;
  readonly snapshots: () => Snapshots;
  /** The tree that `git add -A` and a commit would make. */
  readonly today: () => Promise<string>;
  readonly copy: () => Promise<ProvingCopy>;
  /** Its command, as it is run. */
  readonly commandOf: (criterion: TypedNote) => Command;
  readonly checksOf: (criterion: TypedNote) => Checks;
  readonly startOf: (criterion: TypedNote) => Promise<Start>;
  /** Whether HEAD holds its arc as done. */
  readonly isClosed: (criterion: TypedNote) => Promise<boolean>;
  readonly runHere: (command: Command) => Promise<Run>;
  /** Runs on a tree in the proving copy. `announce` is called unless that run has been made already. */
  readonly runOn: (tree: string, command: Command, announce: () => void, again?: boolean) => Promise<Run>;
  readonly close: () => Promise<void>;
}

/** Without it, go names no test that passes or is skipped. Its other commands ignore the flag. */
const VERBOSE_GO = 'export GOFLAGS="$(go env GOFLAGS) -test.v"\n';

function rememberedBy<Key, Value>(
  keyOf: (key: Key) => unknown,
  make: (key: Key) => Value,
): (key: Key) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const text = JSON.stringify([keyOf(key)]);
    if (!known.has(text)) known.set(text, make(key));
    return known.get(text) as Value;
  };
}

export async function openSession(workspace: DiskWorkspace, { onOutput }: Progress): Promise<VerifySession> {
  const place = requireGit(workspace.place);
  const { repo, prefix } = place;
  const [scripture, status, step] = await Promise.all([
    workspace.scripture({ typedOnly: true }),
    workspace.status(),
    workspace.diff(),
  ]);
  const { head } = status ?? {};
  const { carry, setup } = scripture.config.proofs;
  const env = { ...outsideHook(), NW_KB_VERIFYING: place.vault };
  const folder = once(() => openProvingFolder(repo));
  const snapshots = once(() => openSnapshots(repo, folder()));
  let opened: Promise<ProvingCopy> | undefined;
  const copy = (): Promise<ProvingCopy> =>
    (opened ??= openCopy(repo, folder(), snapshots(), { head, carry }));
  const arcOf = (criterion: TypedNote): TypedNote | undefined => related(scripture, criterion, "arc")[0];

  const today = once(async () => {
    const loose = status ? uncommitted(status) : [];
    // A file that may not be read has an id of its own, which no commit holds.
    const isThere = (path: string): boolean => !/^f*$/.test(scripture.tree?.blob(path) ?? "");
    const gone = new Map(loose.filter((path) => !isThere(path)).map((path) => [path, undefined]));
    return snapshots().edit(head ?? (await snapshots().empty()), gone, loose.filter(isThere));
  });

  const startOf = rememberedBy(
    (criterion: TypedNote) => arcOf(criterion)?.path,
    async (criterion): Promise<Start> => {
      const arc = arcOf(criterion);
      if (!arc) return { commit: head };
      const committed = step?.from.blob(prefix + arc.path) ? arc : await renamedFrom(workspace, arc);
      return findStart(repo, head, prefix + (committed ?? arc).path, scripture, readerOf(workspace));
    },
  );

  const checksOf = rememberedBy(
    (criterion: TypedNote) => [valueOf(criterion, "run"), checkGlobs(scripture, criterion)],
    (criterion) => findChecks(scripture, criterion, (path) => readIfPresent(join(repo.root, path)) ?? ""),
  );

  async function runInCopy(tree: string, command: Command): Promise<Run> {
    const { root, checkOut, environment } = await copy();
    await checkOut(tree);
    const options = { cwd: root, env: environment(env), onOutput };
    const prepared = setup && (await runCommand({ run: setup, timeout: command.timeout }, options));
    if (prepared && !hasPassed(prepared))
      return { ...prepared, failure: `\`setup\` failed. ${prepared.failure ?? ""}` };
    const realRoot = new RegExp(`${repo.root.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g");
    return runCommand({ ...command, run: command.run.replace(realRoot, () => root) }, options);
  }
  const runs = new Map<string, Run>();

  return {
    place,
    scripture,
    head,
    snapshots,
    today,
    copy,
    startOf,
    checksOf,
    commandOf(criterion) {
      const command = commandOf(criterion);
      const isGo = checksOf(criterion).runners.includes("go test");
      return isGo ? { ...command, run: VERBOSE_GO + command.run } : command;
    },
    async isClosed(criterion) {
      const arc = arcOf(criterion);
      if (!arc || statusOf(arc) !== "done") return false;
      return !step?.touched.has(prefix + arc.path) || ((await startOf(criterion)).isClosed ?? false);
    },
    runHere: (command) => runCommand(command, { cwd: repo.root, env, onOutput }),
    async runOn(tree, command, announce, again) {
      const key = JSON.stringify([tree, command]);
      let run = again ? undefined : runs.get(key);
      if (!run) {
        announce();
        runs.set(key, (run = await runInCopy(tree, command)));
      }
      return run;
    },
    close: async () => (await opened?.catch(() => undefined))?.release(),
  };
}

/** An arc as HEAD holds it, where it has been renamed since. */
async function renamedFrom(workspace: DiskWorkspace, { path }: TypedNote): Promise<TypedNote | undefined> {
  const change = await workspace.pending();
  const arc = change.after.typedAt(path);
  return arc && earlier(change, arc);
}

/** One criterion whose first run has passed, while the other questions are asked of it. */
export interface CriterionContext {
  readonly session: VerifySession;
  readonly criterion: TypedNote;
  readonly checks: Checks;
  readonly command: Command;
  /** Runs its command on a tree in the proving copy, and tells the user why. */
  readonly runOn: (tree: string, why: string, again?: boolean) => Promise<Run>;
}
