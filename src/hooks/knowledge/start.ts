import { appendFileSync, existsSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../../errors.ts";
import { DAY } from "../../scripture/dates.ts";
import { namesIn, readIfPresent } from "../../system/disk.ts";
import { launcherOf } from "../../workspace/gate-hooks.ts";
import { shellQuote } from "../../system/processes.ts";
import { contextsFolder } from "../../workspace/paths.ts";
import type { Place } from "../../workspace/place.ts";
import { brief } from "../../scripture/phrases.ts";
import { digestOf } from "../digest.ts";
import { logHook } from "../hook-log.ts";
import type { HookContext } from "./listener.ts";
import { rememberSteering } from "./steering.ts";

const CONTEXTS_KEPT_FOR = 14 * DAY;

/** The client runs this file before each shell command, so the agent can type `nw-kb` however it was installed. */
function putOnPath({ repo }: Place, file?: string): void {
  if (!file || !repo || !existsSync(launcherOf(repo))) return;
  const launcher = launcherOf(repo);
  // PATH cannot hold a folder with a colon in its name. The client's shell is bash or zsh, so a function will do.
  const line = launcher.includes(":")
    ? `nw-kb() { ${shellQuote(launcher)} "$@"; }; [ -z "\${BASH-}" ] || export -f nw-kb\n`
    : `export PATH=${shellQuote(dirname(launcher))}:"$PATH"\n`;
  if (!readIfPresent(file)?.includes(line)) appendFileSync(file, line);
}

function forgetOldContexts(place: Place): void {
  const folder = contextsFolder(place);
  for (const name of namesIn(folder)) {
    const used = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - used > CONTEXTS_KEPT_FOR) rmSync(join(folder, name), { force: true });
  }
}

export async function start(context: HookContext): Promise<string> {
  const { client, event, place, room, workspace } = context;
  try {
    putOnPath(place, client.shellScript?.());
    forgetOldContexts(place);
  } catch (error) {
    logHook(place, event.name, { error });
  }
  try {
    const opened = await workspace();
    // The digest comes first, so that its git commands start early.
    const [digest] = await Promise.all([
      digestOf(opened, Math.min(room, opened.config.digest.budget)),
      rememberSteering(context).catch((error: unknown) => logHook(place, event.name, { error })),
    ]);
    return digest;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    logHook(place, event.name, { error });
    // The agent can mend this, and the gate will refuse its commits until it does.
    return `nw-kb could not make its digest: ${brief(error.message, 600)}\nOnce that is mended: nw-kb digest`;
  }
}
