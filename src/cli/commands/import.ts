import { join, relative } from "node:path";
import type { ImportOptions } from "../../import/prepare.ts";
import { rootOf } from "../../workspace/place.ts";
import { isError } from "../../rules/rule.ts";
import { type Call, type CliCommand, namesOrStdin, fromHere } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description(
      "turn roadmaps, journals, handoffs, decision records, other documents and other tools' tasks into notes",
    )
    .argument(
      "[paths...]",
      "files or folders, which are left as they are; - reads paths from standard input",
      namesOrStdin,
    )
    .option("--dry-run", "say what would be made, and write nothing")
    .option("--plan <file>", "with paths and --dry-run, write a plan to correct; without paths, carry it out")
    .option(
      "--exclude <glob>",
      "leave these files out of this import and later ones; may be repeated",
      (glob: string, all?: string[]) => [...(all ?? []), glob],
    )
    .examples(
      "nw-kb import ROADMAP.md docs/adr",
      "nw-kb import docs CLAUDE.md --exclude docs/blog --plan plan.yaml --dry-run",
      "nw-kb import --plan plan.yaml",
    )
    .answer(async (call: Call<ImportOptions>, paths: string[]) => {
      const { importDocuments } = await import("../../import/run.ts");
      const { resultText } = await import("../../import/report.ts");
      const { dryRun = false } = call.options;
      const workspace = await call.workspace();
      const { place } = workspace;
      const result = await importDocuments(workspace, paths, call.options);
      const showSource = (source: string): string => relative(".", join(rootOf(place), source));
      const incomplete =
        result.problems.some(isError) ||
        result.skipped.some(({ failed }) => failed) ||
        result.notes.some(({ action }) => action === "kept");
      return {
        json: { dryRun, ...result },
        text: () =>
          resultText(
            result,
            { dryRun, plan: paths.length > 0 ? call.options.plan : undefined },
            fromHere(place),
            showSource,
          ),
        exit: incomplete ? 1 : 0,
      };
    });
}
