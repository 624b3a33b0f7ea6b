import { addTo, groupBy, reachable, sortBy } from "../notes/group.ts";
import { derived, once } from "../notes/remember.ts";
import { composed, globBase, globMatcher, isExclusion, wordsOfGlob, wordsOfPath } from "./globs.ts";
import { coveredFiles, coveredBy, hasCurrentProof, isCode } from "./proof.ts";
import { statusOf, valueOf, valuesOf } from "./properties.ts";
import { referrers, related } from "./relations.ts";
import { fold } from "./schema.ts";
import { type BareScripture, compare, type TypedNote, type TypedScripture } from "./scripture.ts";
import { standingOf } from "./standing.ts";

/** Code that changed in commits which no edit of its ledger has seen. */
export interface Drift {
  readonly commits: number;
  /** The id of the newest. */
  readonly latest: string;
  /** The newest few. */
  readonly files: readonly string[];
  /** The same files, each with the symbols that changed in it: `src/oven.c (heat_up)`. */
  readonly changes: readonly string[];
}

/** By the ledger's path. */
export type Drifts = Readonly<Record<string, Drift>>;

export const basesOf = (ledger: TypedNote): string[] =>
  valuesOf(ledger, "code")
    .filter((glob) => !isExclusion(glob))
    .map(globBase);

const withoutSlash = (path: string): string => path.replace(/\/$/, "");

/**
 * Each glob of a ledger, under what all of its matches have, so that a path is tried against few of them. That is the
 * folder or file that it starts from, or where several globs share that, the rarest of its words.
 */
const globIndex = derived((scripture: TypedScripture) => {
  const globs = scripture.ofType("ledger").flatMap((ledger, order) => {
    const all = valuesOf(ledger, "code");
    const matcher = once(() => globMatcher(all));
    return all
      .filter((glob) => !isExclusion(glob))
      .map((glob) => {
        const base = withoutSlash(globBase(glob));
        return { ledger, order, matcher, base, keys: [`/${base}`, ...wordsOfGlob(glob)] };
      });
  });
  const uses = groupBy(
    globs.flatMap(({ keys }) => keys),
    (key) => key,
  );
  const usesOf = (key: string): number => uses.get(key)?.length ?? 0;
  return groupBy(globs, ({ keys }) =>
    keys.reduce((rarest, key) => (usesOf(key) < usesOf(rarest) ? key : rarest)),
  );
});

/** A path, then each folder above it, down to "". */
const lineage = (path: string): string[] => {
  const parts = composed(path).split("/");
  return [...parts.map((_, at) => parts.slice(0, parts.length - at).join("/")), ""];
};

/** The ledgers whose `code` matches a path from the repository's root, the most specific first. */
export function ledgersOwning(scripture: TypedScripture, path: string): TypedNote[] {
  if (!isCode(scripture, path)) return [];
  const bases = lineage(path);
  const owning = [...bases.map((base) => `/${base}`), ...wordsOfPath(composed(path))]
    .flatMap((key) => globIndex(scripture).get(key) ?? [])
    .filter(({ base, matcher }) => bases.includes(base) && matcher()(path))
    .sort((a, b) => b.base.length - a.base.length || a.order - b.order);
  return [...new Set(owning.map(({ ledger }) => ledger))];
}

/** The ledgers whose code lies in the deepest folder at or above a path that has any. */
export function ledgersNear(scripture: TypedScripture, path: string): TypedNote[] {
  const within = (folder: string): TypedNote[] =>
    scripture
      .ofType("ledger")
      .filter((ledger) => basesOf(ledger).some((base) => !folder || base.startsWith(`${folder}/`)));
  return (
    lineage(path)
      .map(within)
      .find((found) => found.length > 0) ?? []
  );
}

/** Each ledger that owns some of these paths, with those paths. */
export function ledgersTouched(scripture: TypedScripture, paths: Iterable<string>): Map<TypedNote, string[]> {
  const touched = new Map<TypedNote, string[]>();
  for (const path of paths) for (const ledger of ledgersOwning(scripture, path)) addTo(touched, ledger, path);
  return touched;
}

const AGENT_FILES =
  /^(\.(claude|codex|gemini|opencode|agents|github\/hooks)\/|(\.mcp\.json|\.prettierignore|(AGENTS|CLAUDE|GEMINI)\.md)$)/;
const VAULT_FILES = /^(nw-kb\.(yaml|confirmed|schema\.json)$|(bases|templates|\.obsidian)\/)/;

/** Whether a file sets up the agents or the vault, as those of `init` do. It is not counted as the project's own. */
export const isSetUp = (path: string, prefix: string): boolean =>
  AGENT_FILES.test(path) || (path.startsWith(prefix) && VAULT_FILES.test(path.slice(prefix.length)));

/** How many of the repository's files there are, and how many have a ledger. */
export const ledgerShare = derived((scripture: TypedScripture): { files: number; owned: number } => {
  const owned = new Set(scripture.ofType("ledger").flatMap((ledger) => coveredFiles(scripture, ledger)));
  const all = coveredBy(scripture, []).filter((path) => !isSetUp(path, scripture.prefix));
  return { files: all.length, owned: all.filter((path) => owned.has(path)).length };
});

export const isSerious = (finding: TypedNote): boolean => /^P[01]$/.test(valueOf(finding, "severity") ?? "");

/** A P0 or P1 finding that is open, or open again. */
export const isBlocking = (scripture: BareScripture, finding: TypedNote): boolean =>
  isSerious(finding) && standingOf(scripture, finding) === "open";

export const bySeverity = (a: TypedNote, b: TypedNote): number =>
  compare(valueOf(a, "severity") ?? "~", valueOf(b, "severity") ?? "~");

export const newestFirst = (notes: readonly TypedNote[], key = "date"): TypedNote[] =>
  notes
    .map((note) => ({ note, date: valueOf(note, key) ?? "" }))
    .sort((a, b) => compare(b.date, a.date))
    .map(({ note }) => note);

export const findingsOn = (scripture: TypedScripture, ledger: TypedNote): TypedNote[] =>
  referrers(scripture, ledger, "finding", "ledger").sort(bySeverity);

/** A ledger's audits, the newest first. Within a day, `previous` tells the order. */
export function auditsOf(scripture: TypedScripture, ledger: TypedNote): TypedNote[] {
  const round = (audit: TypedNote): number =>
    reachable([audit], (one) => related(scripture, one, "previous")).size;
  return newestFirst(sortBy(referrers(scripture, ledger, "audit", "scope"), (audit) => -round(audit)));
}

export const cleanAudits = (scripture: TypedScripture, ledger: TypedNote): TypedNote[] =>
  referrers(scripture, ledger, "audit", "scope").filter((audit) => valueOf(audit, "verdict") === "clean");

export const requiresAudit = (ledger: TypedNote): boolean => valueOf(ledger, "audit") === "required";

/** The ledger requires an audit, and has no clean one of today's code. */
export const isAuditDue = (scripture: TypedScripture, ledger: TypedNote): boolean =>
  requiresAudit(ledger) && !cleanAudits(scripture, ledger).some((audit) => hasCurrentProof(scripture, audit));

/** The reviewer ended as another model than it began, so part of the round may be weaker than it seems. */
export function changedModel(audit: TypedNote): boolean {
  const [start, end] = [valueOf(audit, "model-start"), valueOf(audit, "model-end")];
  return start !== undefined && end !== undefined && fold(start) !== fold(end);
}

/** Why a finding is settled: its reason, the chunk that it was deferred to, or its regression test. */
export function settledBy(scripture: TypedScripture, finding: TypedNote): string | undefined {
  if (statusOf(finding) === "withdrawn") return valueOf(finding, "reason");
  if (statusOf(finding) === "deferred") return related(scripture, finding, "deferred-to")[0]?.id;
  return valueOf(finding, "regression");
}

/** The ids that the words of a `Ledger-checked` trailer name. An id may hold spaces, so the longest known one is taken. */
export function checkedIds(words: readonly string[], isKnown: (id: string) => unknown): string[] {
  const ids: string[] = [];
  for (let at = 0, end; at < words.length; at = end) {
    for (end = words.length; end > at + 1 && !isKnown(words.slice(at, end).join(" "));) end--;
    ids.push(words.slice(at, end).join(" "));
  }
  return ids;
}
