// Taskmaster: `.taskmaster/tasks/tasks.json`, with a list of tasks under each tag.
import * as z from "zod";
import { follow } from "../../notes/resolve.ts";
import { wholeArc } from "../shapes/arc.ts";
import { eachFile, parsed, text } from "./json.ts";
import {
  draftsOfTasks,
  isOpen,
  priorityNamed,
  sectioned,
  statusOfGroup,
  type Task,
  type ToolInput,
  type ToolOutput,
} from "./tasks.ts";

const id = z.pipe(z.union([z.string(), z.number()]), z.transform(String));
const SUBTASK = z.object({
  id,
  title: z.string(),
  status: text,
  priority: text,
  description: text,
  details: text,
  testStrategy: text,
  acceptanceCriteria: z.optional(z.union([text, z.array(z.string())])),
  dependencies: z.nullish(z.array(id)),
});
const TAG = z.object({
  tasks: z.array(SUBTASK.extend({ subtasks: z.nullish(z.array(SUBTASK)) })),
  metadata: z.optional(z.object({ description: text })),
});
type Entry = z.infer<typeof TAG>["tasks"][number];

const STATES: Readonly<Record<string, Task["status"]>> = {
  done: "done",
  completed: "done",
  cancelled: "dropped",
  "in-progress": "doing",
  review: "doing",
};
const statusOf = ({ status }: Entry): Task["status"] => STATES[status ?? ""] ?? "todo";

const textOf = (entry: Entry, subtasks: readonly Entry[] = []): string =>
  sectioned({
    "": entry.description,
    Details: entry.details,
    "Acceptance criteria": [entry.acceptanceCriteria ?? [], entry.testStrategy ?? []].flat().join("\n\n"),
    Subtasks: subtasks
      .map(
        (one) =>
          `- [${statusOf(one) === "done" ? "x" : " "}] ${entry.id}.${one.id} ${one.title}\n${textOf(one)
            .replace(/^## (.*)/gm, "**$1**")
            .replace(/^(?=.)/gm, "  ")}`,
      )
      .join("\n"),
  });

function tasksOf(source: string, tag: string, entries: readonly Entry[], input: ToolInput): Task[] {
  const originOf = (key: string): string => `${source}#${tag}/${key}`;
  const inFull = (parent: Entry, key: string): string => (key.includes(".") ? key : `${parent.id}.${key}`);
  const byKey = new Map(
    entries.flatMap((entry) => [
      [entry.id, entry] as const,
      ...(entry.subtasks ?? []).map((one) => [inFull(entry, one.id), one] as const),
    ]),
  );
  // The tool offers a task's subtasks only once it is in progress. Until then they are a list in its text.
  const isSplit = (entry: Entry): boolean =>
    entry.status === "in-progress" ||
    (entry.subtasks ?? []).some((one) => input.wasImported(originOf(inFull(entry, one.id))));
  const chunkKeyOf = (key: string): string => {
    const parent = byKey.get(key.replace(/\..*/, ""));
    return parent && !isSplit(parent) ? parent.id : key;
  };

  function taskOf(entry: Entry, parent?: Entry): Task {
    const keyOf = (own: string): string => (parent ? inFull(parent, own) : own);
    const [key, needed] = [keyOf(entry.id), (entry.dependencies ?? []).map(keyOf)];
    const listed = parent || isSplit(entry) ? [] : (entry.subtasks ?? []);
    const lost = needed.find((other) => !byKey.has(other) || byKey.get(other)?.status === "cancelled");
    const isParked = !/^(?:pending|)$/.test(entry.status ?? "");
    const isSatisfied = (other: string): boolean =>
      chunkKeyOf(other) !== other && byKey.get(other)?.status === "done";
    return {
      document: input.documentOf(source, textOf(entry, listed)),
      origin: originOf(key),
      ids: [`${tag === "master" ? "task" : tag}-${key}`, key],
      title: entry.title,
      status: statusOf(entry),
      priority: priorityNamed(entry.priority ?? parent?.priority ?? "medium"),
      arc: `${source}#${tag}`,
      after: needed.filter((other) => !isSatisfied(other)).map((other) => originOf(chunkKeyOf(other))),
      hold: isParked
        ? `it is ${entry.status ?? ""}`
        : lost && `it depends on ${lost}, which is cancelled or gone`,
    };
  }
  return entries.flatMap((entry) => {
    const parent = taskOf(entry);
    const children = ((isSplit(entry) && entry.subtasks) || []).map((one) => {
      const task = taskOf(one, entry);
      return isOpen(parent) || !isOpen(task) ? task : { ...task, status: parent.status };
    });
    return [parent, ...children];
  });
}

function taskmasterIn(source: string, json: string, input: ToolInput): ToolOutput {
  // Before it had tags, the file was one list.
  const isOneList = Array.isArray(parsed(z.looseObject({}), json, "it").tasks);
  const tags = isOneList
    ? { master: parsed(TAG, json, "it") }
    : parsed(z.record(z.string(), TAG), json, "it");
  const current =
    /"currentTag":\s*"([^"]*)"/.exec(input.read(follow("../state.json", source)) ?? "")?.[1] ?? "master";
  const lists = Object.entries(tags)
    .filter(([, { tasks }]) => tasks.length > 0)
    .map(([tag, { tasks: entries, metadata }]) => {
      const tasks = tasksOf(source, tag, entries, input);
      const status = !tasks.some(isOpen) ? statusOfGroup(tasks) : tag === current ? "active" : "planned";
      const document = input.documentOf(source, sectioned({ "": metadata?.description }));
      const [arc, ...criteria] = wholeArc(document, { title: tag, status, key: tag });
      // The tool offers only the tasks of the current tag.
      const after = status === "planned" && Object.hasOwn(tags, current) ? [`${source}#${current}`] : [];
      return { tasks, arc: [{ ...arc, relations: { after } }, ...criteria] };
    });
  const [arcs, tasks] = [lists.flatMap(({ arc }) => arc), lists.flatMap((list) => list.tasks)];
  return { drafts: draftsOfTasks("Taskmaster", arcs, tasks) };
}

export function taskmaster(input: ToolInput): ToolOutput {
  const { drafts, skipped = [] } = eachFile(input, /\.json$/, taskmasterIn);
  const copies = input.documents
    .filter(({ source }) => /(?:^|\/)\.taskmaster\/(?:tasks|templates)\//.test(source))
    .map(({ source }) => ({ source, reason: "Taskmaster made it from tasks.json, or it is a template" }));
  return { drafts, skipped: [...skipped, ...copies] };
}
