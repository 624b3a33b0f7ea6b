import { isAbsolute, relative, resolve } from "node:path";
import type { EventOf, FileUse } from "../../clients/events.ts";
import { realPath } from "../../system/disk.ts";
import { leadsOut, projectRoot, slashed } from "../../workspace/place.ts";
import { CONFIG_FILE } from "../../scripture/config/config.ts";
import { joinWithin } from "../room.ts";
import type { HookContext } from "./listener.ts";
import { overlapNews } from "./overlap.ts";
import { forgetOwners, mayHaveNews } from "./owners.ts";

const CALLS_PER_REMINDER = 50;

/** With less room than this a hook says nothing, and a later hook says it instead. */
export const LEAST_ROOM = 300;

function within(folder: string, file: string): string | undefined {
  const path = slashed(relative(folder, file));
  return path && !leadsOut(path) && !isAbsolute(path) ? path : undefined;
}

async function aboutFile(
  context: HookContext,
  { path: given, edited }: FileUse,
): Promise<string | undefined> {
  const { event, place, memory } = context;
  const file = realPath(resolve(event.cwd, given));
  const inVault = within(place.vault, file);
  const note = inVault === CONFIG_FILE || /\.(md|canvas)$/i.test(inVault ?? "") ? inVault : undefined;
  if (note) memory.claim(`note ${note}`);
  if (note && edited) {
    forgetOwners(place);
    const problems = await (await import("./written.ts")).newProblemsOf(context, note);
    if (problems) return problems;
  }
  const code = within(projectRoot(place), file);
  if (!code) return undefined;
  // The first look at a file's owners also sets up the cache that keeps the next step quick.
  const share = edited ? { ...context, room: Math.max(LEAST_ROOM, context.room / 2) } : context;
  const governed = mayHaveNews(place, memory, { path: code, edited })
    ? await (await import("./why.ts")).explain(share, { path: code, edited })
    : "";
  const room = context.room - governed.length - 2;
  const falsified =
    edited && !note && place.repo && room >= LEAST_ROOM
      ? await (await import("./cited-code.ts")).falsifiedBy({ ...context, room }, file)
      : "";
  return [falsified, governed].filter(Boolean).join("\n\n");
}

async function aboutOverlap(context: HookContext, { path }: FileUse): Promise<string | undefined> {
  const inProject = within(projectRoot(context.place), realPath(resolve(context.event.cwd, path)));
  return inProject && overlapNews(context, inProject);
}

/** Programs that are run on a file to read it, or to edit it. */
const READERS = /\b(cat|sed|head|tail|nl|less|bat|awk|rg|grep|tee)\b/;

/** The shell's parser is loaded only for a line that may use a file. */
async function filesUsedBy({ files, command = "", cwd }: EventOf<"after-tool">): Promise<readonly FileUse[]> {
  if (!READERS.test(command) && !/[<>]/.test(command)) return files;
  return (await import("./shell-files.ts")).filesInShell(command, cwd, READERS);
}

/** This runs after every tool call, so all that decides to stay silent is done without the index. */
export async function afterTool(
  context: HookContext,
  call: EventOf<"after-tool">,
): Promise<string | undefined> {
  const { event, memory } = context;
  const reminderNumber = Math.floor(memory.countCall() / CALLS_PER_REMINDER);
  const parts = (await filesUsedBy(call)).flatMap((file) =>
    [aboutOverlap, aboutFile].map((about) => (room: number) => about({ ...context, room }, file)),
  );
  const said = await joinWithin(context.room, parts, LEAST_ROOM);
  // A subagent has a task of its own. The reminder waits for a call that brings nothing else.
  if (said || reminderNumber === 0 || event.subagent || !memory.claim(`reminder ${reminderNumber}`))
    return said;
  const unmet = await (await import("./briefings.ts")).reminder(context);
  return unmet && `A reminder from nw-kb. ${unmet}`;
}
