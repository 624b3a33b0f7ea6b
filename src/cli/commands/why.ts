import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fromRoot, type Place, projectRoot } from "../../workspace/place.ts";
import { budgetOption, type Call, type CliCommand, namesOrStdin, rootToHere } from "../command.ts";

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
    .description(
      "show what is known about some code: its ledger, decisions and findings, or the notes that cite it",
    )
    .argument(
      "<paths...>",
      "files, folders or FILE#SYMBOL, which need not exist yet; - reads them from standard input",
      namesOrStdin,
    )
    .addOption(budgetOption())
    .examples(
      "nw-kb why src/auth/lock.ts",
      "nw-kb why src/auth/lock.ts#unlock",
      "git diff --name-only | nw-kb why -",
    )
    .answer(async (call: Call<{ budget?: number }>, given: string[]) => {
      const workspace = await call.workspace();
      const operation = await import("../../operations/why.ts");
      const { whyText } = await import("../../reports/why.ts");
      const typed = given
        .map(operation.askedFor)
        .map((one) => ({ ...one, path: locate(workspace.place, one.path) }));
      const asked = typed.map((one) => ({ ...one, path: fromRoot(workspace.place, one.path) }));
      const why = await operation.why(
        workspace,
        asked,
        typed.some(({ path }) => isFolder(path)),
      );
      return { json: why, text: () => whyText(why, call.options.budget, rootToHere(workspace.place)) };
    });
}
