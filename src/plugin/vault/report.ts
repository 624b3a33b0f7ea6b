import type { Workspace } from "../../operations/workspace.ts";
import { type Status, statusReport } from "../../reports/status.ts";
import { judge } from "../../rules/judging/judge.ts";
import type { Problem } from "../../rules/rule.ts";
import { criteriaOf } from "../../scripture/criteria.ts";
import { type Drifts, ledgerShare } from "../../scripture/ledgers.ts";
import type { Plan } from "../../scripture/query/states.ts";
import { referrers, relationKeys } from "../../scripture/relations.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { unconfirmedActs } from "../../scripture/standing.ts";
import type { Pace } from "./pace.ts";
import type { VaultInGit } from "./repository.ts";

/** What the views are drawn from. */
export interface VaultReport {
  readonly scripture: Scripture;
  /** Missing outside git. */
  readonly plan?: Plan;
  readonly status: Status;
  readonly drifts: Drifts;
  readonly problems: readonly Problem[];
}

/** A scripture makes its lookups on first use. Made here one by one, they never add up to a long task. */
async function prepare(scripture: Scripture, pace: Pace): Promise<void> {
  const { noteAt, typedAt, withId, resolver, tree, typed, config } = scripture;
  for (const lookUp of [
    noteAt,
    typedAt,
    withId,
    (name: string) => resolver().resolve(name, ""),
    tree?.paths,
  ]) {
    await pace();
    lookUp?.("any");
  }
  const [any] = typed();
  for (const [type, schema] of Object.entries(config.schema)) {
    for (const key of relationKeys({ schema })) {
      await pace();
      if (any) referrers(scripture, any, type, key);
    }
  }
  for (const arc of scripture.ofType("arc")) {
    await pace();
    criteriaOf(scripture, arc);
  }
}

/** What `nw-kb status` and `nw-kb check` would say. */
export async function vaultReport(
  workspace: Workspace,
  git: VaultInGit | undefined,
  pace: Pace,
): Promise<VaultReport> {
  const scripture = await workspace.scripture();
  await prepare(scripture, pace);
  const change = await workspace.pending();
  if (change.before) await prepare(change.before, pace);
  const drifts = (await git?.workspace.drifts()) ?? {};
  await pace();
  const plan = await git?.plan();
  const withAllQuestions = plan?.scripture ?? scripture;
  if (withAllQuestions !== scripture) await prepare(withAllQuestions, pace);
  // The status needs both, and each remembers its answer.
  for (const part of [ledgerShare, unconfirmedActs]) {
    await pace();
    part(withAllQuestions);
  }
  await pace();
  const status = statusReport(withAllQuestions, { now: workspace.now(), drifts }, plan?.ready);
  return { scripture, plan, status, drifts, problems: await judge({ ...change, drifts }, { pace }) };
}
