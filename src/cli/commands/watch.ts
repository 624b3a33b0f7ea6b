import { Failure } from "../../errors.ts";
import { type GitPlace, requireGit } from "../../workspace/place.ts";
import { type Answer, type Call, type CliCommand, durationOption } from "../command.ts";
import { remark } from "../output.ts";

type WatchCall = Call<{ all?: boolean }>;

const control = () => import("../../watch/control.ts");
const statuses = () => import("../../watch/status.ts");

async function here({ place }: Call<object>): Promise<GitPlace> {
  const found = requireGit(await place());
  if (found.configured) return found;
  throw new Failure(`${found.vault} has no nw-kb.yaml. Run \`nw-kb init\` first.`);
}

/** The named agent, every watched one, or this one. */
async function chosen(
  call: WatchCall,
  name: string | undefined,
  all = call.options.all,
): Promise<GitPlace[]> {
  if (name !== undefined && call.options.all) throw new Failure("Give an agent's name or --all, not both.");
  const place = await here(call);
  const { requireAgent } = await control();
  const agents = all ? (await statuses()).watchStatuses(place.repo) : [{ agent: name ?? place.agent }];
  return agents.map(({ agent }) => requireAgent(place, agent));
}

async function listed(places: readonly GitPlace[]): Promise<Answer> {
  const { statusLine, watchStatus } = await statuses();
  const agents = places.map(({ repo, agent }) => watchStatus(repo, agent));
  const none = "The watch is off for all agents. Start one: nw-kb watch start NAME";
  return { json: { agents }, text: agents.map(statusLine).join("\n") || none };
}

/** Does something to each chosen agent, and answers with their states. */
async function forEach(call: WatchCall, name: string | undefined, act: (place: GitPlace) => Promise<void>) {
  const places = await chosen(call, name);
  await Promise.all(places.map(act));
  return listed(places);
}

const forAgents = (watch: CliCommand, name: string, description: string): CliCommand =>
  watch
    .command(name)
    .description(description)
    .argument("[name]", "the agent (default: this one)")
    .option("--all", "every watched agent")
    .examples(`nw-kb watch ${name} ada`, `nw-kb watch ${name} --all`);

function defineStart(watch: CliCommand): void {
  type Options = Partial<Record<"client" | "waterline" | "notify" | "until" | "maxTokens", string>> & {
    wait: number;
  };
  watch
    .command("start")
    .description("run an agent in its worktree in tmux, with a watchdog, and wait for its first reply")
    .argument("<name>", "the agent; its worktree and branch are made if need be")
    .argument("[args...]", "after --: arguments for the client")
    .option(
      "--client <command>",
      "claude, codex, or a command that runs one (default: git config nw-kb.client)",
    )
    .option(
      "--notify <command>",
      "a shell command that gets each alert on standard input (default: git config nw-kb.notify)",
    )
    .option(
      "--waterline <percent>",
      "how full the context may get before it is compacted (default: git config nw-kb.waterline, else 60)",
    )
    .option("--until <time>", "end with a handoff at this time of day, such as 07:00")
    .option("--max-tokens <n>", "end with a handoff once the agent has used this many tokens, such as 2M")
    .addOption(durationOption("--wait", "how long to wait for the first reply", "3m"))
    .examples(
      "nw-kb watch start ada",
      "nw-kb watch start ada --client codex --until 07:00",
      "nw-kb watch start ada -- --permission-mode auto",
    )
    .answer(async (call: Call<Options>, name: string, args: string[]) => {
      const { start } = await import("../../watch/start.ts");
      const flags = Object.fromEntries(
        Object.entries(call.options).filter(([key]) => /^(client|waterline|notify)$/.test(key)),
      ) as Record<string, string>;
      const { readTokens, readUntil } = await import("../../watch/settings.ts");
      const { wait, until, maxTokens } = call.options;
      const ends = {
        at: until === undefined ? undefined : readUntil(until),
        tokens: maxTokens === undefined ? undefined : readTokens(maxTokens),
      };
      const started = await start(await here(call), name, { flags, args, ends, wait, tell: remark });
      const { problem, worktree, session } = started;
      const state = problem ? `${problem}\n${name} stays under watch` : `${name} is at work`;
      const text = `${state} in ${worktree}.\nTo look in: tmux attach -t ${session}`;
      return { json: started, text, exit: problem ? 1 : 0 };
    });
}

function defineChecks(watch: CliCommand): void {
  watch
    .command("check")
    .description("check the watched agents once, and print nothing if all is well")
    .examples("nw-kb watch check", "nw-kb watch check ada --json")
    .argument("[name]", "the agent (default: all)")
    .answer(async (call: WatchCall, name: string | undefined) => {
      for (const place of await chosen(call, name, name === undefined)) await (await control()).check(place);
      const { watchStatuses, statusLine } = await statuses();
      const agents = watchStatuses((await here(call)).repo).filter(
        ({ agent, state }) => agent === (name ?? agent) || state === "unwatched",
      );
      const troubled = agents.filter(({ ok }) => !ok);
      return {
        json: { agents },
        text: troubled.map(statusLine).join("\n"),
        exit: troubled.length > 0 ? 1 : 0,
      };
    });
  watch
    .command("drill")
    .description("raise each alarm for a made-up agent, and send it to the notify command")
    .examples("nw-kb watch drill")
    .answer(async (call: Call<object>) => {
      const drilled = await (await import("../../watch/drill.ts")).drill((await here(call)).repo);
      const { alarms, notify } = drilled;
      const lines = alarms.map(
        ({ alarm, text, problem }) => `${problem ? "✗" : "✓"} ${alarm.padEnd(18)}  ${problem ?? text ?? ""}`,
      );
      if (!notify) lines.push("! None was sent. To get alerts: git config nw-kb.notify COMMAND");
      return { json: drilled, text: lines.join("\n"), exit: alarms.every(({ sent }) => sent) ? 0 : 1 };
    });
}

export function define(watch: CliCommand): void {
  watch
    .description("keep agents working while you are away, and restart them if they stall")
    .enablePositionalOptions()
    .examples("nw-kb watch start ada", "nw-kb watch pause --all", "nw-kb watch stop ada");
  defineStart(watch);
  watch
    .command("status", { isDefault: true })
    .description("show each watched agent's state")
    .examples("nw-kb watch status")
    .argument("[name]", "the agent (default: all)")
    .answer(async (call: WatchCall, name: string | undefined) =>
      listed(await chosen(call, name, name === undefined)),
    );
  forAgents(watch, "pause", "pause the watch, so that you can talk to the agent undisturbed").answer(
    (call: WatchCall, name: string | undefined) =>
      forEach(call, name, async ({ repo, agent }) => (await control()).pause(repo, agent)),
  );
  forAgents(watch, "resume", "turn the watch on: after a pause, or for a client that you started").answer(
    (call: WatchCall, name: string | undefined) =>
      forEach(call, name, async (place) => (await control()).resume(place, place.agent)),
  );
  forAgents(watch, "stop", "give the agent time to hand off, then turn the watch off")
    .addOption(durationOption("--grace", "how long the agent has to hand off", "5m"))
    .option("--now", "stop at once, without a handoff")
    .answer(async (call: Call<{ grace: number; now?: boolean }> & WatchCall, name: string | undefined) => {
      const { grace, now } = call.options;
      const { stop, stopNow } = await control();
      return forEach(call, name, (place) => (now ? stopNow(place) : stop(place, grace, remark)));
    });
  defineChecks(watch);
  watch.command("dog <name>", { hidden: true }).answer(async (call: Call<object>, agent: string) => {
    await (await import("../../watch/watchdog.ts")).runWatchdog({ ...(await here(call)), agent });
    return undefined;
  });
}
