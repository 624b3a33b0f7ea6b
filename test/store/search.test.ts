import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/workspace/config.ts";
import { placeOf } from "../../src/workspace/place.ts";
import { openIndex } from "../../src/store/index.ts";
import { relevantTo } from "../../src/store/search/relevant.ts";
import { search } from "../../src/store/search/search.ts";
import { statementsOf } from "../../src/notes/statements.ts";
import { repository } from "../support/project.ts";

/** Notes by id. */
async function vault(notes, settings = "") {
  const files = Object.entries(notes).map(([id, text]) => [
    `vault/${id.includes(".") ? id : `${id}.md`}`,
    text,
  ]);
  const place = placeOf(
    repository({ "vault/nw-kb.yaml": settings, ...Object.fromEntries(files) }).path("vault"),
  );
  const index = await openIndex(place, await loadConfig(place));
  onTestFinished(() => index.close());
  const ask = (text, options) => search(index, text, options);
  return { index, ask, ids: async (text) => (await ask(text)).results.map(({ id }) => id) };
}

const note = (properties, body = "") => `---\n${properties.replaceAll("; ", "\n")}\n---\n${body}\n`;
const filler = (count) => "Nothing much is said in this sentence. ".repeat(count);

const NOTES = {
  "ledgers/ledger-auth": note(
    "type: ledger; title: Sign-in; tags: [area/auth]",
    "The rate limit is kept in Redis.",
  ),
  "find-leak": note('type: finding; ledger: "[[ledger-auth]]"; severity: P1', "Tokens leak. #urgent"),
  "find-slow": note(
    "Type: Finding; ledger: ledger-auth; Status: Fixed; severity: P2",
    "A limit on the rate.",
  ),
  "find-other": note(
    'type: finding; ledger: "[[ledger-auth-old]]"; severity: P1',
    "Uses std::vec, NOT a(b).",
  ),
  meeting: note("team: Data Platform; when: 2027-03-04", "Ran --no-verify on parseHttpHeader at the Café."),
  chinese: "我们决定使用数据库保存会话。",
  japanese: "ログインの試行回数を制限する。",
  "board.canvas": JSON.stringify({ nodes: [{ id: "1", type: "text", text: "A card on pelicans" }] }),
};

test("operators narrow a search, and all other text is searched for", async () => {
  const { ids } = await vault(NOTES);
  const cases = {
    '"rate limit"': ["ledger-auth"],
    "“rate limit”": ["ledger-auth"],
    "rate -redis": ["find-slow"],
    'rate -"rate limit"': ["find-slow"],
    "tag:urgent": ["find-leak"],
    "tag:#area": ["ledger-auth"],
    "tag:auth": [],
    "rate path:ledgers/": ["ledger-auth"],
    "path:vault/ledgers": ["ledger-auth"],
    "rate -path:ledgers": ["find-slow"],
    "file:leak": ["find-leak"],
    "type:finding status:open ledger:ledger-auth": ["find-leak"],
    "ledger:[[ledger-auth]]": ["find-leak", "find-slow"],
    "STATUS:fixed": ["find-slow"],
    "severity:p0,p2": ["find-slow"],
    "severity:P0 OR severity:P2": ["find-slow"],
    "type:finding AND status:fixed": ["find-slow"],
    "type:finding NOT status:open": ["find-other"],
    'redis "too many requests"': [],
    'why does redis answer "too many requests"?': ["ledger-auth"],
    "parseHttpHeader -a": ["meeting"],
    "type:finding -severity:P1": ["find-slow"],
    'team:"data platform"': ["meeting"],
    "[team:data]": ["meeting"],
    "when:2027-03": ["meeting"],
    "team:": ["meeting"],
    "std::vec": ["find-other"],
    "uses:vec": ["find-other"],
    NOT: ["find-other"],
    "--no-verify": ["meeting"],
    "leaking token": ["find-leak"],
    "http header": ["meeting"],
    ｃａｆｅ: ["meeting"],
    pelic: ["board.canvas"],
    pels: [],
    数据库: ["chinese"],
    '"会话"': ["chinese"],
    库: ["chinese"],
    '"数据保存"': [],
    ﾛｸﾞｲﾝの制限: ["japanese"],
    "(((": [],
  };
  for (const [text, expected] of Object.entries(cases)) expect(await ids(text), text).toEqual(expected);
});

test("no text is a syntax error", async () => {
  const { ask } = await vault(NOTES);
  const marks = [
    ...` "'-:*^()[]{},+\\§\0\ud800数`,
    "NEAR",
    "OR",
    "tag:",
    "type:",
    "[[",
    "rate",
    "__proto__:",
    "constructor:",
  ];
  const piece = fc.oneof(fc.constantFrom(...marks), fc.string({ unit: "binary", maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
      expect((await ask(pieces.join(""))).results).toBeInstanceOf(Array);
    }),
    { numRuns: 600 },
  );
  for (const text of ["[", '"', "a:", "-x ", "数"]) {
    expect((await ask(`redis ${text.repeat(10_000)}`)).results[0].id).toBe("ledger-auth");
  }
});

test("a project's own names work in filters, and so do the built-in ones", async () => {
  const { ids, ask } = await vault(
    { a: note("type: dec; state: agreed"), b: note("type: decision") },
    "types:\n  decision:\n    aka: [dec]\n    properties:\n      status: { aka: [state], values-aka: { accepted: [agreed] } }\n",
  );
  for (const text of ["type:dec state:agreed", "type:decision status:accepted"])
    expect(await ids(text)).toEqual(["a"]);
  expect((await ask("type:dec")).results).toMatchObject([
    { type: "decision", status: "accepted" },
    { id: "b" },
  ]);
});

describe("ranking", () => {
  test.each([
    [
      "the note that the query names",
      "cache",
      { best: "# Cache\nKept warm.", other: "Cache, cache, cache, cache." },
    ],
    [
      "an alias",
      "lockout",
      { best: note("aliases: [Lockout]", "Five tries."), other: "A lockout, a lockout." },
    ],
    ["a folder's own page", "billing", { "billing/README": "Invoices.", other: "On billing." }],
    ["all keywords", "redis cache", { best: `A cache. ${filler(3)} In Redis.`, other: "Redis. ".repeat(9) }],
    ["neighbours", "token expiry", { z: `Token expiry. ${filler(2)}`, a: `Token. ${filler(2)} Expiry.` }],
    [
      "one section with both words",
      "token expiry",
      {
        z: `## A\nToken ${filler(1)} expiry\n## B\n${filler(1)}`,
        a: `## A\nToken ${filler(1)}\n## B\n${filler(1)} expiry`,
      },
    ],
    [
      "the one passage that has all of a question",
      "when does the kiln door lock for glaze firing?",
      {
        z: `## A\nThe door of a kiln has a lock, used in glaze work and firing.\n## B\n${filler(12)}`,
        a: ["Kiln", "Door", "Lock", "Glaze", "Firing"]
          .map((word) => `## X\n${`${word} `.repeat(3)}`)
          .join("\n"),
      },
    ],
    [
      "the subject of a question",
      "why is it that we have a quorum?",
      { z: "Quorum.", a: "Why is it that we have one?" },
    ],
  ])("puts first %s", async (_, text, notes) => {
    const { ask } = await vault(notes);
    expect((await ask(text)).results[0].path).toBe(`${Object.keys(notes)[0]}.md`);
  });

  test("puts a superseded decision below its successors, and marks it", async () => {
    const { ask, ids } = await vault({
      "dec-old": note("type: decision; status: accepted; title: Polling", "Polling, polling."),
      "dec-hook": note('type: decision; status: accepted; supersedes: "[[dec-old]]"', "Webhooks."),
      "dec-push": note("type: decision; status: accepted; supersedes: dec-hook", `${filler(9)} No polling.`),
      "dec-idea": note("type: decision; status: proposed; supersedes: dec-push"),
    });
    expect((await ask("polling")).results).toMatchObject([
      { id: "dec-push", status: "accepted", supersededBy: undefined },
      { id: "dec-old", status: "superseded", supersededBy: ["dec-hook"] },
    ]);
    expect(await ids("status:superseded")).toEqual(["dec-hook", "dec-old"]);
    expect((await ids("dec-old"))[0]).toBe("dec-old");
  });
});

test("a result points at the line that matches, however the file was saved", async () => {
  const text = note(
    "title: Storage",
    `Intro.\n\n## Backups\n\n<!-- Say\nhow often -->\nFirst.\n\n${filler(30)}Snapshots run hourly. ${filler(30)}`,
  );
  const { ask } = await vault({ clean: text, windows: `\ufeff${text.replaceAll("\n", "\r\n")}` });
  const { results } = await ask("hourly snapshots");
  expect(results).toMatchObject(
    [0, 1].map(() => ({ title: "Storage", heading: "Backups", line: 12, type: null })),
  );
  expect(results.map(({ snippet }) => snippet)).toEqual(
    [17, 9].map((more) => `Snapshots run hourly. ${filler(more).trim()}`),
  );
});

describe("a snippet", () => {
  const TABLE =
    "| Id  | Rule |\n| --- | ---- |\n| I-8 | Like I-9, but for lids. |\n| I-9 | Cool slowly. |\n| I-90 | Sweep. |";
  const cases = [
    [
      "a wrapped sentence",
      "kiln door",
      "Never, under any circumstances,\nopen the kiln door.",
      "Never, under any circumstances, open the kiln door.",
    ],
    [
      "a quoted sentence",
      "damper",
      "> [!warning] Warning\n> Do not, e.g. At night,\n> shut the damper.",
      "Do not, e.g. At night, shut the damper.",
    ],
    [
      "an item with its introduction",
      "tongs",
      `You must never:\n\n- ${"Kick it ".repeat(90)}\n- wet the\n  tongs`,
      "You must never: … - wet the tongs",
    ],
    [
      "an item with its parent",
      "gloves",
      `- Forbidden\n  - ${"Rag ".repeat(180)}\n  - nylon gloves`,
      "- Forbidden … - nylon gloves",
    ],
    ["a row with its header", "I-9", TABLE, "| Id | Rule |\n| I-9 | Cool slowly. |"],
    [
      "what a sentence leads up to",
      "preheat",
      "To preheat, run:\n\n```sh\nwarm 80\n```",
      "To preheat, run: warm 80",
    ],
    [
      "what the next sentence leads up to",
      "cone",
      "A cone bends. Order it with:\n\n```\nbuy 6\n```",
      "A cone bends. Order it with: buy 6",
    ],
    [
      "a section's point, before an example that repeats its heading",
      "what does kiln vent do?",
      `## kiln vent\n\nIt lets the fumes out.\n\n\`\`\`\nkiln vent\n\`\`\``,
      "It lets the fumes out.",
    ],
    ["the text under a heading", "bisque", "Intro.\n\n## Bisque\n\n### First\n\nGo to 950.", "Go to 950."],
    ["the body before a property", "raku", note("tags: [raku]", "Raku is quick."), "Raku is quick."],
    [
      "a property that alone matches",
      "Imogen",
      note("potters:\n  - Ada\n  - Imogen; x: y", "Bowls."),
      "potters: - Ada - Imogen",
    ],
    ["the opening for a title", "celadon", note("title: Celadon; x: y", "A green glaze."), "A green glaze."],
    ["a Chinese sentence", "窑门", `${"这里没有内容".repeat(120)}。切勿打开窑门。`, "切勿打开窑门。"],
  ];

  test("is whole, and has what it needs to be understood", async () => {
    const { ask } = await vault(Object.fromEntries(cases.map(([, , text], at) => [`n${at}`, text])));
    for (const [name, query, , snippet] of cases)
      expect((await ask(query)).results[0].snippet, name).toBe(snippet);
  });

  test("keeps the opening and the match of a sentence that is too long to quote", async () => {
    const { ask } = await vault({ a: `Never ${"and so on ".repeat(200)}vent ${"and so on ".repeat(200)}` });
    expect((await ask("vent")).results[0].snippet).toMatch(/^Never .{50,100}… .{0,90}vent .{100,300}…$/);
  });

  test("is made of statements that lose no word of a passage", () => {
    const marks = ["", "- ", "  - ", "1. ", "> ", "| ", "    "];
    const line = fc.tuple(
      fc.constantFrom(...marks),
      fc.constantFrom("", "Kiln", "Kiln. Kiln:", "e.g. kiln | `kiln. Kiln`"),
    );
    fc.assert(
      fc.property(fc.array(line, { maxLength: 12 }), (parts) => {
        const lines = parts.map((part) => part.join(""));
        const statements = statementsOf({ heading: "", line: 0, lines });
        const count = (texts) => texts.join(" ").split(/kiln/i).length;
        expect(count(statements.map(({ text }) => text))).toBe(count(lines));
        for (const { text, line } of statements) expect(lines[line]).toContain(text.split(" ")[0]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test("an identifier is found whole, and its definition first", async () => {
  const { ids } = await vault({
    glazes: "# Top 9 glazes\nI like 9 of them, and I-90.",
    mentions: "See I-9. As I-9 says, mind I-9 and MAX_TRAYS, yes MAX_TRAYS.",
    rules: `${filler(9)}\n\n- **I-9**: Cool slowly.\n- ` + "`MAX_TRAYS` is 4.",
    trays: "The max is many trays.",
  });
  expect(await ids("I-9")).toEqual(["rules", "mentions"]);
  expect((await ids("what does i-9 say?")).sort()).toEqual(["mentions", "rules"]);
  expect(await ids("MAX_TRAYS")).toEqual(["rules", "mentions", "trays"]);
  expect(await ids("I-7")).toEqual([]);
});

test("history ranks below the present, unless the query asks for it", async () => {
  const loud = "# Tray limit\nThe tray limit is 64. Mind the tray limit.";
  const past = {
    "handoff-kit": note("type: handoff", loud),
    "dec-no": note("type: decision; status: rejected", loud),
    draft: note("status: Superseded", loud),
    memo: note("history: true", loud),
    "archive/plan": loud,
    ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`day${at}`, note("type: journal", loud)])),
  };
  const { ask, ids, index } = await vault({
    ...past,
    "dec-yes": note("type: decision; status: accepted", `The tray limit is 1024. ${filler(5)}`),
    "archive/kept": note("history: false", `A tray has a limit. ${filler(20)}`),
    wasps: note("type: journal", "Wasps nested in the flue pipe."),
    pipes: `A pipe. ${filler(5)}`,
  });
  const { results } = await ask("tray limit", { limit: 50 });
  expect(results.slice(0, 2)).toMatchObject([{ id: "dec-yes" }, { id: "kept" }]);
  expect(results.map(({ history }) => history)).toEqual([undefined, undefined, ...Array(35).fill(true)]);
  expect(await ids("what was the tray limit previously?")).not.toContain("dec-yes");
  expect((await ids("memo"))[0]).toBe("memo");
  expect((await ids("what nested in the flue pipe?"))[0]).toBe("wasps");
  expect((await relevantTo(index, "wasps in the flue pipe"))[0]).toMatchObject({
    id: "wasps",
    history: true,
  });
});

test("the prompt hook offers the present before history", async () => {
  const others = Array.from({ length: 60 }, (_, at) => [`n${at}`, filler(2)]);
  const { index } = await vault({
    ...Object.fromEntries(others),
    "handoff-kit": note("type: handoff", "# Kiln tray limit\nThe kiln tray limit is 64."),
    oven: "The kiln tray limit is 1024.",
  });
  expect((await relevantTo(index, "raise the kiln tray limit"))[0].id).toBe("oven");
});

test("computed states are filters", () => {
  const chunk = (more = "") => note(`type: chunk; arc: arc-a${more}`);
  const criterion = (more) => note(`type: criterion; arc: arc-a; ${more}`);
  const repo = repository({
    "oven.c": "int a;",
    "lid.c": "int b;",
    "vault/nw-kb.yaml": "",
    "vault/arc-a.md": note("type: arc; status: active", "## Goal\nFire."),
    "vault/chunk-1.md": chunk(),
    "vault/chunk-2.md": chunk("; after: chunk-1"),
    "vault/exit-oven.md": criterion("run: grep int oven.c; covers: oven.c"),
    "vault/exit-lid.md": criterion("run: grep int lid.c; covers: lid.c"),
    "vault/exit-said.md": criterion("status: met; evidence: I saw it"),
    "vault/ledger-oven.md": note("type: ledger; code: oven.c"),
    "vault/ledger-lid.md": note("type: ledger; code: lid.c"),
    "vault/bet-1.md": note("type: prediction; due: 2020-01-01"),
    "vault/bread.md": note("status: stale"),
  });
  repo.try(["verify", "exit-oven", "exit-lid"]);
  repo.commit("Prove");
  repo.write({ "oven.c": "int c;" });
  repo.commit("Change the oven");
  const found = (text) => repo.json("query", text).results.map(({ id, status }) => `${id} ${status}`);
  expect(found("status:stale")).toEqual(["bread undefined", "exit-oven stale", "ledger-oven stale"]);
  expect(found("status:met,fresh")).toEqual(["exit-lid met", "ledger-lid fresh"]);
  expect(found("status:claimed,due,blocked")).toEqual(["bet-1 due", "chunk-2 blocked", "exit-said claimed"]);
  expect(found("type:criterion")).toEqual(["exit-lid met", "exit-oven stale", "exit-said claimed"]);
  expect(found("type:chunk -status:ready")).toEqual(["chunk-2 todo"]);
});

test("a result says whether the architect's act is on record, as the digest does", () => {
  const folder = repository({
    "vault/nw-kb.yaml": "",
    "vault/nw-kb.confirmed": "# None.\n",
    "vault/ask-real.md": note("type: question; title: Drop it?", "The users table."),
    "vault/ask-forged.md": note("type: question; title: Keep it?; status: answered; answer: yes", "A table."),
    "vault/dec-real.md": note("type: decision; title: One", "Use one table."),
    "vault/dec-forged.md": note("type: decision; title: Less; status: accepted", "Skip the table."),
    "vault/arc-one.md": note("type: arc; title: One; amended-by: dec-forged"),
  });
  folder.json("review", "answer", "ask-real", "No");
  folder.json("review", "accept", "dec-real");
  const standings = (text) =>
    Object.fromEntries(folder.json("query", text).results.map(({ id, status }) => [id, status]));
  const forged = { "ask-forged": "unconfirmed", "dec-forged": "unconfirmed" };
  expect(standings("table")).toEqual({ "ask-real": "answered", "dec-real": "accepted", ...forged });
  expect(standings("status:unconfirmed")).toEqual(forged);
});

test("a mistyped filter gets a hint", async () => {
  const { ask } = await vault(NOTES);
  const cases = {
    "stauts:open": "status:open",
    "state:open": "status:open",
    "sev:P1": "severity:P1",
    "taem:data": "team:data",
    "status:stael": "status:stale",
    "type:findings": "type:finding",
  };
  for (const [text, meant] of Object.entries(cases))
    expect((await ask(text)).hints, text).toEqual([expect.stringContaining(`Did you mean ${meant}?`)]);
  for (const text of ["std::vec", "uses:vec", "https://example.com", "status:deferred"])
    expect((await ask(text)).hints, text).toBeUndefined();
});

test("comments are not searched, except in code", async () => {
  const { ids } = await vault({
    a: "<!-- Describe the risks -->\n%% risks %%",
    b: "```\n<!-- risks -->\n```",
  });
  expect(await ids("risks")).toEqual(["b"]);
});

test("a mistyped name gets suggestions, and a limit says that there is more", async () => {
  const { ask } = await vault({ ...NOTES, "dec-1": "# Account lockout" });
  expect(await ask("lokcout")).toMatchObject({ results: [], suggestions: ["dec-1"] });
  expect((await ask("ledger-auht")).suggestions[0]).toBe("ledger-auth");
  expect((await ask("qqqqzz")).suggestions).toEqual([]);
  expect(await ask("rate", { limit: 1 })).toMatchObject({ results: [{}], more: true, suggestions: [] });
});

test.each([0, 1000])(
  "a prompt is offered only notes that clearly bear on it, among %i others",
  async (count) => {
    const others = Array.from({ length: count }, (_, at) => [
      `n/${at}`,
      `Part${at} has a session, and run${at % 9}.`,
    ]);
    const { index } = await vault({
      ...NOTES,
      ...Object.fromEntries(others),
      lockout: "# Account lockout\nAfter five failed attempts, the account is locked for an hour.",
      "dec-9": "# Round half cents down",
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, at) => [`day${at}`, "We saw half cents rounding again."]),
      ),
      "handoff-kit": "Resting.",
      rules: "| Id | Rule |\n|--|--|\n| I-9 | Never vent. |",
      glazes: "# Top 9 glazes",
      plan: "# Plan 2\nThe plan, and its status.",
      Workflow: "Run the tests, fix what fails, and commit the change.",
    });
    const cases = {
      "Why is an account locked after failed attempts?": ["lockout"],
      "fix the lockout bug": ["lockout"],
      "is the rate limit still in redis?": ["ledger-auth"],
      "fix the half cents rounding": ["dec-9"],
      "what is I-9?": ["rules"],
      "write the handoff": [],
      "run the tests, fix what fails and commit": [],
      "book a table for five in an hour, somewhere with good pasta and a view": [],
      "yes please": [],
      "ok, go on with plan 2": [],
      "": [],
    };
    for (const [prompt, expected] of Object.entries(cases)) {
      expect(
        (await relevantTo(index, prompt)).map(({ id }) => id),
        prompt,
      ).toEqual(expected);
    }
  },
);
