import { expect, test } from "vitest";
import { parse } from "yaml";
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
