import { expect, test } from "vitest";
import { soon } from "../support/crew.ts";
import { project } from "../support/project.ts";
import { note } from "../support/sign-in.ts";

const AGENTS = ["ada", "bob", "cy", "dee"];
const CHUNKS = Array.from({ length: 20 }, (_, at) => `chunk-${at + 1}`);
/** Each of these adds a part that listens on port 80, so each passes alone, and the two fail together. */
const CLASHING = ["chunk-2", "chunk-3"];
/** These append to one file. The first four chunks start from one commit, so a conflict is sure. */
const LISTED = ["chunk-1", "chunk-4", "chunk-9", "chunk-10", "chunk-15"];
/** Their first landing is killed while it reruns the criterion. */
const KILLED = ["chunk-6", "chunk-12", "chunk-18"];

const CHECK = `[ -z "$(cat parts/* | sort | uniq -d)" ] || { echo "Error: two parts share a port"; exit 1; }
[ -z "$STALL" ] || { touch "$STALL"; while [ -e "$STALL" ]; do sleep 0.05; done; }
`;

test("four agents land 20 chunks at once, through conflicts, a regression and kills", async () => {
  const main = project({
    "check.sh": CHECK,
    "parts/base": "1\n",
    "list.txt": "",
    "vault/arcs/arc-ports.md": note(["type: arc"], "## Goal\n\nParts listen.\n"),
    "vault/criteria/exit-ports.md": note([
      "type: criterion",
      'arc: "[[arc-ports]]"',
      "run: sh check.sh",
      "covers: [parts/**]",
    ]),
    ...Object.fromEntries(CHUNKS.map((id) => [`vault/chunks/${id}.md`, note(["type: chunk"])])),
  });
  main.kb("set", "arc-ports", "status=active");
  main.commit();
  main.kb("verify");
  main.kb("set", "arc-ports", "status=done");
  main.commit();
  const proof = main.read("vault/criteria/exit-ports.md");
  const met = { conflicts: 0, regressions: 0, kills: 0 };
  const claimed = [];

  const kb = (agent, ...args) => agent.start(args).done;
  async function land(agent, id) {
    if (KILLED.includes(id)) {
      const stall = `.git/stall-${id}`;
      const { child, done } = agent.start(["land"], { env: { STALL: main.path(stall) } });
      await soon(() => main.has(stall) || child.exitCode !== null);
      met.kills += Number(child.kill("SIGKILL"));
      await done;
      main.remove(stall);
      expect(main.has(`parts/${id}`)).toBe(false);
    }
    for (;;) {
      const { code, output } = await kb(agent, "land");
      if (code === 0) return;
      if (output.includes("conflict in list.txt.")) {
        met.conflicts++;
        agent.replace("list.txt", /^[<=>]{7}.*\n/gm, "");
        agent.git("add", "list.txt");
      } else {
        expect(output).toContain("two parts share a port");
        met.regressions++;
        agent.write({ [`parts/${id}`]: "81\n" });
        agent.commit("Take another port");
      }
    }
  }
  async function work(agent) {
    let [chunk] = JSON.parse((await kb(agent, "next", "--claim", "--json")).stdout).chunks;
    while (chunk) {
      const { id } = chunk;
      claimed.push(id);
      await soon(() => claimed.length >= AGENTS.length);
      agent.write({ [`parts/${id}`]: CLASHING.includes(id) ? "80\n" : `${id}\n` });
      if (LISTED.includes(id)) agent.write({ "list.txt": `${agent.read("list.txt")}${id}\n` });
      [chunk] = JSON.parse((await kb(agent, "done", `Built ${id}.`, "--claim", "--json")).stdout).next.chunks;
      agent.git("add", "-A");
      // The range is judged by `land`, and 20 runs of the hook would only add time.
      agent.git("commit", "-qnm", `Build ${id}`);
      await land(agent, id);
    }
  }
  await Promise.all(AGENTS.map((name) => main.worktree(name)).map(work));

  expect(claimed.toSorted()).toEqual(CHUNKS.toSorted());
  expect(met).toMatchObject({ regressions: 1, kills: KILLED.length });
  expect(met.conflicts).toBeGreaterThan(0);
  for (const id of CHUNKS) {
    expect(main.has(`parts/${id}`)).toBe(true);
    expect(main.read(`vault/chunks/${id}.md`)).toContain("status: done");
  }
  expect(main.read("list.txt").trim().split("\n").sort()).toEqual(LISTED.toSorted());
  expect(main.git("grep", "-h", "^Built chunk", "--", "vault/journal").split("\n")).toHaveLength(20);
  expect([main.read("vault/criteria/exit-ports.md"), main.git("status", "--short")]).toEqual([proof, ""]);
  for (const commit of main.git("reflog", "--format=%H", "main").split("\n")) {
    const ports = main.git("grep", "-h", "", commit, "--", "parts").split("\n");
    expect(ports).toEqual([...new Set(ports)]);
  }
}, 240_000);
