import { expect, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { basesFor } from "../../src/setup/obsidian-bases.ts";
import { project, repository } from "../support/project.ts";

const settings = (repo, name) => JSON.parse(repo.read(`vault/.obsidian/${name}.json`));

test("init adds the plugin, colours and Bases to the user's own settings, and git sees no built or workspace file", () => {
  const own = { query: "tag:#mine", color: { a: 1, rgb: 1 } };
  const repo = project({
    "vault/.obsidian/community-plugins.json": '\uFEFF["dataview"]',
    "vault/.obsidian/graph.json": JSON.stringify({ scale: 2, colorGroups: [own] }),
    "vault/.obsidian/.gitignore": "cache\r\nother",
    "vault/.obsidian/workspace.json": "{}",
    "vault/bases/Findings.base": "views: []\n",
  });
  expect(settings(repo, "community-plugins")).toEqual(["dataview", "nw-kb"]);
  expect(settings(repo, "plugins/nw-kb/manifest")).toMatchObject({ id: "nw-kb", name: "Nightwatch" });
  expect(repo.read("vault/.obsidian/plugins/nw-kb/main.js")).toMatch(
    /# fuse.js .*\(Apache-2.0\)\s+Apache License/,
  );
  const { scale, colorGroups } = settings(repo, "graph");
  expect([scale, colorGroups[0]]).toEqual([2, own]);
  expect(colorGroups.map(({ query }) => query)).toContain('[type:"decision"]');
  expect(repo.read("vault/bases/Findings.base")).toBe("views: []\n");
  expect(repo.read("vault/.obsidian/.gitignore")).toMatch(/^cache\r\nother\r\n/);
  expect(repo.git("ls-files", "vault/.obsidian")).not.toMatch(/workspace|plugins\//);
  expect(repo.json("check").problems).toEqual([]);
  expect(repo.json("init").written).toEqual([]);

  repo.kb("uninstall");
  expect(repo.has("vault/.obsidian/plugins/nw-kb")).toBe(false);
  expect(settings(repo, "community-plugins")).toEqual(["dataview"]);
});

/** Whether a Base's filter passes a note, by the functions as Obsidian's help describes them. */
function passes(base, filter, note, embedder) {
  if (typeof filter !== "string")
    return (filter.and ?? filter.or)[filter.and ? "every" : "some"]((one) =>
      passes(base, one, note, embedder),
    );
  const source = filter
    .replaceAll("formula.type", base.formulas.type)
    .replaceAll("if(", "either(")
    .replaceAll(".contains(", ".includes(")
    .replaceAll(".lower(", ".toLowerCase(");
  const scope = {
    note,
    file: { inFolder: () => false },
    list: (value) => [value].flat(),
    either: (condition, yes, no) => (condition ? yes : no),
  };
  return new Function(...Object.keys(scope), `return ${source}`).apply(embedder, Object.values(scope));
}

test("Arc.base lists what nw-kb takes for an arc's work, and all of it when opened alone", () => {
  const base = parse(basesFor(DEFAULT_CONFIG.schema)["bases/Arc.base"]);
  const [arc, alone] = [
    { file: { basename: "arc-a", ext: "md" } },
    { file: { basename: "Arc", ext: "base" } },
  ];
  const notes = [
    { type: "criterion", arc },
    { type: "Chunk", arc: "arc-a" },
    { Type: ["chunk"], Arc: "Arc-A" },
    { type: "chunk", arc: "arc-b" },
    { type: "finding", arc },
  ];
  const listed = (embedder) =>
    notes.map((note) => passes(base, { and: [base.filters, base.views[0].filters] }, note, embedder));
  expect(listed(arc)).toEqual([true, true, true, false, false]);
  expect(listed(alone)).toEqual([true, true, true, true, false]);
});

test("a damaged settings file is named and left alone, and the rest is set up", () => {
  const repo = repository({ "vault/.obsidian/graph.json": "{ half" });
  expect(repo.kb("init")).toMatch(/graph.json is not as Obsidian writes it/);
  expect(repo.read("vault/.obsidian/graph.json")).toBe("{ half");
  expect(settings(repo, "community-plugins")).toEqual(["nw-kb"]);
});

test("Bases and colours speak in the project's own names", () => {
  const repo = project({
    "vault/nw-kb.yaml": "types:\n  finding: { aka: [bug], properties: { ledger: { aka: [surface] } } }\n",
  });
  const { filters, views } = parse(repo.read("vault/bases/Findings.base"));
  expect(filters.and[0]).toContain('["bug","finding"]');
  expect(views[0].order).toContain("surface");
  expect(repo.read("vault/.obsidian/graph.json")).toContain(String.raw`[type:\"bug\"] OR [type:\"finding\"]`);
});
