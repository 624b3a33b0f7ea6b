import { Failure } from "../../errors.ts";
import { fitSections } from "../../reports/budget.ts";
import { problemLine } from "../../reports/problems.ts";
import { judge } from "../../rules/judging/judge.ts";
import { isError, type Problem } from "../../rules/rule.ts";
import { CONFIG_FILE } from "../../scripture/config/config.ts";
import type { HookContext } from "./listener.ts";

const BUDGET = 2000;

/** The problems that HEAD does not have: in this note, and those that it causes in others, as when a linked heading is removed. */
async function problemsFrom({ workspace }: HookContext, path: string): Promise<Problem[]> {
  const change = await (await workspace()).pending();
  const problems = await judge(change.before ? { ...change, mode: "commit" } : change);
  return problems.filter(
    (one) => one.path === path || path === CONFIG_FILE || (isError(one) && one.about === path),
  );
}

/** The problems that a note has just been given. One that was mended and comes back is new again. */
export async function newProblemsOf(context: HookContext, path: string): Promise<string> {
  const { place, memory, room } = context;
  let problems: Problem[];
  try {
    problems = await problemsFrom(context, path);
  } catch (error) {
    if (path === CONFIG_FILE && error instanceof Failure)
      return `nw-kb cannot read its settings: ${error.message}`;
    throw error;
  }
  const about = `problem ${path} `;
  const keyOf = (one: Problem): string => about + JSON.stringify([one.path, one.rule, one.message]);
  const present = new Set(problems.map(keyOf));
  memory.release((key) => key.startsWith(about) && !present.has(key));
  const untold = problems.filter((one) => memory.claim(keyOf(one)));
  const heading = `nw-kb found new problems after this edit${untold.some(isError) ? ". The gate refuses a commit with an error" : ""}:`;
  const items = untold.map((one) => problemLine(one, (inVault) => place.prefix + inVault));
  return fitSections([{ heading, items, more: "nw-kb check" }], Math.min(room, BUDGET));
}
