// A `tasks.md` in which each checkbox is a task, as spec-kit and OpenSpec keep them.
import { groupBy } from "../../notes/group.ts";
import { nameOf } from "../../notes/resolve.ts";
import type { Span } from "../../notes/source.ts";
import { slugOf } from "../../operations/destination.ts";
import { brief } from "../../scripture/phrases.ts";
import { type Document, holds, linesOf, plain } from "../document.ts";
import { type NoteDraft, uniqueKeyMaker, wholeOf } from "../draft.ts";
import { wholeArc } from "../shapes/arc.ts";
import { isOpen, statusOfGroup, type Task, type ToolInput, type ToolOutput } from "./tasks.ts";

export interface ChecklistItem extends Span {
  /** The task's number, if it has one, and the words after it. */
  readonly id?: string;
  readonly words: string;
  readonly isTicked: boolean;
  /** The heading that it stands under. */
  readonly heading: string;
  readonly text: Span;
}

/** `number` matches a task's number at the start of its words. Indented lines belong to the item above them. */
export function itemsOf(document: Document, number: RegExp): ChecklistItem[] {
  const lines = linesOf(document, document.body);
  const BOX = /^\s*[-*+] +\[(.)\] +(?=\S)/u;
  return lines.flatMap((line, at) => {
    const box = BOX.exec(line.text);
    if (!box) return [];
    let last = at;
    while (/^\s+\S/.test(lines[last + 1]?.text ?? "") && !BOX.test(lines[last + 1]?.text ?? "")) last++;
    const end = lines[last]?.end ?? line.end;
    const words = plain(line.text.slice(box[0].length));
    const id = number.exec(words)?.[0];
    return {
      start: line.start,
      end,
      id,
      words: words.slice(id?.length).replace(/^[.:]?\s*/, ""),
      isTicked: box[1]?.toLowerCase() === "x",
      heading: plain(document.sections.findLast((section) => holds(section, line.start))?.title ?? ""),
      text: { start: line.start + box[0].length, end },
    };
  });
}

export interface ChecklistOptions {
  /** The folder's name, which sets the tasks' numbers apart from those of other lists. */
  readonly prefix: string;
  readonly arc: string;
  /** Whether an item may be worked on beside the one before it. By default each waits for the one before. */
  readonly runsBeside?: (item: ChecklistItem, previous: ChecklistItem) => boolean;
  readonly refine?: (item: ChecklistItem) => Partial<Task>;
}

/** The tasks, and the list as a note that links to them. */
export function checklistOf(
  document: Document,
  items: readonly ChecklistItem[],
  { prefix, arc, runsBeside, refine }: ChecklistOptions,
): { tasks: Task[]; list: NoteDraft } {
  const unique = uniqueKeyMaker();
  const steps: Task[][] = [];
  items.forEach((item, at) => {
    const key = unique(item.id ?? slugOf(brief(item.words, 40)));
    const previous = items[at - 1];
    if (!previous || !runsBeside?.(item, previous)) steps.push([]);
    // A step that was done out of turn must not let a later one pass an open step before it.
    const earlier = steps.slice(0, -1);
    const awaited = [
      ...(earlier.at(-1) ?? []),
      ...(item.isTicked ? [] : (earlier.findLast((step) => step.some(isOpen)) ?? [])),
    ];
    const { after = [], ...refined } = refine?.(item) ?? {};
    steps.at(-1)?.push({
      document,
      origin: `${document.source}#${key}`,
      ids: item.id ? [`${prefix}-${item.id}`, item.id] : [`${prefix}-${at + 1}`],
      title: item.words,
      status: item.isTicked ? "done" : "todo",
      arc,
      after: [...new Set([...awaited.map(({ origin }) => origin), ...after])],
      parts: [
        item.text,
        "\n\nFrom ",
        { origin: document.source },
        item.heading && `, under "${item.heading}".`,
      ],
      ...refined,
    });
  });
  const tasks = steps.flat();
  const links = items.map(({ start, end }, at) => ({
    start,
    end,
    parts: [{ origin: (tasks[at] as Task).origin, lead: "- ", original: { start, end } }],
  }));
  const list = { ...wholeOf(document, links), name: slugOf(`${prefix}-tasks`) };
  return { tasks, list: { ...list, shape: "tasks", why: "each checkbox is a task" } };
}

/** Converts each folder that a pattern matches, given the documents in it. */
export function eachFolder(
  input: ToolInput,
  pattern: RegExp,
  convert: (folder: string, documents: readonly Document[], input: ToolInput) => NoteDraft[],
): ToolOutput {
  const byFolder = groupBy(input.documents, ({ source }) => pattern.exec(source)?.[0]);
  return { drafts: [...byFolder].flatMap(([folder, own]) => (folder ? convert(folder, own, input) : [])) };
}

export const statusOfItems = (items: readonly ChecklistItem[]): string =>
  statusOfGroup(items.map(({ isTicked }) => ({ status: isTicked ? "done" : "todo" })));

/** A folder's arc, with its criteria. Where `home` is only the list of tasks, the arc is a piece of it with no text. */
export const arcOfFolder = (home: Document, options: { title: string; status: string; alias: string }) =>
  nameOf(home.source) === "tasks.md"
    ? wholeArc({ ...home, body: { start: 0, end: 0 } }, { ...options, key: options.alias })
    : wholeArc(home, options);

/** Another document of a feature's or a change's folder, as a note that is named after that folder. */
export const folderNoteOf = (document: Document, folder: string, prefix: string): NoteDraft => ({
  ...wholeOf(document),
  name: slugOf(`${prefix} ${document.source.slice(folder.length).replace(/^specs\/|\.\w+$/g, "")}`),
  why: `it belongs to ${prefix}`,
});
