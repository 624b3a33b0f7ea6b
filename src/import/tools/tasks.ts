// What the other tools have in common: tasks in groups, which become chunks in arcs.
import { groupBy } from "../../notes/group.ts";
import { slugOf } from "../../operations/destination.ts";
import { brief, count, some } from "../../scripture/phrases.ts";
import type { Document } from "../document.ts";
import { type NoteDraft, statusIn, wholeOf, withProperties } from "../draft.ts";
import type { Skipped } from "../files.ts";

export interface ToolInput {
  readonly documents: readonly Document[];
  /** The text of each JSON source, by its path. */
  readonly data: ReadonlyMap<string, string>;
  /** Every file of the repository, sorted. */
  readonly paths: readonly string[];
  /** A file of the tool's that need not be among the sources, such as its settings. */
  readonly read: (path: string) => string | undefined;
  /** Reads text that was put together from a source's data. */
  readonly documentOf: (source: string, markdown: string) => Document;
  readonly wasImported: (origin: string) => boolean;
  readonly now: Date;
}

/** A document that is the source of no draft, and is not skipped, is imported like any other. */
export interface ToolOutput {
  readonly drafts: readonly NoteDraft[];
  readonly skipped?: readonly Skipped[];
}

export interface Task {
  readonly document: Document;
  readonly origin: string;
  /** The names that the tool knows it by. The first is unique. */
  readonly ids: readonly string[];
  readonly title: string;
  readonly status: "todo" | "doing" | "done" | "dropped";
  /** 0 comes first. */
  readonly priority?: number;
  readonly owner?: string;
  /** The origin of its arc. */
  readonly arc: string;
  /** The origins of the tasks that it waits for. */
  readonly after?: readonly string[];
  /** Why the tool would not start it, where that is no other task. */
  readonly hold?: string;
  readonly parts?: NoteDraft["parts"];
  readonly remarks?: readonly string[];
}

const PRIORITIES = ["critical", "high", "medium", "low"];

export const priorityNamed = (word = ""): number | undefined =>
  PRIORITIES.includes(word.toLowerCase()) ? PRIORITIES.indexOf(word.toLowerCase()) : undefined;

export const isOpen = ({ status }: Pick<Task, "status">): boolean => status === "todo" || status === "doing";

/** Markdown with a heading for each text that is not empty. The one without a name comes first, under none. */
export const sectioned = (sections: Readonly<Record<string, string | null | undefined>>): string =>
  Object.entries(sections)
    .flatMap(([heading, text]) => (text?.trim() ? `\n${heading && `## ${heading}\n\n`}${text.trim()}\n` : []))
    .join("");

export const statusOfGroup = (tasks: readonly Pick<Task, "status">[]): string =>
  tasks.length > 0 && !tasks.some(isOpen)
    ? "done"
    : tasks.some(({ status }) => status === "doing" || status === "done")
      ? "active"
      : "planned";

/** The gate refuses a circle of dependencies, so the link that closes one is dropped, and its task is held. */
function withoutCircles(tasks: readonly Task[]): Task[] {
  const byOrigin = new Map(tasks.map((task) => [task.origin, task]));
  const visits = new Map<string, "under way" | Task>();
  const visit = (task: Task | undefined): void => {
    if (!task || visits.has(task.origin)) return;
    visits.set(task.origin, "under way");
    const after = (task.after ?? []).filter((origin) => visits.get(origin) !== "under way");
    for (const origin of after) visit(byOrigin.get(origin));
    const isCut = after.length < (task.after?.length ?? 0);
    visits.set(task.origin, isCut ? { ...task, after, hold: "its dependencies go in a circle" } : task);
  };
  tasks.forEach(visit);
  return tasks.map(({ origin }) => visits.get(origin) as Task);
}

const chunkOf = (task: Task): NoteDraft => ({
  document: task.document,
  origin: task.origin,
  type: "chunk",
  name: slugOf(brief(`${task.ids[0] ?? ""} ${task.title}`, 60)),
  properties: {
    title: brief(task.title, 200) || task.ids[0],
    status: task.status,
    priority: task.priority?.toString(),
    // An owner would keep a chunk that nobody has begun from every other agent.
    owner: task.status === "doing" ? task.owner : undefined,
    aliases: task.ids,
  },
  relations: { arc: [task.arc], after: task.after ?? [] },
  parts: task.parts ?? wholeOf(task.document).parts,
  remarks: task.remarks,
});

/** Ends the origin of the question that blocks the tasks on hold. */
export const HELD = "#held";

/** A chunk has no state for "on hold". One question blocks all such chunks, so that `next` does not offer them. */
function questionAbout(tool: string, document: Document, held: readonly Task[]): NoteDraft {
  const title = `Should the tasks that ${tool} held back be started?`;
  return {
    document,
    origin: document.source + HELD,
    type: "question",
    name: slugOf(`${tool} tasks on hold`),
    properties: { title, status: "open" },
    relations: { blocks: held.map(({ origin }) => origin) },
    parts: [
      "An answer releases them all. To release only one, take it out of `blocks`.\n",
      ...held.flatMap(({ origin, hold }) => ["\n- ", { origin }, `: ${hold ?? ""}`]),
    ],
    why: "the tool would not start these tasks",
    remarks: [`blocks ${count(held.length, "task")} on hold: ${some(held.map(({ ids }) => ids[0] ?? ""))}`],
  };
}

/** The arcs and their criteria as given, with a chunk for each task. An arc with open tasks is not done. */
export function draftsOfTasks(tool: string, arcs: readonly NoteDraft[], given: readonly Task[]): NoteDraft[] {
  const tasks = withoutCircles(given);
  const byArc = groupBy(tasks, ({ arc }) => arc);
  const held = tasks.filter(({ hold, status }) => hold && status === "todo");
  const settled = arcs.map((arc) => {
    if (arc.type !== "arc") return arc;
    const own = byArc.get(arc.origin) ?? [];
    const open = own.filter(isOpen).length;
    const why = arc.why ?? `${tool} has ${count(own.length, "task")} in it, ${open} open`;
    const isReopened = open > 0 && /^(?:done|dropped)$/.test(statusIn(arc));
    if (!isReopened) return { ...arc, why };
    const remarks = [`is closed in ${tool}, but has open tasks: active`];
    return { ...withProperties(arc, { status: "active" }), why, remarks };
  });
  const home = arcs.at(-1)?.document;
  return [
    ...settled,
    ...tasks.map(chunkOf),
    ...(home && held.length > 0 ? [questionAbout(tool, home, held)] : []),
  ];
}
