import { relative } from "node:path";
import { Refusal } from "../errors.ts";
import { removeGitHooks } from "../gate/install.ts";
import { findRepo } from "../git/repo.ts";
import { removeProvingFolders } from "../proofs/folder.ts";
import { watchStatuses } from "../watch/status.ts";
import { findPlace, type Place, placeOf, slashed } from "../workspace/place.ts";
import { isWithin } from "../workspace/vault-files.ts";
import { planAgentFiles, removeAgentFiles } from "./agent-files.ts";
import { uninstallObsidian } from "./obsidian.ts";

const SHARED =
  "core.hooksPath lies outside this repository. In any other that relies on its gate, run: nw-kb init";

/** Takes out all that `init` wrote but the notes. `option` is the value of `--vault`. */
export async function uninstall(option: string | undefined, requirePlace: () => Promise<Place>) {
  const here = process.cwd();
  const repo = findRepo(here);
  // Without its hooks, a watchdog would take an agent at work for a stalled one.
  if (repo && watchStatuses(repo).length > 0)
    throw new Refusal("The night watch is on. End it first: nw-kb watch stop --all");
  // The hooks and the agents' files must be removed even when the vault has been deleted.
  const isGone = repo && !(await findPlace(here, option));
  const place = isGone ? { ...placeOf(repo.root), prefix: "vault/" } : await requirePlace();
  const plan = await planAgentFiles(place, "remove");
  const obsidian = uninstallObsidian(place);
  const gates = place.repo ? await removeGitHooks(place.repo) : [];
  if (place.repo) removeProvingFolders(place.repo);
  const changed = [...obsidian.changed, ...removeAgentFiles(place, plan), ...gates];
  const own = place.repo ? [place.repo.root, place.repo.commonDir] : [];
  const isShared = gates.some((file) => !own.some((folder) => isWithin(folder, file)));
  const remarks = [...plan.remarks, ...obsidian.remarks, ...(isShared ? [SHARED] : [])];
  const lines = [
    ...changed.map((file) => `✓ Took nw-kb out of ${relative(here, file)}`),
    ...remarks.map((remark) => `! ${remark}`),
    changed.length > 0 ? "The notes are untouched. To set up again: nw-kb init" : "Nothing was installed.",
  ];
  return {
    json: { changed: changed.map((file) => slashed(relative(place.vault, file))), remarks },
    text: lines.join("\n"),
  };
}
