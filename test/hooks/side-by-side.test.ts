import { expect, test } from "vitest";
import { crew, later } from "../support/crew.ts";
import { session } from "../support/hooks.ts";
import { LOCK, signIn } from "../support/sign-in.ts";

const PAGE = "src/web/page.js";

test("an agent is told once who has changed a file and not landed it, and not of one who lags behind", () => {
  const { main, ada, bob } = crew({ "other.js": "" });
  const agent = session(bob);
  main.write({ "other.js": "landed();\n" });
  main.commit();
  bob.git("rebase", "-q", "main");
  expect([agent.read("other.js"), agent.read(PAGE)]).toEqual(["", ""]);

  ada.write({ [PAGE]: "ada();\n" });
  expect(agent.read(PAGE)).toContain(`ada also changed ${PAGE}`);
  ada.write({ [PAGE]: "ada(2);\n", "new.js": "" });
  ada.kb("new", "lesson", "Test twice");
  ada.commit();
  expect(agent.write(PAGE, "bob();\n")).toBe("");
  expect(bob.json("crew").agents.map(({ touching }) => touching)).toEqual([
    ["new.js", PAGE, "vault/lessons/lesson-test-twice.md"],
    [PAGE],
    [],
  ]);
  expect(bob.kb("show", "lesson-test-twice")).toContain("it is only in ada");
  ada.git("switch", "-q", "--detach", "main");
  expect(bob.kb("show", "lesson-test-twice")).toContain("it is only on branch ada");
});

test("what the architect adds to a charter in the main worktree reaches a running agent, the digest and the auditor", () => {
  const { main, ada } = crew();
  const agent = session(ada);
  expect(agent.start()).not.toMatch(/Principles|Rules that hold|Standing orders|This project's commands/);
  main.replace("vault/Architecture.md", "## Prior art", "- No call takes over 50 ms.\n\n## Prior art");
  expect(agent.read(PAGE)).toMatch(/rules have changed.*No call takes over 50 ms/s);
  expect(agent.read(PAGE)).toBe("");
  for (const args of [[], ["--audit", "ledger-auth"]])
    expect(ada.kb("digest", ...args)).toMatch(/Rules that hold everywhere.*\n- No call takes over 50 ms/);
  main.replace("vault/Architecture.md", "50 ms", "5 ms");
  expect(agent.prompt("go on")).toMatch(/over 5 ms.*No longer.*over 50 ms/s);
});

test("the digest says when the handoff is out of date, and tells what came after it", () => {
  const repo = signIn({ "package.json": '{"scripts": {"test": "node --test"}}' });
  repo.kb("handoff", "--now", "Nothing fixed yet.");
  repo.commit();
  expect(repo.kb("digest")).not.toContain("out of date");
  repo.replace(LOCK, "5", "6");
  repo.commit("Fix the counter");
  expect(repo.kb("digest")).toContain("is out of date");
  repo.try(["log", "The counter is fixed."], later(5));
  expect(repo.kb("digest")).toMatch(
    /The counter is fixed.*out of date.*Nothing fixed yet.*The tests: npm test/s,
  );
});
