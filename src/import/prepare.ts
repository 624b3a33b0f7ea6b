// Settles what an import will make, from its sources, the vault's memory and the plan. It writes nothing.
import { Failure } from "../errors.ts";
import { reachable } from "../notes/group.ts";
import { originOf, sourceOf } from "../notes/note.ts";
import { readerOf } from "../operations/trial.ts";
import { globMatcher } from "../scripture/globs.ts";
import { compare } from "../scripture/scripture.ts";
import { readNote } from "../workspace/vault-files.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import { type Choices, parseChoice } from "./choices.ts";
import { findSources, isPlainFile, readSource, sourcePath } from "./files.ts";
import { editsIn, MEMORY_FILE, type Plan, readPlan } from "./plan.ts";
import { type ImportInput, propose } from "./propose.ts";
import { provisionalNotes, withoutNotes } from "./provisional.ts";
import { ageOf, loadSources } from "./sources.ts";
import { backlogOf } from "./tools/backlog.ts";
import { CHANGE_FOLDER } from "./tools/openspec.ts";
import { FEATURE_FOLDER } from "./tools/spec-kit.ts";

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

const toolFolderOf = (source: string): string | undefined =>
  backlogOf(source) ?? (CHANGE_FOLDER.exec(source) ?? FEATURE_FOLDER.exec(source))?.[0];

/** Another tool's task takes its arc and its dependencies from the files beside it, so those imported before are read too. */
function withNeighbours(
  sources: readonly string[],
  imported: readonly string[],
  exists: (path: string) => boolean,
): string[] {
  const [named, folders] = [new Set(sources), new Set(sources.flatMap((one) => toolFolderOf(one) ?? []))];
  const isNeighbour = (source: string): boolean => {
    const folder = toolFolderOf(source);
    return folder !== undefined && folders.has(folder) && !named.has(source) && exists(source);
  };
  const neighbours = [...new Set(imported)].filter(isNeighbour);
  return neighbours.length > 0 ? [...sources, ...neighbours].sort(compare) : [...sources];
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
  const exists = (path: string): boolean => isPlainFile(place, path);
  const sources = withPartners(
    withNeighbours(found.sources, memory.imported.map(sourceOf), exists),
    remembered,
    exists,
  );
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
