import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Note } from "../notes/note.ts";
import { once, remembered } from "../notes/remember.ts";
import type { LoadOptions, Workspace } from "../operations/workspace.ts";
import type { Change } from "../rules/rule.ts";
import type { Config } from "../scripture/config/config.ts";
import type { Drifts } from "../scripture/ledgers.ts";
import { buildScripture, type Scripture } from "../scripture/scripture.ts";
import { existsIn, withAbsentNotes } from "./absent-files.ts";
import { largeFileCache } from "./cache.ts";
import type { WorkingCode } from "./code.ts";
import type { NoteCache } from "./note-cache.ts";
import { inGit, type Place } from "./place.ts";
import { now } from "../system/processes.ts";
import { changedSinceProof, failuresIn } from "./run-records.ts";
import { commitOf } from "../git/git.ts";
import { gitStatus, type GitStatus, hash, type TreeDiff, workingDiff } from "../git/tree.ts";
import { existsOnDisk, readNote, vaultFiles } from "./vault-files.ts";
import { worktreesOf } from "./worktrees.ts";

/** The working tree's notes: from the index in the CLI, from Obsidian's cache in the plugin. */
export interface WorkingNotes extends NoteCache {
  refresh(): Promise<unknown>;
  files(): readonly string[];
  notes(): Note[];
  typedNotes(): readonly Note[];
  /** The text that a note was read from, where that is at hand. */
  text?(path: string): string | undefined;
}

/** A workspace on disk, with what git knows of it. All that it reads is remembered until `forget` or a write. */
export interface DiskWorkspace extends Workspace {
  readonly place: Place;
  readonly config: Config;
  /** Undefined outside git. */
  readonly status: () => Promise<GitStatus | undefined>;
  /** From HEAD to the working tree. Undefined outside git. */
  readonly diff: () => Promise<TreeDiff | undefined>;
  /** The stale ledgers, as of HEAD. */
  readonly drifts: () => Promise<Drifts>;
  /** What the code says of the working tree, also for a plain folder. Undefined outside git. */
  readonly code: () => Promise<WorkingCode | undefined>;
  /** Call it when others may have changed files. */
  readonly forget: () => void;
}

/** The vault as these notes show it, without the code. With `typedOnly`, the notes that have no `type` are left out. */
export function workingScripture(
  place: Place,
  config: Config,
  notes: WorkingNotes,
  typedOnly: boolean,
): Scripture {
  return buildScripture({
    config,
    prefix: place.prefix,
    files: notes.files(),
    notes: typedOnly ? notes.typedNotes() : notes.notes(),
    text: (path) => notes.text?.(path) ?? readNote(place, path),
    exists: (path) => existsOnDisk(place, path),
    ...(place.configured && place.repo && { hash, failureOf: failuresIn(place) }),
  });
}

/** One look at the working tree. Git is set going before the notes are read, so that the two work side by side. */
function look(place: Place, config: Config, workingNotes: () => Promise<WorkingNotes>) {
  // A plain folder's notes need no code, and its repository may be anyone's.
  const repo = place.configured ? place.repo : undefined;
  let asked: Promise<GitStatus> | undefined;
  const status = async () => repo && (asked ??= gitStatus(repo));
  const diff = once(
    async () => repo && workingDiff(repo, (asked ??= gitStatus(repo)), largeFileCache(place)),
  );
  // The status tells this too, but takes a look at every file.
  const head = once(async () => repo && (asked ? (await asked).head : commitOf(repo.root, "HEAD")));

  /** The scriptures with and without the code share all that is derived from their notes. */
  const ofNotes = remembered((which) =>
    workingNotes().then((notes) => workingScripture(place, config, notes, which === "typed")),
  );
  const withCode = remembered(async (which): Promise<Scripture> => {
    const [code, bare] = await Promise.all([diff(), ofNotes(which)]);
    if (!code || !inGit(place)) return bare;
    // A sparse checkout, or a submodule that was not fetched, lacks files that the repository has.
    const exists = (path: string) => {
      const onDisk = bare.exists(path);
      return onDisk === false ? existsIn(code.to, place.prefix, path) : onDisk;
    };
    return withAbsentNotes(place, await workingNotes(), { ...bare, tree: code.to, exists }, code.to);
  });
  let first: Promise<Scripture> | undefined;

  function scripture({ typedOnly, noCode }: LoadOptions = {}): Promise<Scripture> {
    const made = (noCode ? ofNotes : withCode)(typedOnly ? "typed" : "all");
    first ??= made;
    return made;
  }

  const drifts = once(async (): Promise<Drifts> => {
    if (!repo || !inGit(place)) return {};
    const any = await (first ?? scripture({ typedOnly: true, noCode: true }));
    return (await import("./drift.ts")).ledgerDrifts(place, any);
  });

  const workingCode = once(async () => {
    if (!inGit(place)) return undefined;
    const { openWorkingCode } = await import("./code.ts");
    const [own, known] = await Promise.all([diff(), status()]);
    return openWorkingCode(place, own && { diff: own, head: known?.head });
  });

  const pending = once(async (): Promise<Change> => {
    const [after, code] = await Promise.all([scripture(), diff()]);
    // A plain folder's repository is looked at only if its notes cite code.
    const facts = code || after.notes.some(({ citations }) => citations) ? await workingCode() : undefined;
    if (!code || !inGit(place)) return { after, mode: "whole", touched: new Set(), code: facts };
    const { committedScripture, openTreeReader } = await import("./tree-reader.ts");
    const { openHistory } = await import("./history.ts");
    const treeReader = openTreeReader(place, await workingNotes());
    const before = await committedScripture(treeReader, code, after);
    return {
      before,
      after,
      mode: "whole",
      touched: code.touched,
      code: facts,
      parser: treeReader.noteCache.parser,
      history: openHistory(treeReader, "HEAD"),
      changedSinceProof: changedSinceProof(place),
    };
  });

  return { status, head, diff, scripture, drifts, code: workingCode, pending };
}

export function openDiskWorkspace(
  place: Place,
  config: Config,
  openWorkingNotes: () => Promise<WorkingNotes>,
  parser: Workspace["parser"],
): DiskWorkspace {
  let opened: Promise<WorkingNotes> | undefined;
  const refreshed = async (workingNotes: WorkingNotes): Promise<WorkingNotes> =>
    workingNotes.refresh().then(() => workingNotes);
  const fresh = () =>
    look(
      place,
      config,
      once(() => (opened = opened ? opened.then(refreshed) : openWorkingNotes())),
    );
  let seen = fresh();
  const forget = (): void => void (seen = fresh());
  const files = vaultFiles(place);
  const { repo } = place;
  return {
    place,
    config,
    agent: place.agent,
    now,
    parser,
    forget,
    scripture: (needs?: LoadOptions) => seen.scripture(needs),
    pending: () => seen.pending(),
    status: () => seen.status(),
    diff: () => seen.diff(),
    drifts: () => seen.drifts(),
    code: () => seen.code(),
    update: (path, edit) => files.update(path, edit).finally(forget),
    move: (from, to) => files.move(from, to).finally(forget),
    head: () => seen.head(),
    async changedSince(time, journal = "") {
      const status = await seen.status();
      return repo && status
        ? (await import("../git/history.ts")).changedSince(repo, status, time, place.prefix + journal)
        : [];
    },
    existsElsewhere: (path) =>
      (repo ? worktreesOf(repo) : []).some(
        ({ root }) => root !== repo?.root && existsSync(join(root, place.prefix, path)),
      ),
  };
}
