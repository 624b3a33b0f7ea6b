// `npm run soak` runs this at its full size.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seeded } from "../../../scripts/bench/random.ts";
import { sleep } from "../../../src/system/processes.ts";
import { chunk } from "../../support/crew.ts";
import { pushedProject, serve, skew } from "../../support/remote.ts";

const RUNS = Number(process.env.REMOTE_RUNS ?? 6);
const CLOCKS = { ada: 0, bob: 5, cy: -5 };
const NAMES = Object.keys(CLOCKS);
const ROUNDS = Math.ceil(RUNS / NAMES.length);
const CHUNKS = Array.from({ length: ROUNDS * NAMES.length }, (_, at) => `chunk-${at}`);

const repeated = (items) => items.filter((item, at) => items.indexOf(item) !== at);
const jsonOf = ({ stdout }) => JSON.parse(stdout || "{}");

test(
  `three machines contend for ${RUNS} leases and as many claims, with kills, outages and clocks that differ`,
  { timeout: 120_000 + RUNS * 15_000 },
  async () => {
    const { bare, clone, document } = pushedProject(
      Object.fromEntries(CHUNKS.map((id) => [`vault/chunks/${id}.md`, chunk()])),
    );
    const daemon = await serve(bare);
    const machines = NAMES.map((name) => ({ name, ...clone(name, daemon) }));
    for (const machine of machines) skew(machine, CLOCKS[machine.name]);
    const trace = join(bare.home, "trace");
    const section = ["sh", "-c", 'echo "in $$" >> "$0"; sleep 0.1; echo "out $$" >> "$0"', trace];
    const results = { lease: [], next: [], send: [], inbox: [] };
    const took = { lease: 1000, next: 1000, send: 500, inbox: 500 };
    let outages = 0;

    /** One in five is killed, at a random point of the time that the last of its kind took. */
    async function attempt(machine, random, args) {
      const start = Date.now();
      const { child, done } = machine.start(args);
      const [isDoomed, delay] = [random.below(5) === 0, (random.below(1000) * took[args[0]]) / 1000];
      const killer = isDoomed && setTimeout(() => child.kill("SIGKILL"), delay);
      const result = await done;
      clearTimeout(killer);
      if (result.code === 0) took[args[0]] = Date.now() - start;
      results[args[0]].push({ ...result, args, machine });
    }
    async function dropOut(random) {
      await sleep(random.below(1000));
      await daemon.stop();
      await sleep(400);
      await daemon.start();
      outages++;
    }
    await Promise.all(
      machines.map(async (machine, at) => {
        const random = seeded(Number(process.env.SOAK_SEED ?? 1) * (at + 1));
        for (let round = 0; round < ROUNDS; round++) {
          const outage = at === 0 && round % 4 === 1 && dropOut(random);
          await attempt(machine, random, ["lease", "run", "merge", "--", ...section]);
          await attempt(machine, random, ["next", "--claim", "--json"]);
          await attempt(machine, random, ["send", NAMES[(at + 1 + random.below(2)) % 3], `${at}.${round}`]);
          if (round % 2 === 1) await attempt(machine, random, ["inbox", "--json"]);
          await outage;
        }
      }),
    );
    for (const machine of machines) machine.kb("sync");
    for (const machine of machines) results.inbox.push(machine.try(["inbox", "--json"]));
    do results.next.push({ ...machines[0].try(["next", "--claim", "--json"]), machine: machines[0] });
    while (jsonOf(results.next.at(-1)).claimed);
    machines[1].kb("lease", "run", "merge", "--timeout", "60s", "--", ...section);

    const all = Object.values(results).flat();
    const finished = (runs) => runs.filter(({ code }) => code === 0);
    const failed = all.filter(({ code }) => code);
    expect(failed.map(({ output }) => output).filter((text) => !/Nothing was taken/.test(text))).toEqual([]);

    const turns = readFileSync(trace, "utf8");
    expect(turns.replace(/in (\d+)\nout \1\n/g, "")).toBe("");
    expect(turns.match(/^in/gm).length).toBeGreaterThan(finished(results.lease).length);

    const holders = (id) => machines.filter((one) => one.read(`vault/chunks/${id}.md`).includes("doing"));
    const given = results.next.filter((run) => jsonOf(run).claimed);
    expect(CHUNKS.filter((id) => holders(id).length !== 1)).toEqual([]);
    expect(given.filter((run) => holders(jsonOf(run).chunks[0].id)[0] !== run.machine)).toEqual([]);

    const heard = (runs) => runs.flatMap((run) => jsonOf(run).messages ?? []).map(({ text }) => text);
    const printed = heard(results.inbox);
    expect(finished(results.send).filter(({ args }) => !printed.includes(args[2]))).toEqual([]);
    expect(repeated(heard(finished(results.inbox)))).toEqual([]);
    expect(printed.filter((text) => !/^\d\.\d+$/.test(text))).toEqual([]);
    expect(document().mail).toEqual([]);
    if (process.env.REMOTE_RUNS) {
      const killed = all.filter(({ code }) => code === null).length;
      console.log(
        `${all.length} commands, ${killed} killed, ${outages} outages, ${failed.length} refused offline; ${turns.match(/^in/gm).length} turns, ${printed.length} messages, ${JSON.stringify(document()).length} bytes`,
      );
    }
  },
);
