// Settles what an import will make, from its sources, the vault's memory and the plan. It writes nothing.
import { Failure } from "../errors.ts";
import { reachable } from "../notes/group.ts";
import { originOf, sourceOf } from "../notes/note.ts";
import { readerOf } from "../operations/trial.ts";
import { globMatcher } from "../scripture/globs.ts";
import { readNote } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type Choices, parseChoice } from "./choices.ts";
import { findSources, sourcePath, isPlainFile, readSource } from "./files.ts";
import { editsIn, MEMORY_FILE, type Plan, readPlan } from "./plan.ts";
import { type ImportInput, propose } from "./propose.ts";
import { provisionalNotes, withoutNotes } from "./provisional.ts";
import { ageOf, loadSources } from "./sources.ts";

export interface ImportOptions {
  readonly dryRun?: boolean;
  /** With paths and `dryRun`, the file to write a plan to. Without paths, the plan to carry out. */
  readonly plan?: string;
  readonly exclude?: readonly string[];
}

/** Merged notes are made from several sources, so importing one of those reads the others too. */
function withPartners(
  sources: readonly string[],
  { sources: chosen }: Choices,
  exists: (path: string) => boolean,
): string[] {
  const pairs = Object.entries(chosen).flatMap(([key, text]) => {
    const { word, rest } = parseChoice(text);
    return word === "merge" ? [[sourceOf(key), sourceOf(rest)]] : [];
  });
  return [
    ...reachable(sources, (source) =>
      pairs
        .filter((pair) => pair.includes(source))
        .flat()
        .filter(exists),
    ),
  ];
}

const withoutKeys = (record: Readonly<Record<string, string>>, others: object = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !Object.hasOwn(others, key)));

/** Reads the sources, and settles what becomes of each: as proposed, as remembered, or as the plan says. */
export async function prepareImport(
  workspace: DiskWorkspace,
  paths: readonly string[],
  plan: Plan | undefined,
  options: ImportOptions,
) {
  const { place, parser } = workspace;
  const [change, read] = [await workspace.pending(), readerOf(workspace)];
  const memory = readPlan(readNote(place, MEMORY_FILE), place.prefix + MEMORY_FILE);
  const typed = (options.exclude ?? []).map((glob) =>
    glob.includes("/") || !glob.includes("*") ? sourcePath(place, glob) : `**/${glob}`,
  );
  // A line of the plan takes the place of what is remembered, so the same plan always gives the same result.
  const remembered: Choices = {
    exclude: [...new Set([...(plan?.exclude ?? memory.exclude), ...typed])],
    charters: withoutKeys(memory.charters, plan?.charters),
    sources: withoutKeys(memory.sources, plan?.sources),
  };
  const isExcluded = globMatcher(remembered.exclude);

  const found = findSources(place, change.after.tree, paths);
  if (found.sources.length + found.skipped.length === 0)
    throw new Failure(`${paths.join(", ")} holds no documents.`);
  const sources = withPartners(found.sources, remembered, (path) => isPlainFile(place, path));
  const loaded = loadSources(
    place,
    change.after,
    parser,
    sources.filter((source) => !isExcluded(source)),
  );
  const isCorrection = options.plan !== undefined || typed.length > 0;
  const provisional = isCorrection
    ? provisionalNotes(change, sources, Object.keys({ ...plan?.sources }))
    : [];
  const present = new Set(change.after.notes.map(originOf));
  const input: ImportInput = {
    ...loaded,
    scripture: withoutNotes(change.after, provisional, read),
    agent: workspace.agent,
    now: workspace.now(),
    ageOf: (source) => ageOf(place, source),
    read: (path) => {
      const file = readSource(place, path);
      return "text" in file ? file.text : undefined;
    },
    deleted: new Set(memory.imported.filter((origin) => !present.has(origin))),
  };

  let choices = remembered;
  let proposal = await propose(input, choices);
  let deleted = [...input.deleted];
  if (plan) {
    const edits = editsIn(
      { ...plan, exclude: [...choices.exclude] },
      options.plan ?? "",
      proposal,
      input.scripture,
    );
    choices = {
      ...choices,
      sources: { ...choices.sources, ...edits.sources },
      charters: { ...choices.charters, ...edits.charters },
    };
    deleted = deleted.filter((origin) => !Object.hasOwn(edits.sources, origin));
    proposal = await propose({ ...input, deleted: new Set(deleted) }, choices);
  }
  const excluded = sources.filter(isExcluded).map((source) => ({ source, reason: "excluded" }));
  const skipped = [
    ...found.skipped.filter(({ source }) => !isExcluded(source)),
    ...excluded,
    ...loaded.skipped,
    ...proposal.skipped,
  ];
  return { change, read, choices, proposal, provisional, deleted, skipped, masked: loaded.masked };
}
