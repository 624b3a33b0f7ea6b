import { addTo } from "../notes/group.ts";
import { sectionText } from "../notes/sections.ts";
import { findingsOn, ledgersNear, ledgersOwning, newestFirst } from "../scripture/ledgers.ts";
import { brief, some } from "../scripture/phrases.ts";
import { coveredBy } from "../scripture/proof.ts";
import { valueOf } from "../scripture/properties.ts";
import { referrers } from "../scripture/relations.ts";
import { standingOf, withStanding } from "../scripture/standing.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { fitSections, type Section } from "./budget.ts";
import { bullet, findingLine, findingRow, type FindingRow, named, type Row, rowOf } from "./rows.ts";

/** What governs one ledger's code. */
export interface LedgerBrief extends Row {
  /** The paths asked about that it owns. */
  readonly files: readonly string[];
  readonly owner?: string;
  readonly purpose: string;
  readonly invariants: string;
  /** Accepted and not superseded, the newest first. */
  readonly decisions: readonly Row[];
  readonly lessons: readonly Row[];
  /** The open ones, the worst first. */
  readonly findings: readonly FindingRow[];
}

export interface Why {
  /** The most specific first. */
  readonly ledgers: readonly LedgerBrief[];
  readonly unowned: readonly { readonly path: string; readonly nearest: readonly Row[] }[];
}

const MOST_NEAR = 5;

export function ledgerBrief(
  scripture: TypedScripture,
  ledger: TypedNote,
  files: readonly string[],
): LedgerBrief {
  const text = scripture.text(ledger.path);
  const affecting = (type: string, standing: string): Row[] =>
    newestFirst(referrers(scripture, ledger, type, "affects"))
      .filter((note) => standingOf(scripture, note) === standing)
      .map(rowOf);
  return {
    ...rowOf(ledger),
    files,
    owner: valueOf(ledger, "owner"),
    purpose: sectionText(ledger.note, text, "Purpose") ?? "",
    invariants: sectionText(ledger.note, text, "Invariants") ?? "",
    decisions: affecting("decision", "accepted"),
    lessons: affecting("lesson", "active"),
    findings: findingsOn(scripture, ledger).filter(withStanding(scripture, "open")).map(findingRow),
  };
}

/** A folder that no ledger owns whole is governed by the ledgers of what it holds, if the tree was read. */
function ownersOf(scripture: TypedScripture, path: string): TypedNote[] {
  const own = ledgersOwning(scripture, path);
  if (own.length > 0) return own;
  return [...new Set(coveredBy(scripture, [path || "**"]).flatMap((file) => ledgersOwning(scripture, file)))];
}

/** What governs these files or folders, given from the repository's root. They need not exist yet. */
export function whyReport(scripture: TypedScripture, paths: readonly string[]): Why {
  const asked = [...new Set(paths)].map((path) => ({ path, owners: ownersOf(scripture, path) }));
  const owned = new Map<TypedNote, string[]>();
  for (const { path, owners } of asked) for (const ledger of owners) addTo(owned, ledger, path);
  return {
    ledgers: [...owned].map(([ledger, files]) => ledgerBrief(scripture, ledger, files)),
    unowned: asked
      .filter(({ owners }) => owners.length === 0)
      .map(({ path }) => ({ path, nearest: ledgersNear(scripture, path).slice(0, MOST_NEAR).map(rowOf) })),
  };
}

export const linesOf = (text: string): string[] => text.split("\n").filter((line) => line.trim());

export function briefSections(ledger: LedgerBrief, show = (path: string) => path): Section[] {
  const more = `nw-kb show ${ledger.id}`;
  const owns = ledger.files.length > 0 ? ` owns ${some(ledger.files.map(show))}` : "";

  return [
    {
      items: [
        `## ${named(ledger)}${owns}`,
        brief(ledger.purpose, 400),
        ledger.owner ? `Its owner is ${ledger.owner}.` : "",
      ].filter(Boolean),
      more,
      weight: 4,
    },
    { heading: "Invariants:", items: linesOf(ledger.invariants), more, weight: 4 },
    { heading: "Open findings:", items: ledger.findings.map(findingLine), more },
    { heading: "Standing decisions:", items: ledger.decisions.map(bullet), more },
    { heading: "Lessons:", items: ledger.lessons.map(bullet), more },
  ];
}

/** `show` turns a path from the repository's root into the one to print. */
export function whyText({ ledgers, unowned }: Why, budget?: number, show = (path: string) => path): string {
  const advice = ({ path, nearest }: Why["unowned"][number]): string =>
    `No ledger owns ${show(path)}. ${
      nearest.length > 0
        ? `The nearest: ${nearest.map(named).join(", ")}.`
        : 'Start one: nw-kb new ledger "TITLE" code=GLOB'
    }`;
  const more = "nw-kb why PATH";
  return fitSections(
    [...ledgers.flatMap((ledger) => briefSections(ledger, show)), { items: unowned.map(advice), more }],
    budget,
  );
}
