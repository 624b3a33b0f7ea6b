import { Failure, Refusal } from "../errors.ts";
import { groupBy } from "../notes/group.ts";
import { originOf } from "../notes/note.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { requireSettings } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { actionsFor, type ImportAction, isWritten } from "./actions.ts";
import type { Choices } from "./choices.ts";
import { type ImportOptions, prepareImport } from "./prepare.ts";
import { type NoteDraft, withRemarks } from "./draft.ts";
import {
  addFiles,
  isLinkable,
  isPlainFile,
  readPlanFile,
  removeNotes,
  sourcePath,
  writePlanFile,
} from "./files.ts";
import { MEMORY_FILE, memoryText } from "./plan.ts";
import { planText } from "./plan-text.ts";
import type { Proposal } from "./propose.ts";
import { lapsedQuestions, type Provisional, withoutNotes } from "./provisional.ts";
import { type ImportResult, resultOf } from "./result.ts";
import { noteOf } from "./sources.ts";

/** A document that is already in the vault, and would only be copied, is left as it is. */
function inPlace(scripture: Scripture, drafts: readonly NoteDraft[]): NoteDraft[] {
  return [...groupBy(drafts, ({ document }) => document).values()].flatMap(([draft, ...pieces]) =>
    draft && !draft.type && pieces.length === 0 && noteOf(scripture, draft.origin) ? draft : [],
  );
}

/** The notice that a source held a secret goes to the first of its drafts. */
function withSecretNotices(drafts: readonly NoteDraft[], masked: ReadonlyMap<string, string>): NoteDraft[] {
  const unsaid = new Map(masked);
  return drafts.map((draft) => {
    const notice = unsaid.get(draft.document.source);
    unsaid.delete(draft.document.source);
    return notice ? withRemarks(draft, notice) : draft;
  });
}

/** A merge that was only proposed is remembered too: the next import may be given just one of its sources. */
const withMergesOf = (choices: Choices, { others }: Proposal): Choices => ({
  ...choices,
  sources: {
    ...choices.sources,
    ...Object.fromEntries(
      others.flatMap(({ draft, choice }) => (choice === "skip" ? [] : [[draft.origin, choice]])),
    ),
  },
});

async function write(
  workspace: DiskWorkspace,
  actions: readonly ImportAction[],
  result: ImportResult,
): Promise<void> {
  const created = actions.flatMap(({ path, text, action }) =>
    action === "created" && text ? { path, text } : [],
  );
  await addFiles(workspace.place, [...result.attachments, ...created]);
  for (const { path, text, old } of actions) {
    if (text === undefined || old === undefined) continue;
    await workspace.update(path, (present) => {
      if (present === old || present === text) return text;
      throw new Refusal(`${path} changed during the import. Run it again: it carries on where it stopped.`);
    });
  }
}

/** Turns the documents at these paths, or those of a plan, into notes, and leaves them as they are. */
export async function importDocuments(
  workspace: DiskWorkspace,
  typed: readonly string[],
  options: ImportOptions,
): Promise<ImportResult> {
  const { place } = workspace;
  requireSettings(place);
  const file = options.plan;
  if (typed.length === 0 && !file)
    throw new Failure("Name the files or folders to import, or a plan: --plan FILE");
  if (typed.length > 0 && file && !options.dryRun)
    throw new Failure(
      `To write a plan, add --dry-run. To carry one out, name no paths: nw-kb import --plan ${file}`,
    );
  const plan = file && typed.length === 0 ? readPlanFile(place, file) : undefined;
  const { change, read, choices, proposal, provisional, deleted, skipped, masked } = await prepareImport(
    workspace,
    plan?.paths ?? typed,
    plan,
    options,
  );

  const staying = inPlace(change.after, proposal.drafts);
  const drafts = withSecretNotices(proposal.drafts, masked).filter((draft) => !staying.includes(draft));
  const byOrigin = new Map(drafts.map((draft) => [draft.origin, draft]));
  const isOutdated = ({ origin, type, path, blank }: Provisional): boolean =>
    !byOrigin.has(origin) ||
    byOrigin.get(origin)?.type !== type ||
    (blank !== undefined && byOrigin.get(origin)?.outline !== path);
  const lapsed = lapsedQuestions(change.after, drafts).filter(
    ({ path }) => !provisional.some((one) => one.path === path),
  );
  const removed = [...provisional.filter(isOutdated), ...lapsed];
  const after = withoutNotes(change.after, removed, read);
  const { actions, problems } = await actionsFor(
    {
      change: { ...change, after },
      read,
      isLinkable: (path) => isLinkable(place, after.tree, path),
      isPlainFile: (path) => isPlainFile(place, path),
      provisional: new Set(provisional.map(({ path }) => path)),
    },
    drafts,
  );
  const alreadyNotes = staying.map(({ origin }) => ({
    source: origin,
    reason: "already a note of the vault",
  }));
  const result = resultOf(after, {
    actions,
    problems,
    removed,
    others: proposal.others,
    skipped: [...skipped, ...alreadyNotes],
  });
  const paths = typed.map((path) => sourcePath(place, path));
  if (file && !plan) writePlanFile(file, planText(proposal, paths, choices));
  if (options.dryRun) return result;

  // The memory names only notes that exist at every moment, so a run that is killed leaves none counted as deleted.
  const remember = (origins: readonly string[]) =>
    workspace.update(MEMORY_FILE, () =>
      memoryText(withMergesOf(choices, proposal), [...deleted, ...origins]),
    );
  const earlier = after.notes.flatMap((note) => originOf(note) ?? []);
  const made = actions.filter(isWritten).map(({ draft }) => draft.origin);
  if (made.length + removed.length === 0 && !file && !options.exclude?.length && !after.exists(MEMORY_FILE))
    return result;
  await remember(earlier);
  await removeNotes(place, removed);
  await write(workspace, actions, result);
  const homes = new Set(actions.map(({ path }) => path));
  const elsewhere = after.notes.flatMap((note) => (homes.has(note.path) ? [] : (originOf(note) ?? [])));
  const noted = actions.filter(
    ({ path, text, draft }) => draft.type !== "handoff" && (text !== undefined || after.noteAt(path)),
  );
  await remember([...elsewhere, ...noted.map(({ draft }) => draft.origin)]);
  return result;
}
