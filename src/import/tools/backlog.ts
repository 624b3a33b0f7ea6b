// Backlog.md: a Markdown file for each task and each milestone, under `backlog/`.
import { parseDocument } from "yaml";
import { groupBy } from "../../notes/group.ts";
import { propertyOf, textsOf } from "../../notes/note.ts";
import { nameOf } from "../../notes/resolve.ts";
import { frontmatterSpan } from "../../notes/source.ts";
import { pathsUnder } from "../../scripture/globs.ts";
import { type Document, stemOf } from "../document.ts";
import { type NoteDraft, wholeOf } from "../draft.ts";
import { wholeArc } from "../shapes/arc.ts";
import {
  draftsOfTasks,
  priorityNamed,
  statusOfGroup,
  type Task,
  type ToolInput,
  type ToolOutput,
} from "./tasks.ts";

/** Groups: the folders above, and the kind of file. A file is named `task-12 - Title.md`. */
const FILE = /^((?:.*\/)?)(tasks|completed|drafts|milestones)\/[a-z]+-[\d.]+ - [^/]*\.md$/i;
const locationOf = ({ source }: Document) => {
  const [, above = "", kind] = FILE.exec(source) ?? [];
  return { isArchived: /(?:^|\/)archive\/$/.test(above), kind };
};

/** The folder of the backlog that a task or a milestone belongs to. */
export const backlogOf = (source: string): string | undefined =>
  FILE.exec(source)?.[1]?.replace(/(?<=^|\/)archive\/$/, "");

const valuesIn = ({ facts }: Document, key: string): string[] => textsOf(propertyOf(facts, key));
const idOf = (document: Document): string =>
  valuesIn(document, "id")[0] ?? stemOf(document.source).split(" ")[0] ?? "";
const titleOf = (document: Document): string =>
  valuesIn(document, "title")[0] ??
  stemOf(document.source)
    .replace(/^\S+ - /, "")
    .replaceAll("-", " ");
/** A project may have changed its prefix or its padding since a dependency was written. */
const numberOf = (id: string): string => id.replace(/^[a-z]+-|(?<!\d)0+(?=\d)/gi, "");

/** The tool writes `assignee: @kim` and `[@kim]`, which are not YAML. */
function readable(document: Document, { documentOf }: ToolInput): Document {
  const end = frontmatterSpan(document.text)?.end ?? 0;
  const head = document.text.slice(0, end).replace(/(?<=(?:^\w+:|^ *-|[[,]) *)@[^\s,\]]+/gm, '"$&"');
  return document.facts.faults.length > 0
    ? documentOf(document.source, head + document.text.slice(end))
    : document;
}

/** The board's columns: the first holds what is to do, and the last what is done. */
function statusesIn(settings: string | undefined): string[] {
  const { statuses } = (parseDocument(settings ?? "").toJS() ?? {}) as { statuses?: unknown };
  const names = Array.isArray(statuses) && statuses.length > 0 ? statuses : ["To Do", "In Progress", "Done"];
  return names.map((name) => String(name).toLowerCase());
}

function stateOf(document: Document, statuses: readonly string[]): Pick<Task, "status" | "hold" | "remarks"> {
  const { kind, isArchived } = locationOf(document);
  const stated = valuesIn(document, "status")[0] ?? "";
  const word = stated.toLowerCase();
  if (/won['’]?t|cancel|reject/.test(word)) return { status: "dropped" };
  if (kind === "completed" || word === "done") return { status: "done" };
  const isHeld = /block|hold|wait/.test(word);
  // A board may have a column such as "Icebox" after "Done".
  if (word === statuses.at(-1) && !isHeld)
    return {
      status: "done",
      remarks: statuses.includes("done") ? [`has the status "${stated}", the board's last: done`] : [],
    };
  if (isArchived) return { status: "dropped" };
  if (/progress|doing|review|testing/.test(word)) return { status: "doing" };
  if (isHeld) return { status: "todo", hold: `its status is ${stated}` };
  const isKnown = word === statuses[0] || /^(?:to ?do|backlog|ready|)$/.test(word);
  return {
    status: "todo",
    remarks: isKnown ? [] : [`has the status "${stated}", which was not understood: todo`],
  };
}

function backlogAt(root: string, documents: readonly Document[], input: ToolInput): NoteDraft[] {
  const ofKind = (kind: RegExp) => documents.filter((one) => kind.test(locationOf(one).kind ?? ""));
  const [files, milestones] = [ofKind(/tasks|completed/), ofKind(/milestones/)];
  const settings = [`${root}config.yml`, root.replace(/[^/]*\/$/, "backlog.config.yml")].find(input.read);
  const statuses = statusesIn(settings && input.read(settings));
  const byNumber = groupBy(
    files.filter((one) => !locationOf(one).isArchived),
    (one) => numberOf(idOf(one)),
  );
  const completed = new Set(
    pathsUnder(input.paths, `${root}completed`).map((path) => numberOf(nameOf(path).split(" ")[0] ?? "")),
  );
  // A milestone that has no file of its own is a piece of the settings.
  const home = input.documentOf(settings ?? files[0]?.source ?? root, "");
  const unfiled = new Map<string, string>();
  function arcFor(document: Document): string {
    const parent = byNumber.get(numberOf(valuesIn(document, "parent_task_id")[0] ?? ""))?.[0];
    const name =
      valuesIn(document, "milestone")[0] ?? (parent && valuesIn(parent, "milestone")[0]) ?? "Backlog";
    const file = milestones.find((one) =>
      [idOf(one), titleOf(one)].some((own) => own.toLowerCase() === name.toLowerCase()),
    );
    if (!file) unfiled.set(`${home.source}#${name}`, name);
    return file?.source ?? `${home.source}#${name}`;
  }

  const tasks = files.map((document): Task => {
    const needed = valuesIn(document, "dependencies");
    const missing = needed.find(
      (id) => byNumber.get(numberOf(id))?.length !== 1 && !completed.has(numberOf(id)),
    );
    return {
      document,
      origin: document.source,
      ids: [idOf(document)],
      title: titleOf(document),
      priority: priorityNamed(valuesIn(document, "priority")[0]),
      owner: valuesIn(document, "assignee")[0]?.replace(/^@/, ""),
      arc: arcFor(document),
      after: needed.flatMap((id) => byNumber.get(numberOf(id)) ?? []).map(({ source }) => source),
      hold: missing && `it depends on ${missing}, which names no single task`,
      ...stateOf(document, statuses),
    };
  });
  const statusOf = (origin: string): string => statusOfGroup(tasks.filter(({ arc }) => arc === origin));
  const arcs = [
    ...milestones.flatMap((document) => {
      const status =
        locationOf(document).isArchived && statusOf(document.source) === "planned"
          ? "dropped"
          : statusOf(document.source);
      return wholeArc(document, { title: titleOf(document), status, alias: idOf(document) });
    }),
    ...[...unfiled].flatMap(([origin, title]) =>
      wholeArc(home, { title, key: title, status: statusOf(origin) }),
    ),
  ];
  const drafts = ofKind(/drafts/).map((document) => ({
    ...wholeOf(document),
    why: "it is only a draft of a task",
  }));
  return [...draftsOfTasks("Backlog.md", arcs, tasks), ...drafts];
}

export function backlog(input: ToolInput): ToolOutput {
  const own = input.documents.filter(({ source, text }) => FILE.test(source) && frontmatterSpan(text));
  const byRoot = groupBy(
    own.map((document) => readable(document, input)),
    ({ source }) => backlogOf(source) ?? "",
  );
  return { drafts: [...byRoot].flatMap(([root, documents]) => backlogAt(root, documents, input)) };
}
