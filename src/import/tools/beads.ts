// Beads: the JSONL that `bd export` writes, with one issue on a line.
import * as z from "zod";
import { groupBy, reachable } from "../../notes/group.ts";
import { count } from "../../scripture/phrases.ts";
import { wholeArc } from "../shapes/arc.ts";
import { eachFile, parsed, text } from "./json.ts";
import {
  draftsOfTasks,
  sectioned,
  statusOfGroup,
  type Task,
  type ToolInput,
  type ToolOutput,
} from "./tasks.ts";

const ISSUE = z.object({
  id: z.string(),
  title: z.string(),
  status: text,
  priority: z.nullish(z.number()),
  issue_type: text,
  assignee: text,
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  close_reason: text,
  defer_until: text,
  pinned: z.nullish(z.boolean()),
  ephemeral: z.nullish(z.boolean()),
  labels: z.nullish(z.array(z.string())),
  comments: z.nullish(z.array(z.object({ author: text, text }))),
  dependencies: z.nullish(z.array(z.object({ depends_on_id: z.string(), type: text }))),
});
type Issue = z.infer<typeof ISSUE>;

const NOT_WORK = /^(?:merge-request|gate|molecule|message|agent|role|rig)$/;
const BLOCKING = /^(?:blocks|conditional-blocks|waits-for)$/;

const isWork = ({ ephemeral, issue_type, status }: Issue): boolean =>
  !ephemeral && status !== "tombstone" && !NOT_WORK.test(issue_type ?? "");
const isEpic = (issue: Issue): boolean => issue.issue_type === "epic" && isWork(issue);
const isClosed = ({ status }: Issue): boolean => /^(?:closed|done|tombstone)$/.test(status ?? "");
const statusOf = (issue: Issue): Task["status"] =>
  isClosed(issue) ? "done" : /^(?:in_progress|hooked)$/.test(issue.status ?? "") ? "doing" : "todo";

const textOf = (issue: Issue): string =>
  sectioned({
    "": issue.description,
    Design: issue.design,
    "Acceptance criteria": issue.acceptance_criteria,
    Notes: issue.notes,
    Labels: issue.labels?.join(", "),
    Comments: issue.comments?.map(({ author, text }) => `${author ?? "Someone"}: ${text ?? ""}`).join("\n\n"),
    Closed: issue.close_reason,
  });

function beadsIn(source: string, jsonl: string, { documentOf, now }: ToolInput): ToolOutput {
  // An export may also hold an agent's memories, which say so in `_type`.
  const lines = jsonl
    .split("\n")
    .flatMap((line, at) =>
      line.trim() && !/"_type": ?"(?!issue")/.test(line) ? parsed(ISSUE, line, `line ${at + 1}`) : [],
    );
  const byId = new Map(lines.map((issue) => [issue.id, issue]));
  const issues = [...byId.values()];
  const linked = ({ dependencies }: Issue, kind: RegExp): Issue[] =>
    (dependencies ?? []).flatMap(
      ({ depends_on_id, type }) => (kind.test(type ?? "blocks") && byId.get(depends_on_id)) || [],
    );

  const withParents = (issue: Issue): Issue[] => [
    ...reachable([issue], (one) => linked(one, /^parent-child$/)),
  ];
  const originOf = ({ id }: Pick<Issue, "id">): string => `${source}#${id}`;
  const work = issues.filter((issue) => isWork(issue) && !isEpic(issue));
  const byEpic = groupBy(work, (issue) => withParents(issue).find(isEpic));
  const isDeferred = ({ status, defer_until }: Issue): boolean =>
    status === "deferred" || Date.parse(defer_until ?? "") > now.getTime();

  const tasks = work.map((issue): Task => {
    const lineage = withParents(issue);
    // What blocks an open parent blocks its children, and an open epic stands for its tasks.
    const blockers = lineage
      .filter((one) => one === issue || !isClosed(one))
      .flatMap((one) => linked(one, BLOCKING));
    const tasksOf = (one: Issue): Issue[] =>
      isEpic(one) ? (isClosed(one) ? [] : (byEpic.get(one) ?? [])) : [one].filter(isWork);
    const outside = blockers.find((one) => !isClosed(one) && tasksOf(one).every(isClosed));
    const isParked = issue.pinned === true || (issue.status ?? "open") !== "open";
    return {
      document: documentOf(source, textOf(issue)),
      origin: originOf(issue),
      ids: [issue.id],
      title: issue.title,
      status: statusOf(issue),
      priority: issue.priority ?? 0,
      owner: issue.assignee ?? undefined,
      arc: originOf(lineage.find(isEpic) ?? { id: "backlog" }),
      after: blockers.flatMap(tasksOf).map(originOf),
      hold: lineage.some(isDeferred)
        ? "it is deferred"
        : isParked
          ? `it is ${issue.pinned ? "pinned" : (issue.status ?? "")}`
          : outside && `it waits for ${outside.id}`,
    };
  });
  const statusAt = (id: string): string => statusOfGroup(tasks.filter(({ arc }) => arc === originOf({ id })));
  const arcs = issues.filter(isEpic).flatMap((epic) => {
    const hasBegun = statusOf(epic) === "doing" || statusAt(epic.id) !== "planned";
    const status = isClosed(epic) ? "done" : hasBegun ? "active" : "planned";
    return wholeArc(documentOf(source, textOf(epic)), {
      title: epic.title,
      status,
      key: epic.id,
      alias: epic.id,
    });
  });
  const rest = wholeArc(documentOf(source, "The issues that are in no epic."), {
    title: "Backlog",
    status: statusAt("backlog"),
    key: "backlog",
  });
  const left = issues.filter((issue) => !isWork(issue)).length;
  const reason = `only its ${count(left, "issue")} that Beads marks as ephemeral, deleted or no work`;
  return {
    drafts: draftsOfTasks("Beads", [...arcs, ...(byEpic.has(undefined) ? rest : [])], tasks),
    skipped: left > 0 ? [{ source, reason }] : [],
  };
}

export const beads = (input: ToolInput): ToolOutput => eachFile(input, /\.jsonl$/, beadsIn);
