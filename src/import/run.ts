import { Failure, Refusal } from "../errors.ts";
import { groupBy } from "../notes/group.ts";
import { originOf } from "../notes/note.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { requireSettings } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { actionsFor, type ImportAction } from "./actions.ts";
import type { Choices } from "./choices.ts";
import { decide, type ImportOptions } from "./decide.ts";
import { type NoteDraft, withRemarks } from "./draft.ts";
import {
  addFiles,
  fromRoot,
  isLinkable,
  isPlainFile,
  readPlanFile,
  removeNotes,
  writePlanFile,
} from "./files.ts";
import { MEMORY_FILE, memoryText } from "./plan.ts";
import { planText } from "./plan-text.ts";
import type { Proposal } from "./propose.ts";
import { type Provisional, withoutNotes } from "./provisional.ts";
import { type ImportResult, outcomeOf } from "./report.ts";
import { noteOf } from "./sources.ts";

/** A document that is already in the vault, and would only be copied, is left as it is. */
function inPlace(scripture: Scripture, drafts: readonly NoteDraft[]): NoteDraft[] {
  return [...groupBy(drafts, ({ document }) => document).values()].flatMap(([draft, ...pieces]) =>
    draft && !draft.type && pieces.length === 0 && noteOf(scripture, draft.origin) ? draft : [],
  );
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
  steps: readonly ImportAction[],
  outcome: ImportResult,
): Promise<void> {
  const created = steps.flatMap(({ path, text, action }) =>
    action === "created" && text ? { path, text } : [],
  );
  await addFiles(workspace.place, [...outcome.attachments, ...created]);
  for (const { path, text, old } of steps) {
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
  const { change, read, choices, proposal, provisional, deleted, skipped, masked } = await decide(
    workspace,
    plan?.paths ?? typed,
    plan,
    options,
  );

  const staying = inPlace(change.after, proposal.drafts);
  const firsts = new Set(
    [...groupBy(proposal.drafts, ({ document }) => document.source).values()].map(([first]) => first),
  );
  const drafts = proposal.drafts
    .filter((draft) => !staying.includes(draft))
    .map((draft) =>
      firsts.has(draft) && masked.has(draft.document.source)
        ? withRemarks(draft, masked.get(draft.document.source) ?? "")
        : draft,
    );
  const byOrigin = new Map(drafts.map((draft) => [draft.origin, draft]));
  const isOutdated = ({ origin, type, path, blank }: Provisional): boolean =>
    !byOrigin.has(origin) ||
    byOrigin.get(origin)?.type !== type ||
    (blank !== undefined && byOrigin.get(origin)?.outline !== path);
  const removed = provisional.filter(isOutdated);
  const after = withoutNotes(change.after, removed, read);
  const { steps, problems } = await actionsFor(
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
  const outcome = outcomeOf(after, {
    steps,
    problems,
    removed,
    others: proposal.others,
    skipped: [...skipped, ...alreadyNotes],
  });
  if (file && !plan)
    writePlanFile(
      file,
      planText(
        proposal,
        typed.map((path) => fromRoot(place, path)),
        choices,
      ),
    );
  if (options.dryRun) return outcome;

  // The memory names only notes that exist at every moment, so a run that is killed leaves none counted as deleted.
  const remember = (origins: readonly string[]) =>
    workspace.update(MEMORY_FILE, () =>
      memoryText(withMergesOf(choices, proposal), [...deleted, ...origins]),
    );
  const earlier = after.notes.flatMap((note) => originOf(note) ?? []);
  const made = steps
    .filter(({ action }) => action === "created" || action === "updated")
    .map(({ draft }) => draft.origin);
  if (made.length + removed.length === 0 && !file && !options.exclude?.length && !after.exists(MEMORY_FILE))
    return outcome;
  await remember(earlier);
  await removeNotes(place, removed);
  await write(workspace, steps, outcome);
  const homes = new Set(steps.map(({ path }) => path));
  const elsewhere = after.notes.flatMap((note) => (homes.has(note.path) ? [] : (originOf(note) ?? [])));
  const noted = steps.filter(
    ({ path, text, draft }) => draft.type !== "handoff" && (text !== undefined || after.noteAt(path)),
  );
  await remember([...elsewhere, ...noted.map(({ draft }) => draft.origin)]);
  return outcome;
}
