import { groupBy } from "../../notes/group.ts";
import { requireGit } from "../../workspace/place.ts";
import type { CriterionResult } from "../../proofs/verify.ts";
import { named, rowOf } from "../../reports/rows.ts";
import type { Change } from "../../rules/rule.ts";
import { stateOf } from "../../scripture/criteria.ts";
import { brief, count, some, someIds } from "../../scripture/phrases.ts";
import type { IndexedWorkspace } from "../../store/workspace.ts";
import { type Answer, type Call, type CliCommand, namesOrStdin } from "../command.ts";
import { remark, say, showLine } from "../output.ts";
import { type Doubt, proofLines } from "../../scripture/verdict.ts";

interface Options {
  readonly all?: boolean;
  readonly since?: string;
  readonly check?: boolean;
}

const ADVICE: Readonly<Record<Doubt["kind"], string>> = {
  eased:
    "The review will show this change of checks. If the old behaviour is still wanted, restore them and mend the code.",
  flaky:
    "The review will show that it is flaky. Find what else it depends on, such as time, order or a service.",
  local:
    "The review will show this. Commit what the run needs, or bring it in with `carry` or `setup` in nw-kb.yaml.",
};

function outcomeText({
  result,
  cause,
  proof,
  checks,
  output,
  regression,
  seconds,
  ...row
}: CriterionResult): string {
  const mark = result === "failed" ? "✗" : result === "met" && !proof?.doubts.length ? "✓" : "!";
  const details = [
    ...(cause && result !== "met" ? [`${regression ? "A regression: it passed before. " : ""}${cause}`] : []),
    ...(proof ? proofLines(proof) : []),
    ...(checks ? [`taken as checks: ${some(checks, 6) || "no file"}`] : []),
    ...(result === "met"
      ? [cause ?? [], ...new Set(proof?.doubts.map(({ kind, seen }) => (seen ? "" : ADVICE[kind])))].flat()
      : []),
    ...(output ? output.split("\n").map((line) => `| ${line}`) : []),
  ];
  return [
    `${mark} ${result.padEnd(8)} ${named(row)}${seconds === undefined ? "" : `, ${seconds} s`}`,
    ...details.filter(Boolean).map((line) => `    ${line}`),
  ].join("\n");
}

async function rangeOf({ place, index }: IndexedWorkspace, revision: string): Promise<Change> {
  const { changeSince } = await import("../../gate/gate.ts");
  const { openTreeReader } = await import("../../workspace/tree-reader.ts");
  return (await changeSince(openTreeReader(requireGit(place), await index()), revision)).change;
}

async function run({ options, workspace: open }: Call<Options>, names: string[]): Promise<Answer> {
  const { chooseCriteria } = await import("../../operations/choose-criteria.ts");
  const { verify } = await import("../../proofs/verify.ts");
  const workspace = await open();
  const scripture = await workspace.scripture({ typedOnly: true });
  const since = options.since === undefined ? undefined : await rangeOf(workspace, options.since);
  const { chosen, passedOver } = chooseCriteria(scripture, workspace.agent, {
    names,
    all: options.all,
    since,
  });
  let done = 0;
  const results = await verify(workspace, chosen, {
    check: options.check,
    depth: since && "anew",
    onExtraRun: ({ id }, why) => remark(`      ${id}, extra run: ${why}`),
    onStart: (criteria, command) =>
      remark(`[${done + 1}/${chosen.length}] ${someIds(criteria)}: ${brief(command)}`),
    onOutput: (text) =>
      showLine(
        text
          .trimEnd()
          .split(/[\r\n]/)
          .at(-1) ?? "",
      ),
    onResult(outcome) {
      done++;
      showLine("");
      if (!options.json) say(outcomeText(outcome));
    },
  });
  const skipped = passedOver.map((note) => ({ ...rowOf(note), state: stateOf(scripture, note) }));
  const tally = [...groupBy(results, ({ result }) => result)].map(
    ([result, own]) => `${own.length} ${result}`,
  );
  const nothing = since
    ? "The range met and closed nothing that has a `run`."
    : names.length > 0 || options.all || skipped.length > 0
      ? "No criterion here has a `run` to try."
      : `${workspace.agent} has no active arc with a criterion to run. Name one, or pass --all.`;
  const lines = [
    ...skipped.map(
      (one) => `– ${one.state.padEnd(8)} ${named(one)}${one.state === "waived" ? "" : ": no `run`"}`,
    ),
    results.length > 0
      ? `${count(results.length, "criterion", "criteria")}: ${tally.join(", ")}.${options.check ? " Nothing was written." : ""}`
      : nothing,
  ];
  const exit = results.every(({ result }) => result === "met") ? 0 : 1;
  return { json: { results, skipped }, text: lines.join("\n"), exit };
}

export function define(command: CliCommand): void {
  command
    .description("run exit criteria, and record a proof for each that passes")
    .argument(
      "[ids...]",
      "criteria or arcs (default: the active arcs that are not another agent's)",
      namesOrStdin,
    )
    .option("--all", "run the criteria of every arc that has started or finished, to find regressions")
    .option(
      "--since <rev>",
      "run the criteria that HEAD has met, or closed an arc on, since it forked from this revision",
    )
    .option("--check", "give the verdict, but write nothing to the notes")
    .examples("nw-kb verify", "nw-kb verify exit-lockout", "nw-kb verify --check --since origin/main")
    .answer(run);
}
