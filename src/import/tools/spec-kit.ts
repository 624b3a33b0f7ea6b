// spec-kit: a folder for each feature, `specs/001-name/`, with `spec.md`, `plan.md` and `tasks.md`.
import { nameOf } from "../../notes/resolve.ts";
import { type Document, outermost, plain, titleIn } from "../document.ts";
import { type NoteDraft, trimmed } from "../draft.ts";
import {
  arcOfFolder,
  type ChecklistItem,
  checklistOf,
  eachFolder,
  folderNoteOf,
  itemsOf,
  statusOfItems,
} from "./checklist.ts";
import { draftsOfTasks, type Task, type ToolInput, type ToolOutput } from "./tasks.ts";

export const FEATURE_FOLDER = /^(?:.*\/)?specs\/\d+-[^/]+\//;
const TASK_ID = /^T-?\d+[\w.-]*?(?=\.?(?:[\s:]|$))/;
/** `[P]` marks a task that can run beside its neighbours, and `[US1]` its user story. */
const MARKS = /^(?:\[\w+\] *)+/;

const TICK = /\[x\]|✅/iu;

const withoutTick = (title: string): string => plain(title.replace(TICK, "").replace("[ ]", ""));
const isParallel = ({ words }: ChecklistItem): boolean => words.includes("[P]");

/** Checkboxes, as the tool's template has them. An agent sometimes gives each task a heading instead. */
function tasksIn(list: Document): ChecklistItem[] {
  const boxes = itemsOf(list, TASK_ID).filter(({ id }) => id);
  if (boxes.length > 0) return boxes;
  return outermost(list.sections.filter(({ title }) => TASK_ID.test(withoutTick(title)))).map((section) => {
    const words = withoutTick(section.title);
    const id = TASK_ID.exec(words)?.[0] ?? "";
    const text = list.prose.slice(section.start, section.end);
    const parent = list.sections.findLast(
      ({ level, start }) => level < section.level && start < section.start,
    );
    const isMarked = TICK.test(section.title) || /^\W*status\W+(?:done|complete)/im.test(text);
    return {
      ...trimmed(list, section),
      id,
      words: words.slice(id.length).replace(/^[\s:.–—-]*/, ""),
      isTicked: isMarked || (/^\s*- \[x\]/im.test(text) && !/^\s*- \[ \]/m.test(text)),
      heading: plain(parent?.title ?? ""),
      text: trimmed(list, { start: section.below, end: section.end }),
    };
  });
}

function featureAt(folder: string, documents: readonly Document[]): NoteDraft[] {
  const [spec, list] = ["spec.md", "tasks.md"].map((name) =>
    documents.find(({ source }) => source === folder + name),
  );
  const items = list ? tasksIn(list) : [];
  const home = spec ?? list;
  if (!home || (items.length === 0 && !/Feature (?:Specification|Branch)/.test(home.text))) return [];
  const feature = nameOf(folder.slice(0, -1));
  const prefix = feature.replace(/-.*/, "");
  const title = titleIn(home).replace(/^(?:Feature Specification|Tasks):\s*/i, "");
  const [whole, ...criteria] = arcOfFolder(home, { title, status: statusOfItems(items), alias: feature });
  const arc = { ...whole, name: feature };

  const refine = ({ words, start }: ChecklistItem): Partial<Task> => {
    const phase = list?.sections.findLast((section) => section.level === 2 && section.start < start);
    const priority = /\bP(\d)\b/.exec(phase?.title ?? "")?.[1];
    const needed = /depends on ([^)]*)/i.exec(words)?.[1]?.match(/T\d+\w*/g) ?? [];
    return {
      title: words.replace(MARKS, "").replace(/ *\[P\]/, ""),
      priority: priority ? Number(priority) : undefined,
      after: needed.map((id) => `${folder}tasks.md#${id}`),
    };
  };
  const runsBeside = (item: ChecklistItem, previous: ChecklistItem): boolean =>
    isParallel(item) && isParallel(previous) && item.heading === previous.heading;
  const checklist = list && checklistOf(list, items, { prefix, arc: arc.origin, runsBeside, refine });
  return [
    ...draftsOfTasks("spec-kit", [arc, ...criteria], checklist?.tasks ?? []),
    ...(checklist ? [checklist.list] : []),
    ...documents
      .filter((one) => one !== spec && one !== list)
      .map((one) => folderNoteOf(one, folder, prefix)),
  ];
}

export const specKit = (input: ToolInput): ToolOutput => eachFolder(input, FEATURE_FOLDER, featureAt);
