import fc from "fast-check";
import { expect, test } from "vitest";
import { treeOf } from "../../../src/git/tree.ts";
import { isNote } from "../../../src/notes/note.ts";
import { readFacts } from "../../../src/notes/read.ts";
import { splitLink } from "../../../src/notes/resolve.ts";
import { RULES } from "../../../src/rules/all.ts";
import { eachNote, runCheck, runNarrowed } from "../../../src/rules/judging/narrowing.ts";
import { DEFAULT_CONFIG } from "../../../src/scripture/config/config.ts";
import { buildScripture } from "../../../src/scripture/scripture.ts";
import { satteriParser } from "../../../src/store/satteri.ts";

const schemaWithoutArcs = { ...DEFAULT_CONFIG.schema };
delete schemaWithoutArcs.arc;
const CONFIGS = [DEFAULT_CONFIG, { ...DEFAULT_CONFIG, schema: schemaWithoutArcs }];

/** A repository with its vault in v/. A note that has the same text as in `earlier` is the same object. */
function vaultOf(texts, config = DEFAULT_CONFIG, earlier?) {
  const paths = Object.keys(texts).filter((path) => texts[path] !== null);
  const files = paths.filter((path) => path.startsWith("v/")).map((path) => path.slice(2));
  const text = (path) => texts[`v/${path}`];
  const noteAt = (path) =>
    earlier?.text(path) === text(path)
      ? earlier.noteAt(path)
      : { path, ...readFacts(path, text(path), satteriParser) };
  const holds = (name) => paths.some((path) => `${path}/`.startsWith(`${name}/`));
  return buildScripture({
    config,
    files,
    notes: files.filter(isNote).map(noteAt),
    text,
    prefix: "v/",
    tree: treeOf(() => new Map(paths.map((path) => [path, texts[path]]))),
    exists: (path) => holds(`v/${path}`.replace("v/../", "")),
  });
}

const NAMES = ["a", "B", "c.md", "x/a", "a.png", "b.md", "x", "../src", "../src/s.ts", "src/*.ts", "**/*.ts"];

/** Checks that tell all that one lookup answers, so that no part relies on another to notice its changes. */
const PROBES = [
  ["files", (view, name, from) => view.resolver().resolve(name, from)],
  ["files", (view, name, from) => view.resolver().ties(name, from)],
  ["files", (view, name, from) => view.resolver().withExtension(name, from)],
  ["paths", (view, name) => view.exists(name)],
  ["paths", (view, name) => view.hasMatch(name)],
  ["outlines", (view, name) => view.outlineAt(name)],
  ["properties", (view, name) => view.typedAt(name)],
  ["types", (view, name) => view.typedAt(name)],
  ["types", (view, name) => view.withId(name)],
  ["properties", (view) => view.ofType("arc")],
].map(([part, lookUp]) =>
  eachNote([part], ({ path, links }, view) =>
    links.map(({ link }) => {
      const answer = lookUp(view, splitLink(link).target, path);
      return { path, line: 1, key: JSON.stringify(answer, (key, it) => (key === "schema" ? 0 : it)) };
    }),
  ),
);
const CHECKS = [...PROBES, ...RULES.flatMap(({ checks = [] }) => checks)];

const path = fc.constantFrom(
  ...["v/a.md", "v/b.md", "v/c.md", "v/x/a.md", "v/y/a.md", "v/a.png", "src/s.ts", "lib/t.ts"],
);
const properties = fc.constantFrom(
  ...["type: arc", "type: arc\nstatus: active\nafter: a", "type: arc\nafter: b", "type: arc\nafter: c"],
  ...["type: lesson", "x: [", "x: y", "x: y\ntype: arc", "type: chunk\narc: a", "type: ledger\ncode: src/**"],
  ...['type: criterion\narc: "[[b]]"\ncovers: lib', "type: audit\nverdict: clean", "type: audit"],
  "type: finding\nseverity: P0\naudit: a",
);
const line = fc.constantFrom(
  ...[
    "# H",
    "## H",
    "## Goal",
    "Text ^k",
    '<a id="h"></a>',
    "<<<<<<< HEAD",
    ...NAMES.map((to) => `[[${to}]]`),
  ],
  ...["[[A.md#H]]", "[[b#H]]", "[[b#^k]]", "[[#H]]", "[t](/src/s.ts)", "[t](../lib)", "[t](b.md#h)"],
);
const lines = fc.array(line, { maxLength: 4, size: "max" }).map((all) => all.join("\n\n"));
const edit = fc.record({
  path,
  properties,
  lines,
  line,
  how: fc.constantFrom("delete", "properties", "properties", "body", "append", "append", "schema"),
  back: fc.constantFrom(1, 1, 1, 2),
});

function edited(texts, { path, how, ...drawn }) {
  const [, head = drawn.properties, body = drawn.lines] = texts[path]?.split("---\n") ?? [];
  const parts = {
    properties: [drawn.properties, body],
    body: [head, drawn.lines],
    append: [head, `${body}\n\n${drawn.line}`],
  }[how];
  return { ...texts, [path]: parts ? `---\n${parts[0].trim()}\n---\n${parts[1]}` : null };
}

const told = (complaints) => complaints.map(({ path, line, key, about }) => [path, line, key, about].join());

test("over a history that forks, no check skips a note that a change affects", () => {
  const edits = (length) => fc.array(edit, { minLength: length, maxLength: length });
  const history = fc.property(edits(10), edits(12), (first, later) => {
    const texts = first.reduce((all, one) => edited(all, { ...one, how: "body" }), {});
    const states = [{ texts, vault: vaultOf(texts) }];
    for (const step of later) {
      const { texts: old, vault: before } = states.at(-step.back) ?? states[0];
      const texts = step.how === "schema" ? old : edited(old, step);
      const config = step.how === "schema" ? CONFIGS.find((one) => one !== before.config) : before.config;
      const after = vaultOf(texts, config, before);
      states.push({ texts, vault: after });
      for (const check of CHECKS) {
        // What was skipped must be the same on both sides.
        const { now, earlier } = runNarrowed(check, before, after);
        const one = told([...runCheck(check, after), ...earlier()]).sort();
        expect(one.join("\n")).toBe(
          told([...runCheck(check, before), ...now])
            .sort()
            .join("\n"),
        );
      }
    }
  });
  fc.assert(history, { numRuns: 100, endOnFailure: true });
});

test("a check is not given a part that it did not name", () => {
  const check = eachNote(["files"], (_, view) => [view.typedAt("a.md")]);
  expect(() => runCheck(check, vaultOf({ "v/a.md": "" }))).toThrow("typedAt is not a function");
});

test("an edit is judged alone, and a run of commits passes over the vault once", () => {
  const judged = [];
  const check = eachNote(["files"], ({ path, links }, view) => {
    judged.push(path);
    for (const { link } of links) view.resolver().resolve(link, path);
    return [];
  });
  let texts = { "v/a.md": "[[d]]", "v/b.md": "[[a]]" };
  let vault = vaultOf(texts);
  const commit = (files) => {
    const before = vault;
    vault = vaultOf((texts = { ...texts, ...files }), DEFAULT_CONFIG, before);
    runNarrowed(check, before, vault);
    return judged.splice(0);
  };
  expect(commit({ "v/b.md": "See [[a]]." })).toEqual(["b.md"]);
  expect(commit({ "v/c.md": "" })).toEqual(["a.md", "b.md", "c.md"]);
  expect(commit({ "v/d.md": "" })).toEqual(["d.md", "a.md"]);
});
