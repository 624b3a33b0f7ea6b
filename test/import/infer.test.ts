import { expect, test } from "vitest";
import { parse } from "yaml";
import { ownVault } from "../support/own-vault.ts";
import { ended, plainFolder, repository } from "../support/project.ts";
import { signIn } from "../support/sign-in.ts";

const note = (...lines) => `---\n${lines.join("\n")}\n---\n`;

test("a vault with its own schema is described, and then works unchanged", () => {
  const repo = repository(ownVault(300));
  repo.replace("vault/record/fnd/fnd-lock-0.md", "surface: sub-lock-0", "surface: sub-gone-9");
  repo.replace("vault/record/fnd/fnd-page-1.md", "(the second try)", "(one), chg-gone-9");
  repo.replace("vault/record/chg/chg-lock-0.md", "depth: rich", "depth: rcih");
  repo.commit();
  expect(repo.kb("schema", "--infer")).toContain("fnd is finding: 66 notes; surface is ledger");
  const { types, ignore } = parse(repo.read("vault/nw-kb.yaml"));
  expect(Object.keys(types)).toHaveLength(19);
  expect(ignore).toEqual(["meta/templates"]);
  expect(types).toMatchObject({
    ledger: { aka: "sub", prefix: "sub-", properties: { "guarded-by": { to: "inv", prose: true } } },
    arc: { properties: { status: { "values-aka": { done: "complete" } } } },
    chg: {
      properties: { commits: { kind: "list" }, depth: { values: ["rich", "skeletal"], required: true } },
    },
  });
  expect(repo.json("check").problems.map(({ message }) => /rcih|\w+-gone-9/.exec(message)?.[0])).toEqual([
    "rcih",
    "sub-gone-9",
    "chg-gone-9",
  ]);

  repo.write({
    "vault/nw-kb.yaml": `${repo.read("vault/nw-kb.yaml")}digest: {queries: {Hazards: "type:haz status:live"}}\n`,
  });
  repo.kb("init");
  expect(repo.git("diff", "--stat")).toBe("");
  repo.commit();
  expect(repo.json("status").arcs.filter(({ status }) => status === "done")).toHaveLength(6);
  expect(repo.kb("digest")).toMatch(/It stays up[^]*Hazards[^]*haz-lock-0/);
  expect(repo.kb("why", "src/m0.c")).toMatch(/sub-lock-0[^]*dec-lock-0/);
  expect(repo.json("query", "type:decision status:standing").results[0].type).toBe("decision");

  repo.kb("new", "decision", "Keep it", "status=accepted");
  expect(repo.read("vault/record/dec/dec-keep-it.md")).toMatch(/type: dec\n.*\nstatus: standing/);
  repo.replace("vault/record/arc/arc-page-1.md", "status: active", "status: complete");
  expect(repo.tryCommit()).toMatchObject(ended(1, /"It stays up" is not ticked/));
  repo.replace("vault/record/arc/arc-page-1.md", "[ ]", "[x]");
  repo.commit();
});

test("a lone note in the default form needs no setting", () => {
  const repo = signIn();
  repo.kb("schema", "--infer");
  expect(repo.json("new", "criterion", "Fast", "arc=arc-login").id).toBe("exit-fast");
});

test("one odd note costs no other note its meaning", () => {
  const repo = repository({
    "src/a.c": "",
    "src/b.c": "",
    "v/alloc.md": note("type: sub", "code: [src/a.c (get, put)]"),
    "v/boot.md": note("type: sub", "code: [src/b.c:120, src/b.c::boot, src/b.c — the top half]"),
    "v/cache.md": note("type: sub", "code: [src/c.c (only: this)]"),
    "v/f1.md": note("type: fnd", "severity: P1 (was P0)", "surface: [alloc, note: maybe]"),
    "v/f2.md": note("type: fnd", "severity: P2", "surface: boot"),
    "v/f3.md": note("type: fnd", "severity: P2", "surface: sub-gone"),
    "v/c1.md": note("type: chg", "touched: [alloc, boot, ghost]"),
  });
  repo.kb("schema", "--infer", "--vault", "v");
  const errors = repo.json("check").problems.filter(({ severity }) => severity === "error");
  expect(errors.map(({ message }) => message.split(/[,;]/)[0])).toEqual([
    "`touched` names ghost",
    "`code` holds a map",
    "`surface` names sub-gone",
  ]);
  expect(repo.try(["check"]).stdout).not.toContain("matches no file");
  expect(repo.kb("why", "src/a.c")).toMatch(/alloc[^]*P1 f1/);
});

test.each([
  ["without types", "# Mine\nversion: 1"],
  ["with an empty list of them", "types: # none yet\nrules: {ledger-stale: off}\n"],
  ["with some", "types:\r\n    haz: {} # mine\r\n\r\n# Last\r\nrules: {ledger-stale: off}\r\n"],
])("an nw-kb.yaml %s only gains lines", (_, yaml) => {
  const vault = plainFolder({
    "nw-kb.yaml": yaml,
    "a.md": note("type: haz"),
    "b.md": note("type: ADR", "see: a"),
  });
  vault.kb("schema", "--infer");
  const text = vault.read("nw-kb.yaml");
  const had = yaml.split("\n");
  expect(text.split("\n").filter((line) => had.includes(line) && line.trim())).toEqual(
    had.filter((line) => line.trim()),
  );
  expect(parse(text).types.decision).toMatchObject({ aka: "adr", properties: { see: { to: "haz" } } });
  expect(vault.kb("schema", "--infer")).toContain("left as it is");
  expect(vault.read("nw-kb.yaml")).toBe(text);
});

test("printing a schema, or a dry run, writes nothing in a plain folder", () => {
  const folder = plainFolder({ "notes/a.md": note("type: haz") });
  expect(folder.kb("schema", "--vault", "notes")).toMatch(
    /```mermaid[^]*\["criterion"\] ==>\|"arc"\| t1\["arc"\]/,
  );
  expect(folder.kb("schema", "criterion", "--vault", "notes")).toMatch(/^## criterion\n(.+\n)+$/);
  expect(parse(folder.kb("schema", "--infer", "--dry-run", "--vault", "notes")).types).toHaveProperty("haz");
  expect(folder.has("notes/nw-kb.yaml")).toBe(false);
});

test("a project forbids a cycle and makes a type append-only, as data", () => {
  const repo = repository({
    "nw-kb.yaml": "types:\n  law: {append-only: true, properties: {under: {to: law, acyclic: true}}}\n",
    "a.md": `${note("type: law")}Be kind.\n`,
    "b.md": note("type: law", "under: a"),
  });
  repo.commit();
  repo.write({ "a.md": `${note("type: law", "under: b")}Be quick.\n` });
  repo.git("add", "-A");
  expect(
    repo
      .json("check", "--staged")
      .problems.map(({ rule }) => rule)
      .sort(),
  ).toEqual(["record-rewritten", "relation-cycle", "relation-cycle"]);
});
