// A project with work to do, and ways to look at its night watch.
import { onTestFinished } from "vitest";
import { readWatchLogs } from "../../src/workspace/watch-log.ts";
import { findRepo } from "../../src/git/repo.ts";
import { updateWatch } from "../../src/watch/saved.ts";
import { project } from "./project.ts";

const note = (properties) => `---\n${properties.join("\n")}\n---\n`;
const arc = 'arc: "[[arc-login]]"';

/** Its settings are those of git's `nw-kb.*`. Alerts land in a file. */
export function watchedProject(settings = {}) {
  const main = project({ "src/login.js": "" });
  main.write({
    "vault/arcs/arc-login.md": `${note(["type: arc", "title: Login", "status: active"])}\n## Goal\n\nSign in.\n`,
    "vault/criteria/exit-lockout.md": note(["type: criterion", "title: Lockout holds", arc, "run: exit 1"]),
    "vault/chunks/chunk-reset.md": note(["type: chunk", "title: Reset by mail", arc]),
  });
  main.commit("Plan");
  for (const [key, value] of Object.entries({ notify: "cat >> alerts", ...settings }))
    main.git("config", `nw-kb.${key}`, value);
  const logOf = (agent) => readWatchLogs(findRepo(main.root), 0).find((log) => log.agent === agent);
  const watchdog = (agent) => Number(main.read(`.git/nw-kb/state/watch/${agent}/watchdog.pid`));
  return {
    ...main,
    logOf,
    watchdog,
    alerts: () => (main.has(".git/alerts") ? main.read(".git/alerts") : ""),
    /** The reasons of an agent's logged decisions of one kind. */
    decided: (agent, kind) =>
      (logOf(agent)?.decisions ?? []).filter((one) => one.kind === kind).map(({ reason }) => reason),
    change: (agent, how) =>
      updateWatch(findRepo(main.root), agent, (watch) => ({ watch: how(watch), effects: [] })),
    /** For a watchdog outside a client's sandbox, which ends its own. */
    endsWatchdogOf: (agent) =>
      onTestFinished(() => {
        if (main.has(`.git/nw-kb/state/watch/${agent}/watchdog.pid`))
          main.run("kill", ["-KILL", `${watchdog(agent)}`]);
      }),
  };
}
