// OpenSpec: a folder for each change, `openspec/changes/NAME/`, with `proposal.md` and `tasks.md`.
import { nameOf } from "../../notes/resolve.ts";
import { slugOf } from "../../operations/destination.ts";
import { capitalised } from "../../scripture/phrases.ts";
import type { Document } from "../document.ts";
import { type NoteDraft, withProperties } from "../draft.ts";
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

export const CHANGE_FOLDER = /^(?:.*\/)?openspec\/changes\/(?:archive\/)?[^/]+\//;
const TASK_ID = /^\d+(?:\.\w+)*(?=[.:]?\s)/;

function changeAt(folder: string, documents: readonly Document[], { wasImported }: ToolInput): NoteDraft[] {
  const [proposal, list] = ["proposal.md", "tasks.md"].map((name) =>
    documents.find(({ source }) => source === folder + name),
  );
  const home = proposal ?? list;
  if (!home) return [];
  const isArchived = folder.includes("changes/archive/");
  const name = nameOf(folder.slice(0, -1));
  const change = name.replace(/^\d{4}-\d\d-\d\d-/, "");
  // The tasks of a change that was archived before it came here stay in their list.
  const items =
    list && (!isArchived || wasImported(`${folder.replace(`archive/${name}`, change)}tasks.md`))
      ? itemsOf(list, TASK_ID)
      : [];
  const status = isArchived ? "done" : statusOfItems(items);
  const title = capitalised(change.replaceAll("-", " "));
  const [whole, ...criteria] = arcOfFolder(home, { title, status, alias: change });
  const why = isArchived ? "OpenSpec has archived it" : undefined;
  const arc = { ...whole, name: slugOf(change), why };
  const refine = ({ isTicked }: ChecklistItem): Partial<Task> =>
    isArchived && !isTicked ? { status: "dropped" } : {};
  const checklist =
    list && items.length > 0
      ? checklistOf(list, items, { prefix: change, arc: arc.origin, refine })
      : undefined;
  const others = documents
    .filter((one) => one !== proposal && one !== checklist?.list.document)
    .map((one) => withProperties(folderNoteOf(one, folder, change), isArchived ? { history: "true" } : {}));
  return [
    ...draftsOfTasks("OpenSpec", [arc, ...criteria], checklist?.tasks ?? []),
    ...(checklist ? [checklist.list] : []),
    ...others,
  ];
}

export const openSpec = (input: ToolInput): ToolOutput => eachFolder(input, CHANGE_FOLDER, changeAt);
