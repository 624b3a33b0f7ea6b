import { expect, test } from "vitest";
import { readDocument } from "../../src/import/document.ts";
import { decision } from "../../src/import/shapes/decision.ts";
import { handoff } from "../../src/import/shapes/handoff.ts";
import { roadmap } from "../../src/import/shapes/roadmap.ts";
import { withSupersession } from "../../src/import/shapes/supersession.ts";
import { satteriParser } from "../../src/store/satteri.ts";

const record = (text, path = "adr/0001-queue.md") => decision(readDocument(path, text, satteriParser))?.[0];

test.each([
  ["| Status | Date | Author |\n|---|---|---|\n| Accepted | 2026-02-03 | Kim |", "accepted", "2026-02-03"],
  ["| Date | **Status** |\n|:--|--|\n| 2026-02-03 | ❌ Rejected |", "rejected", "2026-02-03"],
  [
    "| Status | Date |\n|--|--|\n| Proposed | 2026-01-01 |\n| Accepted | 2026-02-03 |",
    "accepted",
    "2026-02-03",
  ],
  ["| Status | Accepted |\n|--|--|\n| Date | 2026-02-03 |", "accepted", "2026-02-03"],
  ["| Field | Value |\n|--|--|\n| **Status:** | Rejected |", "rejected"],
  ["| Status | Accepted |\n|--|--|", "accepted"],
  ["**Status:** Accepted | **Date:** 2026-02-03", "accepted", "2026-02-03"],
  ["Status: Proposed | **Accepted** | Deprecated", "accepted"],
  ["**Status**: **Rejected** / Accepted", "rejected"],
  ["Status: ~~Proposed~~ Accepted", "accepted"],
  ["Status: Proposed → Accepted", "accepted"],
  ["Status: ☐ Proposed ☑ Accepted ☐ Superseded", "accepted"],
  ["## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded by", "accepted"],
  ["## Status\n\n- Proposed\n- **Rejected**\n- Accepted", "rejected"],
  ["## Status\n\nAccepted\n\nSuperseded by: N/A", "accepted"],
  ["## Status\n\nAccepted\n\nSuperseded by ADR-9", "superseded"],
  ["## Status: Accepted", "accepted"],
  ["Status: Accepted (superseded by ADR-9)", "superseded"],
  ["## Status\n\nAccepted\n\nSuperseded by: TBD", "accepted"],
  ["| Status | Accepted |\n|--|--|\n| Superseded by | N/A |", "accepted"],
  ["| Status | Accepted |\n|--|--|\n\n## Labels\n\n- Status: open or closed", "accepted"],
  ["## Options\n\n### Kafka\n\nStatus: rejected\n\n## Status\n\nAccepted", "accepted"],
  ["## Status\n\nNicht akzeptiert\n\nDatum: 2026-02-03", "rejected", "2026-02-03"],
  ["Statut : Acceptée", "accepted"],
  ["## Estado\n\nRechazada", "rejected"],
  ["- Situação: Aceito", "accepted"],
  ["## Статус\n\nПринято", "accepted"],
  ["## ステータス\n\n承認待ち", "proposed"],
  ["状态：已废弃\n\n日期：2026年2月3日", "superseded", "2026-02-03"],
])("%j is %s", (text, status, date = undefined) => {
  expect(record(`# Queue\n\n${text}\n`)).toMatchObject({ properties: { status, date }, remarks: [] });
});

test.each([
  ["rfcs/2026-02-03-job-queue.md", "# Summary", "2026-02-03-job-queue"],
  ["rfcs/2026-02-03-queue/rfc.md", "# Job queue", "job-queue"],
])("the RFC %s, which states no status, is accepted", (path, heading, name) =>
  expect(record(`---\nFeature Name: queue\n---\n\n${heading}\n\nJobs wait.\n`, path)).toMatchObject({
    name,
    properties: { title: "Job queue", status: "accepted" },
    remarks: ["has no status: accepted"],
  }),
);

test.each([
  "Status: Frozen",
  "Status: Decided against",
  "Status: Replaced ADR-2",
  "Status: Proposed, Accepted, Rejected",
  "## Status\n\nAccepted\n\nDeprecated on 2026-02-03",
  "## Decision\n\nOne.\n\n## Options\n\n### Kafka\n\nStatus: rejected",
  "Status: Proposed | Accepted | Rejected",
  "## Status\n\n- [ ] Proposed\n- [ ] Accepted",
  "## Tila\n\nHyväksytty\n\n## Decision\n\nOne.",
])("%j is marked as a doubt", (text) =>
  expect(record(`# Queue\n\n${text}\n`).remarks).toEqual([expect.stringMatching(/not understood|no status/)]),
);

test("a record in another language is known by its sections, and names the one that replaces it", () => {
  const text = (status) =>
    `# Speicher\n\n## Status\n\n${status}\n\n## Kontext\n\nA.\n\n## Entscheidung\n\nB.\n`;
  const drafts = [
    record(text("Ersetzt durch ADR-2"), "docs/1-a.md"),
    record(text("Akzeptiert"), "docs/2-b.md"),
  ];
  expect(withSupersession(drafts, [])[1].relations.supersedes).toEqual(["docs/1-a.md"]);
});

test("a successor that is not among the records is a doubt", () => {
  const remarks = (successor) =>
    withSupersession(
      [record(`# Queue\n\n- Status: Accepted\n- Superseded by:${successor}\n- Owner: Kim\n`)],
      [],
    )[0].remarks;
  expect([remarks(" ADR-9"), remarks("")]).toEqual([[expect.stringContaining("ADR-9")], []]);
});

test.each([
  ["\n\nStatus: ✅ Done (2026-02-03)", "done", 0],
  [" (not cancelled)", "planned", 0],
  ["\n\nStatus: To be completed in spring", "planned", 1],
  ["\n\nStatus: Done except for the docs", "done", 1],
  ["\n\nStatus: Released", "planned", 1],
  [" (Active Directory)", "active", 1],
  ["\n\n## Progress\n\n| 1. Sign-in | 2/2 | Complete |", "planned", 1],
  ["\n\nSuccess criteria:\n\n- ✅ It is quick", "done", 1],
])("a phase with %j is %s, with %i doubts", (text, status, doubts) => {
  const [, arc] = roadmap(
    readDocument("ROADMAP.md", `# Roadmap\n\n## Phase 1: Sign-in${text}\n`, satteriParser),
  );
  expect([arc.properties.status, arc.remarks.length]).toEqual([status, doubts]);
});

test.each([
  ["HANDOFF.md", true],
  ["docs/session-3-handoff.md", true],
  ["HANDOFF-12-auth.md", true],
  ["notes/2026-03-04-auth-handover.md", true],
  ["docs/handoffs/012-scheduler.md", true],
  ["issues/12 - Add a handoff button.md", false],
  ["docs/handoff-protocol-v2.md", false],
  ["specs/004-handoff/step-1.md", false],
])("%s is a handoff: %s", (path, expected) => {
  expect(handoff(readDocument(path, "Text\n", satteriParser)) !== undefined).toBe(expected);
});
