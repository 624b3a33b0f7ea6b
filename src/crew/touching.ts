import type { Config } from "../scripture/config/config.ts";
import type { CrewPlace } from "../workspace/crew-place.ts";
import { worktreeLine } from "../workspace/lines/lines.ts";
import type { MainBranch } from "../workspace/lines/main-branch.ts";
import { unlandedFiles } from "../workspace/lines/unlanded.ts";
import { placeOf } from "../workspace/place.ts";
import type { Member } from "../workspace/lines/clones.ts";

/** What an agent has changed and not landed, the code first. Its own journal and handoff concern nobody else. */
export async function filesTouchedBy(
  { prefix }: CrewPlace,
  { schema }: Config,
  { vault }: Member,
  main: MainBranch | undefined,
): Promise<string[]> {
  const own = [schema.journal, schema.handoff].flatMap((type) =>
    type?.folder ? `${prefix}${type.folder}/` : [],
  );
  // A worktree may be removed at any moment, or have no commit yet.
  const files = await unlandedFiles(worktreeLine(placeOf(vault)), main ? [main.ref] : []).catch(() => []);
  const isNote = (path: string): number => Number(prefix !== "" && path.startsWith(prefix));
  return files
    .filter((path) => !own.some((folder) => path.startsWith(folder)))
    .sort((a, b) => isNote(a) - isNote(b));
}
