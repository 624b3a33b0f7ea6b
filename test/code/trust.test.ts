import { expect, test } from "vitest";
import { ledger } from "../../src/rules/examples.ts";
import { ended, folderAt, project, repository } from "../support/project.ts";

const OVEN = "#define MAX_TRAYS 4\nint heat_up(int to) {\n  return to + 1;\n}\n";
const LEDGER = "vault/ledgers/ledger-oven.md";
const CLAIMS =
  "- `heat_up()` shuts the door.\n- It holds `MAX_TRAYS = 4`.\n\n## Pitfalls\n\n- The handle is hot.\n";

const edit = (repo, session_id, file_path) =>
  repo.try(["hook"], {
    input: JSON.stringify({
      session_id,
      cwd: repo.root,
      hook_event_name: "PostToolUse",
      tool_name: "Edit",
      tool_input: { file_path },
    }),
  }).stdout;

test("a rename is told at the edit, listed by impact, refused by the gate, and mended by --fix", () => {
  const repo = project({
    "src/oven.c": OVEN,
    [LEDGER]: ledger("src/oven.c#heat_up", CLAIMS).replaceAll("\n", "\r\n"),
  });
  const before = repo.read(LEDGER);
  expect(repo.kb("why", "src/oven.c#heat_up")).not.toContain("type: ledger");
  repo.replace("src/oven.c", "to + 1", "to + 2");
  expect(edit(repo, "a", "src/oven.c")).not.toContain("citation-");
  repo.write({ "src/oven.c": OVEN.replace("heat_up", "warm_up") });
  expect(edit(repo, "a", "src/oven.c")).toMatch(/ledger-oven.md:7 .*`heat_up\(\)` is gone/);
  expect(repo.kb("impact")).toMatch(/## Notes that cite what changed\n- .*ledger-oven/);
  expect(repo.tryCommit()).toMatchObject(ended(1, /It is now `warm_up\(\)`.*citation-broken/));
  repo.kb("check", "--fix");
  expect(repo.read(LEDGER)).toBe(before.replaceAll("heat_up", "warm_up"));
  repo.commit();
});

test("impact does not take a file outside the vault for the note whose name ends its path", () => {
  // "guide/" is as long as "vault/".
  const repo = project({
    "guide/Setup.md": "One.\n",
    "vault/Setup.md": "The steps are in `guide/Setup.md`.\n",
  });
  repo.write({ "guide/Setup.md": "Two.\n" });
  expect(repo.json("impact").citing).toMatchObject([{ path: "Setup.md" }]);
});

test("what passed by the gate is marked wherever the ledger is read, and no other edit clears it", () => {
  const repo = project({ "src/oven.c": OVEN, [LEDGER]: ledger("src", CLAIMS) });
  repo.replace("src/oven.c", "int heat", "/* Heats. */\nint\nheat");
  repo.commit();
  expect(repo.json("check").problems).toEqual([]);
  repo.replace("src/oven.c", "4", "8");
  repo.git("commit", "-qam", "More trays", "--no-verify");

  const mark = /`MAX_TRAYS = 4`.*\[NO LONGER TRUE: .* says 8/;
  for (const text of [
    repo.kb("why", "src/oven.c"),
    repo.kb("show", "ledger-oven"),
    edit(repo, "a", "src/oven.c"),
  ]) {
    expect(text).toContain("Stale, 1 commit behind its code: src/oven.c (MAX_TRAYS)");
    expect(text).toMatch(mark);
    expect(text).toContain("The handle is hot.");
  }
  expect(repo.kb("query", "holds MAX_TRAYS")).toMatch(new RegExp(`1 commit behind[^]*${mark.source}`));
  expect(repo.kb("review")).toMatch(/left behind\n.*ledger-oven.*\n +Stale.*\n +Line 8 is no longer true/);
  expect(repo.try(["check", "--since", "HEAD~1"])).toMatchObject(ended(1, /citation-outdated/));

  repo.write({ [LEDGER]: `${repo.read(LEDGER)}\nIt is blue.\n` });
  repo.commit();
  expect(repo.json("check").problems).toMatchObject([{ rule: "citation-outdated", line: 8 }]);
});

test("a mistyped symbol is named, and a ledger with no invariants hides no note that cites its code", () => {
  const common = "static int self_test(void) { return 0; }\n";
  const repo = project({
    "src/oven.c": `${OVEN}int door(void);\nstruct Tray {\n  int size() { return 1; }\n};\n${common}`,
    "src/oven.h": "int heat_up(int to);\n",
    "src/fan.c": common,
    "src/lamp.c": common,
    "vault/guide.md": "Mind it. Never\ncall `heat_up()` first.\n",
    "vault/other.md": "Set `user.door`, ask for `size()`, and call `self_test()`.\n",
  });
  repo.write({ [LEDGER]: ledger("src/oven.c#heat_upp", "") });
  const mistyped = /no `heat_upp`. Did you mean `heat_up`.*code-missing/;
  expect(repo.tryCommit()).toMatchObject(ended(0, mistyped));
  expect(repo.kb("check")).toMatch(mistyped);
  expect(repo.kb("why", "src/oven.c")).toMatch(
    /owns src\/oven.c[^]*Notes that cite.*\n- .*guide.*\n +2: Never call `heat_up\(\)` first.\s*$/,
  );

  repo.write({ [LEDGER]: ledger("src/oven.c#heat_up", CLAIMS) });
  repo.commit();
  expect(repo.kb("why", "src/oven.c")).not.toContain("guide");
  repo.replace("src/oven.c", "heat_up", "warm_up");
  expect(repo.json("check").problems.map(({ rule }) => rule)).not.toContain("code-missing");
});

test("any repository's documents are checked from its history, which a shallow clone lacks", () => {
  const guide = "# Guide\n\n`heat_up` is in `src/oven.c`, and `cool_down` is planned.\n";
  const repo = repository({
    "src/oven.c": OVEN,
    "docs/guide.md": guide,
    "docs/limits.md": "Mind `MAX_TRAYS`.\n",
  });
  repo.commit();
  expect(repo.kb("why", "src/oven.c", "--vault", "docs")).toMatch(
    /^## Notes that cite.*\n- .*guide.*\n.*\n- .*limits/,
  );
  expect(repo.kb("why", "src/oven.c#MAX_TRAYS", "--vault", "docs")).not.toMatch(/guide|No ledger/);
  repo.git("mv", "src/oven.c", "src/kiln.c");
  repo.commit();
  repo.replace("src/kiln.c", "heat_up", "warm_up");
  repo.commit();

  // Looking at the working tree must not run what the repository's settings name.
  repo.write({ ".gitattributes": "* filter=own\n", "src/kiln.c": repo.read("src/kiln.c").replace("+", "-") });
  repo.git("config", "filter.own.clean", "touch ran; cat");
  repo.git("config", "core.fsmonitor", "touch ran");
  expect(repo.json("check", "--vault", "docs").problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^`heat_up` is gone from the code \(since commit \w+\). It is now `warm_up`/),
    expect.stringMatching(/^`src\/oven.c` is gone .* It is now `src\/kiln.c`/),
  ]);
  expect(repo.kb("query", "planned", "--vault", "docs")).toContain("`heat_up` is gone from the code");
  expect(repo.has("ran")).toBe(false);

  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, "../shallow");
  const shallow = folderAt(repo.path("../shallow"), repo.home);
  expect(shallow.kb("check", "--vault", "docs")).toContain("git fetch --unshallow");
  shallow.git("fetch", "-q", "--unshallow");
  expect(shallow.json("check", "--vault", "docs").problems).toHaveLength(2);
});

test("a link to code that has moved to another repository is not a false citation", () => {
  const link = (name) => `- [It](https://example.com/kim/${name}/blob/main/src/oven.c) heats.\n`;
  const repo = project({ "src/oven.c": OVEN, "vault/Guide.md": link("Bakery") + link("oven") });
  repo.git("remote", "add", "origin", "git@example.com:ada/bakery.git");
  repo.git("rm", "src/oven.c");
  const { problems } = JSON.parse(repo.try(["check", "--json"]).stdout);
  expect(problems.map(({ rule, line }) => [rule, line])).toEqual([["citation-broken", 1]]);
});

test("a folder that the product writes or serves is not taken for a source folder that had its name", () => {
  const repo = project({
    "wal/log.c": OVEN,
    "consoles/page.c": "int page;\n",
    "old/tray.c": "int tray;\n",
    "main.c": 'const char *folder = "wal", *route = "/consoles/*";\nint old;\n',
    "vault/Guide.md": "Back up `wal/`.\nOpen `/consoles/`.\nRead `old/`.\nRead `wal/log.c`.\n",
  });
  repo.git("mv", "wal", "wlog");
  repo.git("mv", "old", "new");
  repo.git("rm", "-r", "consoles");
  repo.kb("check", "--fix");
  expect(repo.read("vault/Guide.md")).toBe(
    "Back up `wal/`.\nOpen `/consoles/`.\nRead `new/`.\nRead `wlog/log.c`.\n",
  );
  expect(repo.json("check").problems).toEqual([]);
});
