import { groupBy, keyBy } from "../notes/group.ts";
import { sectionRange, sectionText } from "../notes/sections.ts";
import { findingsOn, ledgersNear, ledgersOwning, newestFirst } from "../scripture/ledgers.ts";
import { brief, linesOf, shellWord, some } from "../scripture/phrases.ts";
import { coveredBy } from "../scripture/proof.ts";
import { valueOf } from "../scripture/properties.ts";
import { referrers } from "../scripture/relations.ts";
import { standingOf, withStanding } from "../scripture/standing.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { fitSections, type Section } from "./budget.ts";
import { bullet, findingLine, findingRow, type FindingRow, named, type Row, rowOf } from "./rows.ts";
import { ownsSymbol } from "../scripture/staleness.ts";
import { type CitingNote, citingText } from "./citing-notes.ts";
import { marked, type Trust, type TrustIn, warnings } from "./trust.ts";

/** What governs one ledger's code. */
export interface LedgerBrief extends Row, Trust {
  /** The paths asked about that it owns. */
  readonly files: readonly string[];
  readonly owner?: string;
  readonly purpose: string;
  readonly invariants: string;
  /** Its caveats, pitfalls and the like. */
  readonly sections: readonly { readonly heading: string; readonly text: string }[];
  /** Accepted and not superseded, the newest first. */
  readonly decisions: readonly Row[];
  readonly lessons: readonly Row[];
  /** The open ones, the worst first. */
  readonly findings: readonly FindingRow[];
}

/** A file, a folder, or a symbol in a file. */
export interface Asked {
  /** From the repository's root. It need not exist yet. */
  readonly path: string;
  readonly symbol?: string;
}

export interface Why {
  /** The most specific first. */
  readonly ledgers: readonly LedgerBrief[];
  /** For a symbol, and for a path of which no ledger states an invariant: the notes that cite it, best first. */
  readonly citing: readonly (Asked & { readonly notes: readonly CitingNote[] })[];
  readonly unowned: readonly { readonly path: string; readonly nearest: readonly Row[] }[];
}

const MOST_NEAR = 5;

const WARNING_HEADING =
  /\b(?:caveat|pitfall|gotcha|hazard|warning|trap|footgun|limitation|known (?:issue|problem|bug))s?\b/i;

/** The sections that warn, and those that `why.sections` names. One inside another comes with it. */
function furtherSections(
  { config }: TypedScripture,
  { note }: TypedNote,
  text: string,
): LedgerBrief["sections"] {
  const warning = note.headings.filter(({ heading, level }) => level > 1 && WARNING_HEADING.test(heading));
  const taken = ["Purpose", "Invariants"].flatMap((heading) => sectionRange(note, heading) ?? []);
  return [...warning.map(({ heading }) => heading), ...config.why.sections].flatMap((heading) => {
    const range = sectionRange(note, heading);
    if (!range || taken.some(({ first, last }) => range.first >= first && range.first <= last)) return [];
    taken.push(range);
    return { heading, text: sectionText(note, text, heading) ?? "" };
  });
}

export function ledgerBrief(
  scripture: TypedScripture,
  ledger: TypedNote,
  files: readonly string[],
  trust: Trust = {},
): LedgerBrief {
  const text = scripture.text(ledger.path);
  const affecting = (type: string, standing: string): Row[] =>
    newestFirst(referrers(scripture, ledger, type, "affects"))
      .filter((note) => standingOf(scripture, note) === standing)
      .map(rowOf);
  return {
    ...rowOf(ledger),
    ...trust,
    files,
    owner: valueOf(ledger, "owner"),
    purpose: sectionText(ledger.note, text, "Purpose") ?? "",
    invariants: sectionText(ledger.note, text, "Invariants") ?? "",
    sections: furtherSections(scripture, ledger, text),
    decisions: affecting("decision", "accepted"),
    lessons: affecting("lesson", "active"),
    findings: findingsOn(scripture, ledger).filter(withStanding(scripture, "open")).map(findingRow),
  };
}

/** A folder that no ledger owns whole is governed by the ledgers of what it holds, if the tree was read. */
export function governing(scripture: TypedScripture, { path, symbol }: Asked): TypedNote[] {
  const own = ledgersOwning(scripture, path);
  if (symbol) return own.filter((ledger) => ownsSymbol(ledger, path, symbol));
  if (own.length > 0) return own;
  return [...new Set(coveredBy(scripture, [path || "**"]).flatMap((file) => ledgersOwning(scripture, file)))];
}

const nameOfAsked = ({ path, symbol }: Asked): string => (symbol ? `${path}#${symbol}` : path);

export function whyReport(
  scripture: TypedScripture,
  given: readonly Asked[],
  trust: TrustIn,
  citing: Why["citing"],
): Why {
  const asked = [...keyBy(given, nameOfAsked)].map(([path, one]) => ({
    path,
    owners: governing(scripture, one),
  }));
  const pairs = asked.flatMap(({ path, owners }) => owners.map((ledger) => ({ ledger, path })));
  return {
    ledgers: [...groupBy(pairs, ({ ledger }) => ledger)].map(([ledger, own]) =>
      ledgerBrief(
        scripture,
        ledger,
        own.map(({ path }) => path),
        trust(ledger.path),
      ),
    ),
    citing,
    unowned: asked
      .filter(({ owners }) => owners.length === 0)
      .map(({ path }) => ({ path, nearest: ledgersNear(scripture, path).slice(0, MOST_NEAR).map(rowOf) })),
  };
}

export function briefSections(ledger: LedgerBrief, show = (path: string) => path): Section[] {
  const more = `nw-kb show ${shellWord(ledger.id)}`;
  const owns = ledger.files.length > 0 ? ` owns ${some(ledger.files.map(show))}` : "";
  const purpose = brief(ledger.purpose, 400);
  const shown = [purpose, ledger.invariants, ...ledger.sections.map(({ text }) => text)].join("\n");
  const lines = (text: string): string[] => linesOf(marked(text, ledger));
  return [
    {
      items: [
        // The lag is one item with the title, so that no budget shows the ledger without it.
        [`## ${named(ledger)}${owns}`, ...warnings({ stale: ledger.stale })].join("\n"),
        marked(purpose, ledger),
        ...warnings({ falseCitations: ledger.falseCitations }, shown),
        ledger.owner ? `Its owner is ${ledger.owner}.` : "",
      ].filter(Boolean),
      more,
      weight: 4,
    },
    { heading: "Invariants:", items: lines(ledger.invariants), more, weight: 4 },
    ...ledger.sections.map(({ heading, text }) => ({
      heading: `${heading}:`,
      items: lines(text),
      more,
      weight: 2,
    })),
    { heading: "Open findings:", items: ledger.findings.map(findingLine), more },
    { heading: "Standing decisions:", items: ledger.decisions.map(bullet), more },
    { heading: "Lessons:", items: ledger.lessons.map(bullet), more },
  ];
}

/** `show` turns a path from the repository's root into the one to print. */
export function whyText(
  { ledgers, citing, unowned }: Why,
  budget?: number,
  show = (path: string) => path,
): string {
  const advice = ({ path, nearest }: Why["unowned"][number]): string =>
    `No ledger owns ${show(path)}. ${
      nearest.length > 0
        ? `The nearest: ${nearest.map(named).join(", ")}.`
        : 'Start one: nw-kb new ledger "TITLE" code=GLOB'
    }`;
  const more = "nw-kb why PATH";
  const unknown = unowned.filter(({ path }) => !citing.some((one) => path.replace(/#.*/, "") === one.path));
  return fitSections(
    [
      ...ledgers.flatMap((ledger) => briefSections(ledger, show)),
      ...citing.map((one) => ({
        heading: `## Notes that cite ${nameOfAsked({ ...one, path: show(one.path) })}`,
        items: one.notes.map(citingText),
        more: "nw-kb why PATH --json",
      })),
      { items: unknown.map(advice), more },
    ],
    budget,
  );
}
