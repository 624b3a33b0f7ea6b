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

const FAN = "backlog/tasks/task-2 - Drive-the-fan.md";

test.each([
  ["backlog", "backlog/tasks/task-3 - Tune-the-loop.md"],
  ["spec-kit", "specs/001-bake-evenly/tasks.md"],
])("one file of %s, imported alone, keeps its arc and what it waits for", (tool, file) => {
  const repo = imported(tool);
  repo.kb("import", file);
  expect(repo.git("status", "--short")).toBe("");
});

test("a task that its tool releases is offered, and an answer releases no task that is held later", () => {
  const repo = imported("backlog");
  const moved = (file, from, to) => {
    repo.replace(file, from, to);
    return repo.try(["import", "backlog"]).stdout;
  };
  moved(FAN, "To Do", "Blocked");
  repo.commit();
  moved(FAN, "Blocked", "To Do");
  repo.commit();
  expect(ready(repo)).toContain("Drive the fan");

  moved(FAN, "To Do", "Blocked");
  repo.kb("review", "answer", "ask-backlog-md-tasks-on-hold", "Start it.");
  expect(moved("backlog/tasks/task-4 - Add-a-handoff-button.md", "To Do", "Blocked")).toContain(
    "cannot hold back chunk-task-4",
  );
});

test("a new task reopens a backlog that was finished, and the last column need not mean done", () => {
  const task = (id, status) => ({
    [`backlog/tasks/task-${id} - T.md`]: `---\nid: task-${id}\ntitle: T${id}\nstatus: ${status}\n---\n`,
  });
  const repo = repository({
    "vault/nw-kb.yaml": "version: 1\n",
    "backlog/config.yml": "statuses: [To Do, Done, Cancelled]\n",
    ...task(1, "Cancelled"),
  });
  repo.commit();
  repo.kb("import", "backlog");
  repo.commit();
  expect(repo.read("vault/chunks/chunk-task-1-t1.md")).toContain("status: dropped");
  repo.write(task(2, "To Do"));
  repo.kb("import", "backlog");
  expect(ready(repo)).toEqual(["T2"]);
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
