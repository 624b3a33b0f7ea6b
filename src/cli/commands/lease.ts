import { constants } from "node:os";
import { DEFAULT_HOLD, leaseName, release, steal } from "../../crew/leases/leases.ts";
import { heldLeases, hold, leaseLine, leaseRow } from "../../crew/leases/queue.ts";
import { joinCrew } from "../../crew/state.ts";
import { shellWord } from "../../scripture/phrases.ts";
import { type Answer, type Call, type CliCommand, durationOption } from "../command.ts";
import { remark } from "../output.ts";
import { share } from "../../crew/remote/decide.ts";

interface Options {
  for: number;
  reason?: string;
  wait?: boolean;
  timeout?: number;
}

const forOption = () => durationOption("--for", "how long to hold it", `${DEFAULT_HOLD / 60_000}m`);
const timeoutOption = () => durationOption("--timeout", "stop waiting after this long, with exit 1");
const onWait = (obstacle: string): void => remark(`Waiting: ${obstacle}`);

async function list(call: Call<unknown>): Promise<Answer> {
  const crew = await joinCrew(await call.place());
  const fault = await share(crew);
  if (fault) remark(`${fault} The leases of other machines are shown as last known.`);
  const leases = heldLeases(crew);
  return { json: { leases }, text: leases.map(leaseLine).join("\n") || "No lease is held." };
}

async function holdLease(call: Call<Options>, name: string): Promise<Answer> {
  const { for: time, reason = "", wait, timeout = wait ? Infinity : 0 } = call.options;
  const crew = await joinCrew(await call.place());
  const row = leaseRow(crew, await hold(crew, { name: leaseName(name), reason, time }, { timeout, onWait }));
  return {
    json: row,
    text: `You hold ${row.name} (${row.term}). When done: nw-kb lease release ${shellWord(row.name)}`,
  };
}

const releaseLease = async (call: Call<unknown>, name: string): Promise<Answer> =>
  release(await joinCrew(await call.place()), leaseName(name));

async function stealLease(call: Call<Options>, name: string): Promise<Answer> {
  const { for: time, reason = "" } = call.options;
  const crew = await joinCrew(await call.place());
  const { isHolderDead } = await import("../../watch/roster.ts");
  const { lease, from } = await steal(crew, { name: leaseName(name), reason, time }, isHolderDead);
  const row = leaseRow(crew, lease);
  return { json: { ...row, from }, text: `Took ${row.name} from ${from}, on the record (${row.term}).` };
}

async function run(call: Call<Options>, name: string, words: string[]): Promise<undefined> {
  const { reason = words.join(" "), timeout = Infinity } = call.options;
  const { runLeased } = await import("../../crew/leases/run.ts");
  const crew = await joinCrew(await call.place());
  const { code, signal } = await runLeased(crew, { name: leaseName(name), reason }, words, {
    timeout,
    onWait,
  });
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 2);
  // A shell stops its script only if the child itself died of the signal. The others would dump Node's core.
  if (signal && /^SIG(INT|TERM|HUP|KILL)$/.test(signal)) process.kill(process.pid, signal);
}

export function define(command: CliCommand): void {
  const named = (name: string, description: string, example: string): CliCommand =>
    command
      .command(name)
      .description(description)
      .argument("<name>", "any word that the crew agrees on")
      .examples(`nw-kb lease ${name} ${example}`);
  command
    .description("take turns on something shared, such as a port, a database or a device")
    .examples(
      "nw-kb lease run gpu -- make bench",
      'nw-kb lease hold staging-db --for 30m --reason "trying a migration" --wait',
    );
  command
    .command("list")
    .description("show who holds what, and who waits")
    .examples("nw-kb lease list")
    .answer(list);
  named(
    "hold",
    "take or renew a lease; exit 1 if another agent has it",
    'staging-db --for 1h --reason "trying a migration"',
  )
    .addOption(forOption())
    .option("--reason <text>", "what others are told")
    .option("--wait", "wait in the queue if another agent has it")
    .addOption(timeoutOption())
    .answer(holdLease);
  named("release", "give up your lease", "staging-db").answer(releaseLease);
  named(
    "steal",
    "take a lease ahead of the queue, if it has expired or its holder has gone; the review shows this",
    'staging-db --reason "ada has gone"',
  )
    .requiredOption("--reason <text>", "what the holder and the review are told")
    .addOption(forOption())
    .answer(stealLease);
  named(
    "run",
    "wait for the lease, hold it while a command runs, and exit as the command does",
    "port-3000 -- npm test",
  )
    .usage("[options] <name> -- <command...>")
    .argument("<command...>", "a program and its arguments; no shell reads them")
    .option("--reason <text>", "what others are told (default: the command)")
    .addOption(timeoutOption())
    .answer(run);
}
