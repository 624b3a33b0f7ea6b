import { expect, test } from "vitest";
import { bash, describeWithClient, sandbox, until } from "../support/client.ts";
import { signIn } from "../support/sign-in.ts";

describeWithClient(
  "Claude Code and Codex in two worktrees",
  () => {
    test("exchange a message, and both land", async () => {
      const main = signIn();
      main.kb("init", "--client", "codex");
      main.commit("Wire Codex");
      const trees = { ada: main.worktree("ada"), bob: main.worktree("bob") };
      const box = await sandbox(main);
      const once = (condition, step) => async () => (await until(condition), step);
      const work = (name) => bash(`echo ${name} > ${name}.txt && git add -A && git commit -qm ${name}`);
      const land = bash("nw-kb land");

      const ada = box.agent(
        trees.ada,
        work("ada"),
        once(() => bob.requests.length > 1, bash("nw-kb send bob 'May I land first?' --wait")),
        land,
        "Done.",
      );
      const bob = box.agentOf(
        "codex",
        trees.bob,
        work("bob"),
        once(() => main.json("board").calls.length > 0, bash("true")),
        bash("nw-kb send ada 'Yes, after you'"),
        once(() => ada.requests.length > 3, land),
        "Done.",
      );
      // Landing moves the main worktree's files too.
      const writable = [main.root, main.path(".git"), main.path(".git/worktrees/bob")];
      const sandboxed = ["--sandbox", "workspace-write", ...writable.flatMap((path) => ["--add-dir", path])];
      const runs = await Promise.all([ada.headless("Work"), bob.headless("Work", ...sandboxed)]);

      expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
      expect(bob.requests[2].latest).toMatch(/a peer agent's words.*May I land first\?/s);
      expect(ada.requests[2].latest).toContain("Yes, after you");
      for (const { requests } of [ada, bob])
        expect(requests.at(-1).latest).toContain("Landed 1 commit on main");
      expect(main.git("log", "--format=%s", "-2")).toBe("bob\nada");
      expect([main.read("ada.txt"), main.read("bob.txt")]).toEqual(["ada\n", "bob\n"]);
    });
  },
  ["claude", "codex"],
);
