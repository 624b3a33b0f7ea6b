// From sources and choices to drafts. It reads no file, and writes none.
import { originOf, sourceOf } from "../notes/note.ts";
import { count } from "../scripture/phrases.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { withChoices, withClosedArcs, without } from "./apply-choices.ts";
import { choiceFinder, type ChoiceOf, type Choices } from "./choices.ts";
import { isWhole, type NoteDraft, withRemarks } from "./draft.ts";
import type { Skipped } from "./files.ts";
import { folderLedgers, withChartersAndLedgers } from "./charters-and-ledgers.ts";
import { mergesAmong, withMerges } from "./merges.ts";
import { draftsOfDocuments } from "./shapes/all.ts";
import {
  compareHandoffs,
  currentHandoff,
  isOutdated,
  isPastHandoff,
  type SourceAge,
} from "./shapes/handoff.ts";
import { withSupersession } from "./shapes/supersession.ts";
import { backlog } from "./tools/backlog.ts";
import { beads } from "./tools/beads.ts";
import { openSpec } from "./tools/openspec.ts";
import { specKit } from "./tools/spec-kit.ts";
import { taskmaster } from "./tools/taskmaster.ts";
import type { ToolInput } from "./tools/tasks.ts";

const TOOLS = [backlog, specKit, openSpec, beads, taskmaster];

export interface ImportInput extends Omit<ToolInput, "wasImported" | "paths"> {
  /** The vault, without the notes that this import may still take back. */
  readonly scripture: Scripture;
  readonly agent: string;
  readonly ageOf: (source: string) => Promise<SourceAge | undefined>;
  /** The origins whose notes someone has deleted. */
  readonly deleted: ReadonlySet<string>;
}

export interface Proposal {
  readonly drafts: readonly NoteDraft[];
  /** What becomes no note of its own, each with the plan's words for that: `skip`, or `merge ORIGIN`. */
  readonly others: readonly { readonly draft: NoteDraft; readonly choice: string }[];
  readonly skipped: readonly Skipped[];
}

/** The newest handoff is also the agent's own, unless the repository has moved on since. */
async function withHandoff(
  drafts: readonly NoteDraft[],
  choiceOf: ChoiceOf,
  input: ImportInput,
): Promise<NoteDraft[]> {
  const past = drafts.filter(isPastHandoff).sort((a, b) => compareHandoffs(a.origin, b.origin));
  const chosen = past.findLast(({ origin }) => choiceOf(origin)?.word === "handoff");
  const newest = chosen ?? past.at(-1);
  if (!newest || (!chosen && choiceOf(newest.origin))) return [...drafts];
  const age = await input.ageOf(newest.origin);
  const isCurrent = chosen !== undefined || !isOutdated(age);
  const behind = `${count(age?.commitsSince ?? 0, "commit")} and ${count(age?.daysSince ?? 0, "day")} old`;
  const told = isCurrent
    ? { ...newest, shape: "handoff", why: "it is the newest handoff" }
    : withRemarks(newest, `is the newest handoff, but ${behind}: history`);
  return [
    ...drafts.map((draft) => (draft === newest ? told : draft)),
    ...(isCurrent ? currentHandoff(newest, input.agent, age) : []),
  ];
}

export async function propose(input: ImportInput, choices: Choices): Promise<Proposal> {
  const { scripture, documents, deleted } = input;
  const choiceOf = choiceFinder(choices);
  const origins = new Set(scripture.notes.flatMap((note) => originOf(note) ?? []));
  const split = new Set([...origins].filter((origin) => origin !== sourceOf(origin)).map(sourceOf));

  const paths = scripture.tree?.paths() ?? [];
  const outputs = TOOLS.map((tool) =>
    tool({ ...input, paths, wasImported: (origin) => origins.has(origin) }),
  );
  const skipped = outputs.flatMap((output) => output.skipped ?? []);
  const fromTools = outputs.flatMap((output) => output.drafts);
  const used = new Set([...fromTools.map(({ origin }) => origin), ...skipped.map(({ source }) => source)]);
  const found = draftsOfDocuments(
    documents.filter(({ source }) => !used.has(source)),
    { scripture, choiceOf, wasSplit: (source) => split.has(source) },
  );
  const decisions = scripture.ofType("decision").flatMap(({ note }) => originOf(note) ?? []);
  const all = withChoices(
    [...withSupersession(await withHandoff(found, choiceOf, input), decisions), ...fromTools],
    choiceOf,
  );

  const isSkipped = (origin: string): boolean =>
    [origin, sourceOf(origin)].some((one) => choiceOf(one)?.word === "skip");
  const isLeftOut = (origin: string): boolean =>
    isSkipped(origin) ||
    deleted.has(origin) ||
    (choiceOf(origin)?.word === "merge" && deleted.has(choiceOf(origin)?.rest ?? ""));
  const described = withChartersAndLedgers(without(all, isLeftOut), choices, input);
  const folders = folderLedgers(described, choices, input);
  const madeFolders = folders.flatMap(({ draft, isMade }) => (isMade ? draft : []));
  const kept = [...described, ...without(madeFolders, isLeftOut)];

  const phases = new Set(
    found.filter((draft) => draft.type === "arc" && !isWhole(draft)).map(({ origin }) => origin),
  );
  const arcs = kept.filter(({ origin, type }) => type === "arc" && phases.has(origin));
  const merges = mergesAmong(kept, arcs, choiceOf, (origin) => origins.has(origin));
  const left = [
    ...all.filter(({ origin }) => isLeftOut(origin)),
    ...folders.flatMap(({ draft }) => (kept.includes(draft) ? [] : draft)),
  ];
  return {
    drafts: without(withClosedArcs(withMerges(kept, merges, choiceOf), choiceOf), isLeftOut),
    others: [
      ...merges.map(({ draft, into }) => ({ draft, choice: `merge ${into}` })),
      ...left
        .filter(({ origin }) => origin === sourceOf(origin) || choiceOf(sourceOf(origin))?.word !== "skip")
        .map((draft) => ({
          draft: deleted.has(draft.origin)
            ? { ...draft, why: "its note was deleted", isGuess: false, remarks: [] }
            : draft,
          choice: "skip",
        })),
    ],
    skipped,
  };
}
