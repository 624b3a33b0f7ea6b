import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitValue } from "../git/git.ts";
import { readAllWork } from "../review/all-work.ts";
import {
  actOf,
  EARLIER_ACTS_FILE,
  isUnconfirmed,
  CONFIRMATION,
  settlementOf,
} from "../scripture/authority.ts";
import { recordOf } from "../scripture/confirmation.ts";
import { names, valueOf } from "../scripture/properties.ts";
import { openIndexedWorkspace } from "../store/workspace.ts";
import { writeAtomically } from "../system/disk.ts";
import type { Place } from "../workspace/place.ts";

const HEADER = `# Written once by nw-kb init. Commit it, and do not edit it.
# From here on, the architect's answers, signatures and acceptances count only with a record in their note.
# Each line below stands for one that the vault held before.
`;

/**
 * Lists the acts that stand in any worktree with no record of their own, so that they go on standing once the vault
 * asks for records. Returns the files that it wrote.
 */
export async function listEarlierActs(place: Place): Promise<string[]> {
  const file = join(place.vault, EARLIER_ACTS_FILE);
  if (existsSync(file)) return [];
  const workspace = await openIndexedWorkspace(place);
  const { scripture } = (await readAllWork(workspace, await workspace.index(), { since: 0 })).present;
  const userName = (place.repo && (await gitValue(place.vault, ["config", "user.name"]))) ?? "";
  const records = scripture.typed().flatMap((note) => {
    const act = names(note, "decided-by", userName) ? settlementOf(scripture, note) : actOf(scripture, note);
    return act && !valueOf(note, CONFIRMATION) && !isUnconfirmed(scripture, note)
      ? `${recordOf(scripture, note, act)}\n`
      : [];
  });
  writeAtomically(file, HEADER + records.sort().join(""));
  return [file];
}
