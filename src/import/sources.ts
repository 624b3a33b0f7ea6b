// Reads the sources of an import, and asks git how old they are.
import { gitValue } from "../git/git.ts";
import { isDocument, type Note, originOf } from "../notes/note.ts";
import type { Parser } from "../notes/read.ts";
import { maskingNotice, maskSecrets, secretsAdded } from "../notes/secrets.ts";
import { CONTRACT_BLOCK } from "../notes/sections.ts";
import { DAY } from "../scripture/dates.ts";
import type { Scripture } from "../scripture/scripture.ts";
import type { Place } from "../workspace/place.ts";
import { type Document, readDocument } from "./document.ts";
import { readSource, type Skipped } from "./files.ts";
import type { SourceAge } from "./shapes/handoff.ts";

export const noteOf = ({ prefix, noteAt }: Scripture, source: string): Note | undefined =>
  source.startsWith(prefix) ? noteAt(source.slice(prefix.length)) : undefined;

export interface LoadedSources {
  readonly documents: readonly Document[];
  /** The text of each of another tool's JSON files. */
  readonly data: ReadonlyMap<string, string>;
  readonly skipped: readonly Skipped[];
  /** Reads Markdown with its secrets masked. */
  readonly documentOf: (source: string, markdown: string) => Document;
  /** For each source that held a secret, the notice that says so. */
  readonly masked: ReadonlyMap<string, string>;
}

export function loadSources(
  place: Place,
  scripture: Scripture,
  parser: Parser,
  sources: readonly string[],
): LoadedSources {
  const [documents, skipped] = [[] as Document[], [] as Skipped[]];
  const [data, masked] = [new Map<string, string>(), new Map<string, string>()];
  function documentOf(source: string, markdown: string): Document {
    const secrets = secretsAdded("", markdown);
    if (secrets.length > 0)
      masked.set(source, `${maskingNotice(secrets)} ${source} still holds the original.`);
    return readDocument(source, maskSecrets(markdown, secrets), parser);
  }
  function load(source: string): Omit<Skipped, "source"> | undefined {
    const note = noteOf(scripture, source);
    if (note && (scripture.typedAt(note.path) || originOf(note)))
      return { reason: "already a note of the vault" };
    const read = readSource(place, source);
    if ("reason" in read) return { reason: read.reason, failed: true };
    if (!read.text.replace(CONTRACT_BLOCK, "").trim()) return { reason: "empty" };
    if (!isDocument(source)) return void data.set(source, read.text);
    const document = documentOf(source, read.text);
    const fault = document.facts.faults.find(({ kind }) => kind !== "frontmatter");
    if (fault) return { reason: `line ${fault.line}: ${fault.message}`, failed: true };
    return void documents.push(document);
  }
  for (const source of sources) {
    const refusal = load(source);
    if (refusal) skipped.push({ source, ...refusal });
  }
  return { documents, data, skipped, documentOf, masked };
}

/** There is none for a source that has changed since its last commit, or has had none. A rename does not count. */
export async function ageOf({ repo }: Place, source: string): Promise<SourceAge | undefined> {
  if (!repo) return undefined;
  const ask = (...args: string[]) =>
    gitValue(repo.root, ["--literal-pathspecs", ...args]).catch(() => undefined);
  const [last = "", loose, newest] = await Promise.all([
    ask("log", "-1", "--follow", "-M100%", "--diff-filter=AM", "--format=%H %at", "--", source),
    ask("status", "--porcelain", "--", source),
    ask("log", "-1", "--format=%at"),
  ]);
  const [commit, time] = last.split(" ");
  if (!commit || loose) return undefined;
  return {
    commit,
    time: Number(time) * 1000,
    commitsSince: Number(await ask("rev-list", "--count", `${commit}..HEAD`)),
    daysSince: Math.max(0, Math.floor(((Number(newest) - Number(time)) * 1000) / DAY)),
  };
}
