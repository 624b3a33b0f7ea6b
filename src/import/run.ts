import { Failure, Refusal } from "../errors.ts";
import { groupBy } from "../notes/group.ts";
import { type Note, originOf } from "../notes/note.ts";
import type { Parser } from "../notes/read.ts";
import { maskingNotice, maskSecrets, secretsAdded } from "../notes/secrets.ts";
import { readerOf } from "../operations/trial.ts";
import { requireSettings } from "../workspace/place.ts";
import type { DiskWorkspace } from "../workspace/workspace.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { type Document, readDocument } from "./document.ts";
import { type NoteDraft, wholeOf } from "./draft.ts";
import { addFiles, findSources, isLinkable, isPlainFile, readSource, type Skipped } from "./files.ts";
import { plan } from "./plan.ts";
import { type ImportResult, outcomeOf } from "./report.ts";
import { decision, decisionLog } from "./shapes/decision.ts";
import { currentHandoff, handoff } from "./shapes/handoff.ts";
import { instructions } from "./shapes/instructions.ts";
import { journal } from "./shapes/journal.ts";
import { roadmap } from "./shapes/roadmap.ts";
import { withSupersession } from "./shapes/supersession.ts";

const noteOf = ({ prefix, noteAt }: Scripture, source: string): Note | undefined =>
  source.startsWith(prefix) ? noteAt(source.slice(prefix.length)) : undefined;

function load(
  { place }: DiskWorkspace,
  scripture: Scripture,
  parser: Parser,
  source: string,
): (Document & { readonly masked?: string }) | Skipped {
  const note = noteOf(scripture, source);
  if (note && (scripture.typedAt(note.path) || originOf(note)))
    return { source, reason: "already a note of the vault" };
  const read = readSource(place, source);
  if ("reason" in read) return { source, reason: read.reason, failed: true };
  if (!read.text.trim()) return { source, reason: "empty" };
  const secrets = secretsAdded("", read.text);
  const document = readDocument(source, maskSecrets(read.text, secrets), parser);
  const fault = document.facts.faults.find(({ kind }) => kind !== "frontmatter");
  if (fault) return { source, reason: `line ${fault.line}: ${fault.message}`, failed: true };
  return secrets.length > 0
    ? { ...document, masked: `${maskingNotice(secrets)} ${source} still holds the original.` }
    : document;
}

/** A document that is already in the vault, and would only be copied, is left as it is. */
const isInPlace = (scripture: Scripture, [draft, ...pieces]: readonly NoteDraft[]): boolean =>
  draft !== undefined && !draft.type && pieces.length === 0 && noteOf(scripture, draft.origin) !== undefined;

/** Turns the documents at these paths into notes, and leaves them as they are. */
export async function importDocuments(
  workspace: DiskWorkspace,
  paths: readonly string[],
  dryRun: boolean,
): Promise<ImportResult> {
  const { place } = workspace;
  requireSettings(place);
  const [change, parser, read] = await Promise.all([
    workspace.pending(),
    workspace.parser(),
    readerOf(workspace),
  ]);
  const scripture = change.after;
  const { sources, skipped } = findSources(place, scripture.tree, paths);
  const loaded = sources.map((source) => load(workspace, scripture, parser, source));
  const documents = loaded.filter((one) => "text" in one);
  if (loaded.length + skipped.length === 0) throw new Failure(`${paths.join(", ")} holds no documents.`);

  const decisions = scripture.ofType("decision").flatMap(({ note }) => originOf(note) ?? []);
  const maskedIn = new Map(documents.map(({ source, masked }) => [source, masked]));
  const converted = convert(documents, workspace.agent, decisions).map((draft) => {
    const masked = maskedIn.get(draft.origin);
    return masked ? { ...draft, remarks: [...(draft.remarks ?? []), masked] } : draft;
  });
  const draftsOf = groupBy(converted, ({ document }) => document);
  const inPlace = documents.filter((document) => isInPlace(scripture, draftsOf.get(document) ?? []));
  const { steps, problems } = await plan(
    {
      change,
      read,
      isLinkable: (path) => isLinkable(place, scripture.tree, path),
      isPlainFile: (path) => isPlainFile(place, path),
    },
    converted.filter(({ document }) => !inPlace.includes(document)),
  );
  const outcome = outcomeOf(scripture, steps, problems, [
    ...skipped,
    ...loaded.filter((one) => "reason" in one),
    ...inPlace.map(({ source }) => ({ source, reason: "already a note of the vault" })),
  ]);
  if (dryRun) return outcome;

  const created = steps.flatMap(({ path, text, action }) =>
    action === "created" && text ? { path, text } : [],
  );
  await addFiles(place, [...outcome.attachments, ...created]);
  for (const { path, text, old } of steps) {
    if (text === undefined || old === undefined) continue;
    await workspace.update(path, (present) => {
      if (present === old || present === text) return text;
      throw new Refusal(`${path} changed during the import. Run it again: it carries on where it stopped.`);
    });
  }
  return outcome;
}

/** The first of these that recognises a document converts it. */
const SHAPES = [handoff, decisionLog, decision, instructions, journal, roadmap];

function draftsOf(document: Document): NoteDraft[] {
  for (const shape of SHAPES) {
    const drafts = shape(document);
    if (drafts) return drafts;
  }
  return [wholeOf(document)];
}

/** `decisions` are the origins of those imported before, which a new one may supersede. */
export function convert(
  documents: readonly Document[],
  agent: string,
  decisions: readonly string[],
): NoteDraft[] {
  const drafts = withSupersession(documents.flatMap(draftsOf), decisions);
  return [...drafts, ...currentHandoff(drafts, agent)];
}
