import fc from "fast-check";
import { expect, test } from "vitest";
import { actionsFor } from "../../src/import/actions.ts";
import { readDocument } from "../../src/import/document.ts";
import { propose } from "../../src/import/propose.ts";
import { readFacts } from "../../src/notes/read.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { buildScripture } from "../../src/scripture/scripture.ts";
import { satteriParser } from "../../src/store/satteri.ts";

/** Each `@` becomes a word that occurs once. */
const LINES = [
  [
    "# @",
    "## @",
    "### @ ##",
    "@\n---",
    "## 7. Phase 4: @ ✅",
    "## Phase 4 — @",
    "### Phase 4.1 @ (done)",
    "## Phase 5: [@](gone.md)",
  ],
  [
    "### 7.2 Exit criteria @",
    "**Exit criteria.**",
    "**Exit criteria.** @",
    "- **Exit criteria:** @",
    "**@**",
    "**Goal.** @",
  ],
  [
    "- [x] @",
    "- [ ] @ [@](#top)",
    "  - [~] @",
    "- [→] **@**: `@`",
    "- @:",
    "    - @",
    "1. @",
    "> - [x] @",
    "- ✅ @",
    "- [ ]",
  ],
  [
    "## 2026-03-04 — @",
    "## 2026-03-04 (ada) — @",
    "### 2026-03-05 09:15 @",
    "## 2026-03-06",
    "## 2026-03-06 (evening) @",
  ],
  [
    "## ADR-1: @",
    "## ADR-2 @",
    "## Status",
    "Superseded by ADR-2 @",
    "Supersedes ADR-2",
    "Date: 2026-01-02 @",
    "## Next actions",
  ],
  [
    "@ @",
    "  @",
    "",
    "",
    "",
    "---",
    "```\n## @\n- [ ] @\n```",
    "<!-- @ -->",
    "| @ | @ @ |\n|--|--|\n| @ | @ @ |",
  ],
  [
    "[@][ref] @[^n]",
    "[ref]: @.md",
    "[^n]: @",
    "[[@]] ![@](@.png)",
    "@ JOURNAL.md, `ROADMAP.md` @",
    "[@](#phase-4) [@](ROADMAP.md#status) [[JOURNAL#Status|@]]",
  ],
].flat();
const NAMES = [
  "ROADMAP.md",
  "phase-4-status.md",
  "JOURNAL.md",
  "HANDOFF-2.md",
  "adr/0001-a.md",
  "DECISIONS.md",
  "CLAUDE.md",
  "notes.txt",
];

const source = fc.record({
  name: fc.constantFrom(...NAMES),
  head: fc.constantFrom("", "", "\uFEFF", "---\ntype: @\nstatus: @\n@: [@]\n---\n", "---\n@: @: @\n---\n"),
  lines: fc.array(fc.constantFrom(...LINES), { minLength: 1, maxLength: 30, size: "max" }),
  end: fc.constantFrom("\n", "\n\n", "\r\n"),
});

const read = (path, text) => ({ path, ...readFacts(path, text, satteriParser) });

const NO_CHOICES = { exclude: [], charters: {}, sources: {} };

async function importInto(vault, sources, choices = NO_CHOICES) {
  const after = buildScripture({
    config: DEFAULT_CONFIG,
    prefix: "vault/",
    files: Object.keys(vault),
    notes: Object.entries(vault).map(([path, text]) => read(path, text)),
    text: (path) => vault[path],
    exists: () => false,
  });
  const change = { after, mode: "whole", touched: new Set() };
  const documents = sources.map(({ name, text }) => readDocument(name, text, satteriParser));
  const world = { change, read, isLinkable: () => false, isPlainFile: () => false };
  const input = {
    scripture: after,
    documents,
    data: new Map(),
    agent: "kim",
    deleted: new Set(),
    ageOf: () => undefined,
  };
  const { drafts, others } = await propose(input, choices);
  const { actions, problems } = await actionsFor(world, drafts);
  const written = actions.filter(({ text }) => text !== undefined).map(({ path, text }) => [path, text]);
  return { written: Object.fromEntries(written), problems, others };
}

test("no word is lost, the notes pass the rules, and a second run writes nothing", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(source, { selector: ({ name }) => name, minLength: 1, maxLength: 3 }),
      async (drawn) => {
        const words = [];
        const word = () => (words[words.length] = `w${words.length}z`);
        const sources = drawn.map(({ name, head, lines, end }) => ({
          name,
          text: (head + lines.join(end)).replaceAll("@", word),
        }));
        const { written, problems, others } = await importInto({}, sources);
        // A word that is only in an id, a link to it or a source's key has not been kept.
        const kept = Object.values(written)
          .join("\n")
          .replace(/^source: .*|\[\[(?:arc|exit|dec)-.*?\]\]/gm, "");
        expect(words.filter((one) => !kept.includes(one))).toEqual([]);
        expect(problems).toEqual([]);
        const merges = Object.fromEntries(others.map(({ draft, choice }) => [draft.origin, choice]));
        expect((await importInto(written, sources, { ...NO_CHOICES, sources: merges })).written).toEqual({});
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 300) },
  );
});
