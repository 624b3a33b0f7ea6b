import { Failure } from "../../errors.ts";
import { setProperties } from "../../notes/edit-properties.ts";
import { recordsFor } from "../../operations/records.ts";
import { stillThere } from "../../operations/workspace.ts";
import { fitSections } from "../../reports/budget.ts";
import { problemLine } from "../../reports/problems.ts";
import { judge } from "../../rules/judging/judge.ts";
import { isError, type Problem } from "../../rules/rule.ts";
import { CONFIG_FILE } from "../../scripture/config/config.ts";
import type { HookContext } from "./listener.ts";

const BUDGET = 2000;

async function problemsNotInHead({ workspace }: HookContext): Promise<Problem[]> {
  const change = await (await workspace()).pending();
  return judge(change.before ? { ...change, mode: "commit" } : change);
}

/** Marks the architect's acts that an agent has just written by hand, as `set` does, so that they are not taken for the architect's own. */
async function markRelayedActs(context: HookContext, path: string): Promise<void> {
  const workspace = await context.workspace();
  const change = await workspace.pending();
  const touched = new Set([change.after.prefix + path]);
  const records = recordsFor({ ...change, touched }, { agent: workspace.agent });
  for (const [note, settings] of records)
    await workspace.update(note, (text) => setProperties(stillThere(note, text), settings));
}

/** The problems that a note has just been given, and those that it causes in others, as when a linked heading is removed. */
export async function newProblemsOf(context: HookContext, path: string): Promise<string> {
  let problems: Problem[];
  try {
    await markRelayedActs(context, path);
    problems = await problemsNotInHead(context);
  } catch (error) {
    if (path === CONFIG_FILE && error instanceof Failure)
      return `nw-kb cannot read its settings: ${error.message}`;
    throw error;
  }
  const isOwn = (one: Problem): boolean =>
    one.path === path || path === CONFIG_FILE || (isError(one) && one.about === path);
  return tell(context, `problem ${path} `, problems.filter(isOwn));
}

/** The citations that the uncommitted changes to the code make false. */
export async function newFalseCitations(context: HookContext): Promise<string> {
  const problems = (await problemsNotInHead(context)).filter(({ rule }) => rule.startsWith("citation-"));
  return tell(context, "false citation ", problems);
}

/** Tells each problem once. One that was mended and comes back is new again. */
function tell({ place, memory, room }: HookContext, about: string, problems: readonly Problem[]): string {
  const keyOf = (one: Problem): string => about + JSON.stringify([one.path, one.rule, one.message]);
  const present = new Set(problems.map(keyOf));
  memory.release((key) => key.startsWith(about) && !present.has(key));
  const untold = problems.filter((one) => memory.claim(keyOf(one)));
  const heading = `nw-kb found new problems after this edit${untold.some(isError) ? ". The gate refuses a commit with an error" : ""}:`;
  const items = untold.map((one) => problemLine(one, (inVault) => place.prefix + inVault));
  return fitSections([{ heading, items, more: "nw-kb check" }], Math.min(room, BUDGET));
}
