import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fromRoot, type Place, projectRoot } from "../../workspace/place.ts";
import { budgetOption, type Call, type CliCommand, namesOrStdin, rootToHere } from "../command.ts";
import { ignoringCode } from "../../scripture/scripture.ts";

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Notes and JSON give code from the repository's root, so such a path is understood in any folder. */
function locate(place: Place, typed: string): string {
  const root = projectRoot(place);
  const isInside = `${process.cwd()}/`.startsWith(`${root}/`);
  const isFromHere = existsSync(typed) || (isInside && !existsSync(resolve(root, typed)));
  return isFromHere ? typed : resolve(root, typed);
}

export function define(command: CliCommand): void {
  command
    .description("show what governs this code: its ledger's invariants, decisions, lessons and open findings")
    .argument(
      "<paths...>",
      "files or folders, which need not exist yet; - reads them from standard input",
      namesOrStdin,
    )
    .addOption(budgetOption())
    .examples("nw-kb why src/auth/lock.ts", "git diff --name-only | nw-kb why -")
    .answer(async (call: Call<{ budget?: number }>, given: string[]) => {
      const workspace = await call.workspace();
      const typed = given.map((path) =>
        locate(workspace.place, path.replace(/(:\d+){1,2}$|#L\d+(-L?\d+)?$/, "")),
      );
      const paths = typed.map((path) => fromRoot(workspace.place, path));
      const scripture = typed.some(isFolder)
        ? await workspace.scripture({ typedOnly: true })
        : ignoringCode(await workspace.scripture({ typedOnly: true, noCode: true }));
      const { whyReport, whyText } = await import("../../reports/why.ts");
      const why = whyReport(scripture, paths);
      return { json: why, text: () => whyText(why, call.options.budget, rootToHere(workspace.place)) };
    });
}
