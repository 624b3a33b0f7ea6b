import { z } from "zod";
import { assign, type Assignment, parseAssignment } from "../operations/assignments.ts";
import { announce } from "../crew/remote/decide.ts";
import { statusInCrew } from "../crew/status.ts";
import { create } from "../operations/create.ts";
import { findTyped } from "../operations/find.ts";
import { handOff } from "../operations/handoff.ts";
import { log } from "../operations/log.ts";
import { setClaiming } from "../crew/chunks/start-arc.ts";
import { showAcrossLines } from "../review/show.ts";
import type { WriteResult } from "../operations/trial.ts";
import { fromRoot, projectRoot } from "../workspace/place.ts";
import { fitSections } from "../reports/budget.ts";
import { handoffReport } from "../reports/handoff.ts";
import { problemLine } from "../reports/problems.ts";
import { searchText } from "../reports/search.ts";
import { showText } from "../reports/show.ts";
import { arcsText, statusText } from "../reports/status-text.ts";
import { arcRow } from "../reports/status.ts";
import { askedFor, why } from "../operations/why.ts";
import { whyText } from "../reports/why.ts";
import { DEFAULT_LIMIT, search } from "../store/search/search.ts";
import type { IndexedWorkspace } from "../store/workspace.ts";
import { digestOf } from "../hooks/digest.ts";
import { CREW_TOOLS } from "./crew-tools.ts";
import { BUDGET, type Tool, tool, writingTool } from "./tool.ts";

const budget = z.int().min(1).max(50_000).optional().describe("The most characters");
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const properties = z
  .record(z.string(), z.union([scalar, z.array(scalar)]))
  .describe('A relation takes ids. "" removes a property; "KEY+" adds to a list and "KEY-" takes from it');

const assignmentsOf = (given: z.infer<typeof properties> = {}): Assignment[] =>
  Object.entries(given).flatMap(([name, value]) => {
    const { key, operator } = parseAssignment(`${name}=`);
    if (!Array.isArray(value)) return { key, operator, value: String(value) };
    // Item by item, so that a comma in one does not split it.
    const items = value.map((item): Assignment => ({
      key,
      operator: operator === "-=" ? "-=" : "+=",
      value: String(item),
    }));
    return [...(operator === "=" ? assign({ [key]: "" }) : []), ...items];
  });

const locator =
  ({ place }: IndexedWorkspace) =>
  (path: string) =>
    place.prefix + path;

function wrote(workspace: IndexedWorkspace, did: string, { id, path, problems }: WriteResult): string {
  const items = [
    `${did} ${id} (${locator(workspace)(path)})`,
    ...problems.map((one) => problemLine(one, locator(workspace))),
  ];
  return fitSections([{ items, more: "nw-kb check" }], BUDGET);
}

/** There is no `verify`: a tool that a client may allow once and for all must not run a note's command. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  search: tool(
    'Search the notes, by words or a question. Operators: "a phrase", -word, tag:, path:, PROPERTY:VALUE (type:finding status:open).',
    { query: z.string(), limit: z.int().min(1).max(100).optional(), budget },
    async (workspace, { query, limit = DEFAULT_LIMIT, budget = BUDGET }) => {
      const found = await search(await workspace.index(), query, { limit });
      const text = searchText(found, { budget, locate: locator(workspace) });
      return text || (found.results.length === 0 ? "No notes match." : "");
    },
  ),
  show: tool(
    "Read a note (ID) or a section (ID#HEADING), with its relations both ways.",
    { id: z.string(), budget },
    async (workspace, { id, budget = BUDGET }) =>
      showText(await showAcrossLines(workspace, id), budget, locator(workspace)),
  ),
  why: tool(
    "What governs this code: invariants, decisions, lessons and open findings.",
    {
      paths: z.array(z.string()).min(1).describe("Files, folders or FILE#SYMBOL, from the repository's root"),
      budget,
    },
    async (workspace, { paths, budget = BUDGET }) => {
      const { place } = workspace;
      const asked = paths
        .map(askedFor)
        .map((one) => ({ ...one, path: fromRoot(place, one.path, projectRoot(place)) }));
      return whyText(await why(workspace, asked), budget);
    },
  ),
  digest: tool(
    "What you must know now: your handoff, the goal, unmet exit criteria, what comes next.",
    { budget },
    (workspace, { budget }) => digestOf(workspace, budget),
  ),
  status: tool(
    "The roadmap with each exit criterion's state, or one arc in full.",
    { arc: z.string().optional(), budget },
    async (workspace, { arc, budget = BUDGET }) => {
      if (!arc) return statusText(await statusInCrew(workspace), budget);
      const scripture = await workspace.scripture({ typedOnly: true });
      return arcsText([arcRow(scripture, findTyped(scripture, arc, "arc"))], budget);
    },
  ),
  new: writingTool(
    "Write a new note: a decision, finding, question, lesson, ledger, arc, chunk, criterion or other type.",
    {
      type: z.string(),
      title: z.string(),
      body: z.string().optional(),
      properties: properties.optional(),
      id: z.string().optional(),
    },
    async (workspace, { properties, ...draft }) => {
      const written = await create(workspace, { ...draft, assignments: assignmentsOf(properties) });
      return wrote(workspace, "Created", written) + (await announce(workspace, written.path));
    },
  ),
  set: writingTool(
    "Change a note's properties, unless the commit gate would refuse that.",
    { id: z.string(), properties },
    async (workspace, { id, properties }) =>
      wrote(workspace, "Updated", await setClaiming(workspace, id, assignmentsOf(properties))),
  ),
  log: writingTool("Add an entry to today's journal.", { text: z.string() }, async (workspace, { text }) =>
    wrote(workspace, "Logged in", await log(workspace, text)),
  ),
  handoff: writingTool(
    "Write what your next context must know: where the work stands (now), what is next, what to keep in mind. With no arguments, read it.",
    { now: z.string().optional(), next: z.string().optional(), keep: z.string().optional() },
    async (workspace, parts) => {
      if (Object.keys(parts).length > 0)
        return wrote(workspace, "Handed off in", await handOff(workspace, parts));
      const { text } = handoffReport(
        await workspace.scripture({ typedOnly: true, noCode: true }),
        workspace.agent,
      );
      return fitSections([{ items: text.split("\n"), more: "nw-kb handoff" }], 2 * BUDGET);
    },
  ),
  ...CREW_TOOLS,
};
