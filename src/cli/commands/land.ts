import { whatIsNext } from "../../crew/chunks/done.ts";
import { Refusal } from "../../errors.ts";
import type { Landing } from "../../land/land.ts";
import { problemLine } from "../../reports/problems.ts";
import { named } from "../../reports/rows.ts";
import { failureLines } from "../../reports/status-text.ts";
import { isError } from "../../rules/rule.ts";
import { count, some, someIds } from "../../scripture/phrases.ts";
import { type Call, type CliCommand, durationOption, fromHere } from "../command.ts";
import { remark, showLine } from "../output.ts";

const OUTPUT_LINES = 12;

function landingText(landing: Landing, show: (path: string) => string): string {
  const { landed, commit, commits, problems, results, told, remote, diverted } = landing;
  const branch = remote ? `${remote}/${landing.branch}` : landing.branch;
  const lines = [
    ...problems.map((problem) => problemLine(problem, show)),
    ...results
      .filter(({ result }) => result !== "met")
      .flatMap((one) => [
        `✗ ${named(one)}`,
        ...failureLines(`${one.cause ?? ""}\n${one.output ?? ""}`, OUTPUT_LINES, "    "),
      ]),
  ];
  if (diverted) {
    const text = `${branch} is protected, so the proven work was pushed as the branch ${diverted.pushed} instead. It lands when that is merged: open a pull request for it.`;
    return [...lines, diverted.cause, text].join("\n");
  }
  if (!landed) {
    const cause = problems.some(isError)
      ? "the gate refuses the result"
      : "a criterion that was met fails on the result";
    return [
      ...lines,
      `Not landed: ${cause}. ${branch} is as it was, and this branch now holds it too. Mend that here, commit, then: nw-kb land`,
    ].join("\n");
  }
  if (commits === 0) return `Nothing to land. This branch is up to date with ${branch}.`;
  const summary = [
    `Landed ${count(commits, "commit")} on ${branch}, at ${commit.slice(0, 8)}.`,
    results.length > 0 && `${count(results.length, "criterion", "criteria")} passed again.`,
    told.length > 0 && `Told ${some(told, 8)}.`,
  ];
  return [...lines, summary.filter(Boolean).join(" ")].join("\n");
}

export function define(command: CliCommand): void {
  command
    .description("bring this branch to main, if the criteria that it could break still pass")
    .addOption(durationOption("--timeout", "give up if the merge lease is not free after this long"))
    .examples("nw-kb land", "nw-kb land --timeout 5m")
    .answer(async (call: Call<{ timeout?: number }>) => {
      const { land } = await import("../../land/land.ts");
      const workspace = await call.workspace();
      const landing = await land(workspace, {
        timeout: call.options.timeout ?? Infinity,
        onWait: (obstacle) => remark(`Waiting: ${obstacle}`),
        onStart: (criteria) => showLine(`Running ${someIds(criteria)}`),
      })
        .catch((error: unknown) => {
          throw error instanceof Refusal ? new Refusal(`Not landed. ${error.message}`) : error;
        })
        .finally(() => showLine(""));
      workspace.forget();
      const text = landingText(landing, fromHere(workspace.place));
      return {
        json: landing,
        text: landing.landed ? `${text}\nNext: ${await whatIsNext(workspace)}` : text,
        exit: landing.landed || landing.diverted ? 0 : 1,
      };
    });
}
