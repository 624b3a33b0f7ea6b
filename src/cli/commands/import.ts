import { join, relative } from "node:path";
import type { Command } from "commander";
import { rootOf } from "../../workspace/place.ts";
import { isError } from "../../rules/rule.ts";
import { answer, type Call, examples, namesOrStdin, fromHere } from "../command.ts";

export function define(command: Command): void {
  command
    .description("turn roadmaps, journals, handoffs, decision records and other documents into notes")
    .argument(
      "<paths...>",
      "files or folders, which are left as they are; - reads paths from standard input",
      namesOrStdin,
    )
    .option("--dry-run", "say what would be made, and write nothing")
    .addHelpText(
      "after",
      examples("nw-kb import docs CLAUDE.md --dry-run", "nw-kb import ROADMAP.md docs/adr"),
    )
    .action(
      answer(async (call: Call<{ dryRun?: boolean }>, paths: string[]) => {
        const { importDocuments } = await import("../../import/run.ts");
        const { outcomeText } = await import("../../import/report.ts");
        const { dryRun = false } = call.options;
        const workspace = await call.workspace();
        const { place } = workspace;
        const outcome = await importDocuments(workspace, paths, dryRun);
        const showSource = (source: string): string => relative(".", join(rootOf(place), source));
        const incomplete =
          outcome.problems.some(isError) ||
          outcome.skipped.some(({ failed }) => failed) ||
          outcome.notes.some(({ action }) => action === "kept");
        return {
          json: { dryRun, ...outcome },
          text: () => outcomeText(outcome, dryRun, fromHere(place), showSource),
          exit: incomplete ? 1 : 0,
        };
      }),
    );
}
