import { expect, test } from "vitest";
import { bash, describeWithClient, sandbox, until } from "../support/client.ts";
import { crew } from "../support/crew.ts";

describeWithClient("two real clients", () => {
  test("hold a call, and take turns on a lease", async () => {
    const { main, ...trees } = crew();
    const box = await sandbox(main);
    const board = () => main.json("board");
    const once = (condition, step) => async () => (await until(condition), step);
    const turn = (name) => `echo ${name} >> ${main.path("turns")}`;

    const ada = box.agent(
      trees.ada,
      bash("nw-kb lease hold staging --for 10m --reason 'a migration'"),
      once(() => bob.requests.length > 0, bash("nw-kb send bob 'Do you need staging?' --wait")),
      once(
        () => board().leases[0].queue.includes("bob"),
        bash(`${turn("ada")}; nw-kb lease release staging`),
      ),
      "Done.",
    );
    const bob = box.agent(
      trees.bob,
      once(() => board().calls.length > 0, bash("false")),
      bash("nw-kb lease hold staging; nw-kb send ada 'Yes, after you'"),
      bash(`nw-kb lease run staging -- sh -c '${turn("bob")}'`),
      "Done.",
    );
    const runs = await Promise.all([ada.headless("Migrate"), bob.headless("Test")]);

    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect(bob.requests[1].latest).toMatch(/a peer agent's words.*Do you need staging\?.*ada is waiting/s);
    expect(bob.requests[2].latest).toContain("staging is held by ada: a migration");
    expect(ada.requests.at(-1).text.match(/> Yes, after you/g)).toHaveLength(1);
    expect(main.read("turns")).toBe("ada\nbob\n");
    expect(board().agents).toMatchObject([{ name: "ada", left: true }, { name: "bob", left: true }, {}]);
  });
});
