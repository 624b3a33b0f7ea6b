import { relative } from "node:path";
import { Refusal } from "../../errors.ts";
import { findPlace, placeOf, slashed } from "../../workspace/place.ts";
import { findRepo } from "../../git/repo.ts";
import { isWithin } from "../../workspace/vault-files.ts";
import type { CliCommand } from "../command.ts";

const SHARED =
  "core.hooksPath lies outside this repository. In any other that relies on its gate, run: nw-kb init";

export function define(command: CliCommand): void {
  command
    .description("take out the gate, the plugin and the agents' files, and leave the notes")
    .examples("nw-kb uninstall")
    .answer(async (call) => {
      const { removeGitHooks } = await import("../../gate/install.ts");
      const { planAgentFiles, removeAgentFiles } = await import("../../setup/agent-files.ts");
      const here = process.cwd();
      const repo = findRepo(here);
      // Without its hooks, a watchdog would take an agent at work for a stalled one.
      if (repo && (await import("../../watch/status.ts")).watchStatuses(repo).length > 0)
        throw new Refusal("The night watch is on. End it first: nw-kb watch stop --all");
      // The wiring must come out even when the vault has been deleted.
      const isGone = repo && !(await findPlace(here, call.options.vault));
      const place = isGone ? { ...placeOf(repo.root), prefix: "vault/" } : await call.place();
      const plan = await planAgentFiles(place, "remove");
      const obsidian = (await import("../../setup/obsidian.ts")).uninstallObsidian(place);
      const gates = place.repo ? await removeGitHooks(place.repo) : [];
      if (place.repo) (await import("../../proofs/folder.ts")).removeProvingFolders(place.repo);
      const changed = [...obsidian.changed, ...removeAgentFiles(place, plan), ...gates];
      const own = place.repo ? [place.repo.root, place.repo.commonDir] : [];
      const isShared = gates.some((file) => !own.some((folder) => isWithin(folder, file)));
      const remarks = [...plan.remarks, ...obsidian.remarks, ...(isShared ? [SHARED] : [])];
      const lines = [
        ...changed.map((file) => `✓ Took nw-kb out of ${relative(here, file)}`),
        ...remarks.map((remark) => `! ${remark}`),
        changed.length > 0
          ? "The notes are untouched. To set up again: nw-kb init"
          : "Nothing was installed.",
      ];
      return {
        json: { changed: changed.map((file) => slashed(relative(place.vault, file))), remarks },
        text: lines.join("\n"),
      };
    });
}
