import { sectionText } from "../notes/sections.ts";
import { codeBlock } from "../notes/source.ts";
import { auditsOf, changedModel, findingsOn, settledBy } from "../scripture/ledgers.ts";
import { brief, count, linesOf, shellWord, some } from "../scripture/phrases.ts";
import { coveredFiles } from "../scripture/proof.ts";
import { isFinished, statusOf, valueOf, valuesOf } from "../scripture/properties.ts";
import { referrers, related } from "../scripture/relations.ts";
import type { TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { standingOf } from "../scripture/standing.ts";
import { fitSections, type Section } from "./budget.ts";
import { findingLine, findingRow, type FindingRow, named, type Row, rowOf } from "./rows.ts";
import { type Steering, steeringSections } from "./steering.ts";
import { marked, type Trust, warnings } from "./trust.ts";
import { briefSections, ledgerBrief, type LedgerBrief } from "./why.ts";
import { criteriaOf } from "../scripture/criteria.ts";
import { proofLines, type ProofSummary } from "../scripture/verdict.ts";

/** How a ledger's code differs from what its last audit saw. */
export interface ChangesSinceAudit {
  readonly files: readonly string[];
  /** The commit that they are counted from. */
  readonly since?: string;
  /** Git's diff of them, since a reviewer has no shell. */
  readonly diff?: string;
  /** False if history does not hold the very code that was audited, so that more may have changed. */
  readonly exact: boolean;
}

interface LastAuditRound extends Row {
  readonly date?: string;
  readonly verdict?: string;
  readonly modelChanged: boolean;
  readonly sound: string;
}

export interface AuditBrief {
  readonly ledger: LedgerBrief;
  readonly code: readonly string[];
  readonly files: readonly string[];
  readonly dependsOn: readonly Row[];
  readonly steering: readonly Steering[];
  /** The criteria that have passed a run, in the arcs that name this ledger. Those under way come first. */
  readonly proofs: readonly (Row & { readonly run?: string; readonly proof: ProofSummary })[];
  /** The newest first. */
  readonly rounds: readonly LastAuditRound[];
  /** Missing before the first round. */
  readonly changes?: ChangesSinceAudit;
  readonly settled: readonly (FindingRow & { readonly status: string; readonly why?: string })[];
}

/** What a reviewer must know before a round. */
export const auditBrief = (
  scripture: TypedScripture,
  ledger: TypedNote,
  changes: ChangesSinceAudit | undefined,
  steering: readonly Steering[],
  trust: Trust,
): AuditBrief => ({
  ledger: ledgerBrief(scripture, ledger, [], trust),
  steering,
  code: valuesOf(ledger, "code"),
  files: coveredFiles(scripture, ledger),
  dependsOn: related(scripture, ledger, "depends-on").map(rowOf),
  proofs: referrers(scripture, ledger, "arc", "ledgers")
    .toSorted((a, b) => Number(isFinished(a)) - Number(isFinished(b)))
    .flatMap((arc) => criteriaOf(scripture, arc))
    .flatMap(({ note, proof }) =>
      note && proof ? { ...rowOf(note), run: valueOf(note, "run"), proof } : [],
    ),
  rounds: auditsOf(scripture, ledger).map((audit) => ({
    ...rowOf(audit),
    date: valueOf(audit, "date"),
    verdict: valueOf(audit, "verdict"),
    modelChanged: changedModel(audit),
    sound: sectionText(audit.note, scripture.text(audit.path), "Verified sound") ?? "",
  })),
  changes,
  settled: findingsOn(scripture, ledger)
    .filter((finding) => standingOf(scripture, finding) !== "open")
    .map((finding) => ({
      ...findingRow(finding),
      status: statusOf(finding),
      why: settledBy(scripture, finding),
    })),
});

function changeSection({ files, changes, rounds: [last] }: AuditBrief, more: string): Section {
  const bullets = (paths: readonly string[]): string[] => paths.map((path) => `- ${path}`);
  if (!last || !changes)
    return { heading: "## The first round: all of it is new", items: bullets(files), more };
  const round = [last.id, last.date, last.verdict, last.modelChanged && "its model changed on the way"];
  const lead = [
    !changes.exact && "History does not hold the very code that it saw, so more than this may have changed.",
    changes.exact && changes.files.length === 0 && "Nothing.",
  ];
  return {
    heading: `## Changed since the last round (${round.filter(Boolean).join(", ")})`,
    items: [...lead.filter((line) => typeof line === "string"), ...bullets(changes.files)],
    more,
    weight: 3,
  };
}

function proofSection({ proofs }: AuditBrief, more: string): Section {
  const items = proofs.map(({ run = "", proof, ...row }) =>
    [`- ${named(row)}`, `runs: ${brief(run)}`, ...proofLines(proof)].join("\n  "),
  );
  const question =
    "Read these tests and how they changed. Could they pass on wrong code, such as code that special-cases their inputs? No run can tell.";
  return {
    heading: "## Exit criteria, and their tests",
    items: items.length > 0 ? [question, ...items] : [],
    more,
    weight: 3,
  };
}

/** A hunk is kept or left out whole. */
const diffSection = ({ changes }: AuditBrief): Section => ({
  heading: `## How it changed, since ${changes?.since?.slice(0, 12) ?? ""}`,
  items: (changes?.diff ?? "")
    .replace(
      /^(diff --git|index|---|new file mode|deleted file mode) .*\n(?=(index|---|\+\+\+|new|deleted) )/gm,
      "",
    )
    .split(/\n(?=\+\+\+ .*\n@@ )|(?<!^\+\+\+ .*)\n(?=@@ )/m)
    .filter((hunk) => hunk.trim())
    .map((hunk) => codeBlock(hunk.trimEnd())),
  more: "read the files themselves",
  weight: 2,
});

export function auditBriefText(audit: AuditBrief, budget?: number): string {
  const { ledger, code, files, dependsOn, rounds, settled } = audit;
  const more = `nw-kb digest --audit ${shellWord(ledger.id)} --json`;
  const scope = [
    `# Audit brief: round ${rounds.length + 1} of ${named(ledger)}`,
    `Scope: ${code.join(", ")} (${count(files.length, "file")}).`,
    ...warnings({ stale: ledger.stale }),
    marked(brief(ledger.purpose, 400), ledger),
    dependsOn.length > 0 ? `It depends on ${some(dependsOn.map(named), 8)}.` : "",
  ];
  const filing = [
    `nw-kb new audit "TITLE" scope=${shellWord(ledger.id)} verdict=dirty reviewer=NAME model-start=MODEL model-end=MODEL --body "WHAT IS SOUND"`,
    `nw-kb new finding "TITLE" ledger=${shellWord(ledger.id)} severity=P1 audit=AUDIT --body "THE CODE, QUOTED"`,
    "A round is clean when it finds no P0 or P1. Fix its minor findings first, then file it: its proof is of the code at that moment.",
  ];
  return fitSections(
    [
      { items: scope.filter(Boolean), more, weight: 4 },
      ...briefSections(ledger).slice(1),
      ...steeringSections(audit.steering),
      changeSection(audit, more),
      diffSection(audit),
      proofSection(audit, more),
      {
        heading: "## Settled findings, which need no new report",
        items: settled.map(
          (one) => `${findingLine(one)}: ${one.status}${one.why ? `, ${brief(one.why)}` : ""}`,
        ),
        more,
        weight: 2,
      },
      {
        heading: "## Verified sound in earlier rounds",
        items: rounds.flatMap(({ id, sound }) => (sound ? [`In ${id}:`, ...linesOf(sound)] : [])),
        more,
        weight: 2,
      },
      { heading: "## To file this round", items: filing, more, weight: 4 },
    ],
    budget,
  );
}
