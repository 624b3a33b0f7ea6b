import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ended, repository } from "../../support/project.ts";

// Backlog.md and Taskmaster wrote their own fixtures. The others follow the files of real projects.
function imported(tool) {
  const repo = repository({ "vault/nw-kb.yaml": "version: 1\n" });
  cpSync(join(import.meta.dirname, "fixtures", tool), repo.root, { recursive: true });
  repo.commit();
  repo.kb("import", ".");
  repo.git("add", "-A");
  expect(repo.json("check", "--staged").problems).toEqual([]);
  repo.commit();
  return repo;
}
const ready = (repo) => repo.json("next").chunks.map(({ title }) => title);
const arcs = (repo) =>
  repo
    .json("status")
    .arcs.map(({ title, status, criteria }) => `${title} ${status} ${criteria.length}`)
    .sort();
const DOOR = "The fan stops with the door open";

test.each([
  [
    "backlog",
    ["Drive the fan", "Add a handoff button"],
    ["Backlog active 0", "Bake evenly active 0"],
    "TASK-2",
    DOOR,
  ],
  ["spec-kit", ["Drive the fan", "Wire the lamp"], ["Bake evenly active 1"], "T002", DOOR],
  ["openspec", ["Drive the fan"], ["Add door done 1", "Bake evenly active 0"], "bake-evenly-1.2", DOOR],
  [
    "beads",
    ["Drive the fan", "Paint the door"],
    ["Backlog active 0", "Bake evenly active 1"],
    "oven-b",
    DOOR,
  ],
  ["taskmaster", ["Drive the fan", "Cut the wire"], ["master active 0"], "task-2", "2.1 Choose a fan"],
])(
  "the tasks of %s become chunks, and `next` offers those that are ready there",
  (tool, offered, goals, id, text) => {
    const repo = imported(tool);
    expect(ready(repo)).toEqual(offered);
    expect(arcs(repo)).toEqual(goals);
    expect(repo.kb("show", id)).toContain(text);
    repo.kb("import", ".");
    expect(repo.git("status", "--short")).toBe("");
  },
);

test("a task that is finished and filed away keeps its chunk", () => {
  const repo = imported("backlog");
  const name = "task-2 - Drive-the-fan.md";
  repo.write({ [`backlog/completed/${name}`]: repo.read(`backlog/tasks/${name}`).replace("To Do", "Done") });
  repo.remove(`backlog/tasks/${name}`);
  expect(repo.kb("import", "backlog")).toContain("Created nothing");
  expect(ready(repo)).toEqual(["Tune the loop", "Add a handoff button"]);
});

test("a change that is archived closes its arc", () => {
  const repo = imported("openspec");
  repo.git("mv", "openspec/changes/bake-evenly", "openspec/changes/archive/2026-02-01-bake-evenly");
  repo.commit();
  repo.kb("import", "openspec");
  expect(arcs(repo)).toEqual(["Add door done 1", "Bake evenly done 1"]);
  expect(ready(repo)).toEqual([]);
});

test("an export that cannot be read is named with its line, and none of it is imported", () => {
  const repo = repository({
    "vault/nw-kb.yaml": "version: 1\n",
    "a.jsonl": '{"id":"a","title":"A"}\n{"id":"b"}\n',
    "tasks.json": "{",
  });
  expect(repo.try(["import", "a.jsonl", "tasks.json"])).toMatchObject(
    ended(1, /a.jsonl: line 2 .*`title`[^]*tasks.json: it is not JSON[^]*Created nothing/),
  );
});
