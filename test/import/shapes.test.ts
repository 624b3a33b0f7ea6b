import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");

test.each(readdirSync(FIXTURES))("%s import to the expected notes, once", async (shape) => {
  const source = join(FIXTURES, shape, "source");
  const repo = repository({ "vault/nw-kb.yaml": "version: 1\n", "vault/Home.md": "" });
  cpSync(source, repo.root, { recursive: true });
  repo.commit();
  const report = repo.kb("import", ...readdirSync(source));

  const notes = repo.git("ls-files", "-o", "-x", "nw-kb.imported").split("\n");
  const texts = notes.map(
    (path) => `==> ${path} <==\n${repo.read(path).replace(/^(?:imported|head|updated): .*\n/gm, "")}`,
  );
  await expect([report, ...texts].join("\n")).toMatchFileSnapshot(join(FIXTURES, shape, "expected.txt"));
  expect(repo.git("diff", "--stat")).toBe("");

  repo.git("add", "-A");
  expect(repo.json("check", "--staged").problems).toEqual([]);
  repo.commit();
  expect(repo.json("check").problems).toEqual([]);
  expect(repo.kb("import", ...readdirSync(source))).toContain("Created nothing");
  expect(repo.git("status", "--short")).toBe("");
});
