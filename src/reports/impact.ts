import { type CriterionState, stateOf } from "../scripture/criteria.ts";
import { isAuditDue, ledgersTouched } from "../scripture/ledgers.ts";
import { count, shellWord, some } from "../scripture/phrases.ts";
import { hasCurrentProof, isCode, isCoveredBy } from "../scripture/proof.ts";
import { referrers } from "../scripture/relations.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { fitSections } from "./budget.ts";
import { bullet, type Row, rowOf } from "./rows.ts";
import { briefSections, ledgerBrief, type LedgerBrief } from "./why.ts";
import { type CitingNote, citingText } from "./citing-notes.ts";
import type { TrustIn } from "./trust.ts";

export interface Impact {
  /** The code that changed, from the repository's root. */
  readonly files: readonly string[];
  readonly ledgers: readonly LedgerBrief[];
  /** The notes of the present that cite a changed file or symbol, best first. */
  readonly citing: readonly CitingNote[];
  /** The ledgers that depend on those, however indirectly. */
  readonly dependants: readonly (Row & { readonly on: string })[];
  /** Those whose proof is of earlier code that the diff touches. In a done arc they are still met. */
  readonly criteria: readonly (Row & { readonly state: CriterionState })[];
  readonly auditsDue: readonly Row[];
  readonly unowned: readonly string[];
}

function dependantsOf(scripture: TypedScripture, ledgers: readonly TypedNote[]): Impact["dependants"] {
  const reached = new Map<TypedNote, string>(ledgers.map((ledger) => [ledger, ""]));
  for (const [ledger] of reached) {
    for (const dependant of referrers(scripture, ledger, "ledger", "depends-on"))
      if (!reached.has(dependant)) reached.set(dependant, ledger.id);
  }
  return [...reached].slice(ledgers.length).map(([ledger, on]) => ({ ...rowOf(ledger), on }));
}

/** What a change to these paths touches. */
export function impactReport(
  scripture: TypedScripture,
  paths: readonly string[],
  trust: TrustIn,
  citing: Impact["citing"],
): Impact {
  const touched = ledgersTouched(scripture, paths);
  const owned = new Set([...touched.values()].flat());
  const inOwnFolder = (path: string): boolean => scripture.prefix !== "" && path.startsWith(scripture.prefix);
  const files = paths.filter((path) => owned.has(path) || (isCode(scripture, path) && !inOwnFolder(path)));
  const ledgers = [...touched.keys()];
  return {
    files,
    ledgers: [...touched].map(([ledger, own]) => ledgerBrief(scripture, ledger, own, trust(ledger.path))),
    citing,
    dependants: dependantsOf(scripture, ledgers),
    criteria: scripture.ofType("criterion").flatMap((criterion) => {
      if (!paths.some(isCoveredBy(scripture, criterion))) return [];
      const state = stateOf(scripture, criterion);
      const isBehind = state === "stale" || (state === "met" && !hasCurrentProof(scripture, criterion));
      return isBehind ? { ...rowOf(criterion), state } : [];
    }),
    auditsDue: ledgers.filter((ledger) => isAuditDue(scripture, ledger)).map(rowOf),
    unowned: files.filter((path) => !owned.has(path)),
  };
}

/** `show` turns a path from the repository's root into the one to print. */
export function impactText(
  impact: Impact,
  budget: number | undefined,
  show: (path: string) => string,
): string {
  const { files, ledgers, citing, dependants, criteria, auditsDue, unowned } = impact;
  const more = "nw-kb impact --json";
  const inState = (wanted: CriterionState): string[] =>
    criteria.filter(({ state }) => state === wanted).map(bullet);
  const summary = [
    `${count(files.length, "file")} of code changed, in ${count(ledgers.length, "ledger")}.`,
    ...(unowned.length > 0 ? [`No ledger owns ${some(unowned.map(show), 8)}.`] : []),
  ];
  return fitSections(
    [
      { items: summary, more },
      { heading: "## Criteria gone stale (nw-kb verify)", items: inState("stale"), more },
      {
        heading: "## Criteria of finished arcs that it may break (nw-kb verify --all)",
        items: inState("met"),
        more,
      },
      {
        heading: "## Audits due",
        items: auditsDue.map((row) => `${bullet(row)}: nw-kb digest --audit ${shellWord(row.id)}`),
        more,
      },
      { heading: "## Notes that cite what changed", items: citing.map(citingText), more, weight: 2 },
      { heading: "## Dependants", items: dependants.map((row) => `${bullet(row)}, on ${row.on}`), more },
      ...ledgers.flatMap((ledger) => briefSections(ledger, show)),
    ],
    budget,
  );
}
