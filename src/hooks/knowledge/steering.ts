// Tells a running agent when the charters' principles, rules or standing orders change.
import { statSync } from "node:fs";
import { join } from "node:path";
import { refFolders } from "../../git/repo.ts";
import { fitSections } from "../../reports/budget.ts";
import { rulesOnlyIn, type Steering, steeringSections } from "../../reports/steering.ts";
import { readIfPresent, writeAtomically } from "../../system/disk.ts";
import { findCrewPlace } from "../../workspace/crew-place.ts";
import { findMainBranch } from "../../workspace/lines/main-branch.ts";
import { contextFile } from "../../workspace/paths.ts";
import { currentSteering } from "../../workspace/steering.ts";
import { mainRootOf } from "../../workspace/worktrees.ts";
import type { HookContext } from "./listener.ts";

const BUDGET = 2500;

/** What a session has been told, and how the charters' files and the main branch were then. */
interface Told {
  readonly files: readonly string[];
  readonly stamp: string;
  readonly steering: readonly Steering[];
}

const fileOf = ({ place, event }: HookContext): string => contextFile(place, `${event.session}.steering`);

const stampOf = (files: readonly string[]): string =>
  files
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => stats && `${stats.mtimeMs}+${stats.size}`)
    .join();

/** Records the present steering as told, and gives it. */
export async function rememberSteering(context: HookContext, told?: Told): Promise<readonly Steering[]> {
  const { vault, repo, prefix } = context.place;
  const opened = await context.workspace();
  const scripture = await opened.scripture({ typedOnly: true, noCode: true });
  // The folder's own time shows a new charter.
  const paths = [
    opened.config.schema.charter?.folder ?? "",
    ...scripture.ofType("charter").map(({ path }) => path),
  ];
  const vaults = [vault, ...(repo ? [join(mainRootOf(repo), prefix)] : [])];
  const charters = vaults.flatMap((folder) => paths.map((path) => join(folder, path, ".")));
  const crew = await findCrewPlace(context.place);
  const main = crew && (await findMainBranch(crew, opened.config));
  const refs = main ? [...refFolders(crew.repo), join(crew.repo.commonDir, main.ref)] : [];
  const files = [...new Set([...charters, ...refs])];
  const stamp = stampOf(files);
  const steering = await currentSteering(opened, scripture, told?.steering);
  writeAtomically(fileOf(context), JSON.stringify({ files, stamp, steering } satisfies Told));
  return steering;
}

/** While no charter has changed and nothing has landed, it costs a few `stat` calls. */
export async function steeringNews(context: HookContext): Promise<string> {
  const saved = context.event.subagent ? undefined : readIfPresent(fileOf(context));
  const told = saved ? (JSON.parse(saved) as Told) : undefined;
  const stamp = told && stampOf(told.files);
  if (!told || stamp === told.stamp || !context.memory.claim(`steering ${stamp ?? ""}`)) return "";
  const steering = await rememberSteering(context, told);
  const sections = [
    ...steeringSections(rulesOnlyIn(steering, told.steering)),
    {
      heading: "## No longer in the charters",
      items: rulesOnlyIn(told.steering, steering).flatMap(({ rules }) => rules),
      more: "nw-kb digest",
    },
  ];
  const lead = "From nw-kb: the charters' rules have changed.\n\n";
  const text = fitSections(sections, Math.min(context.room, BUDGET) - lead.length, "nw-kb digest");
  return text && lead + text;
}
