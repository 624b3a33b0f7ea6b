import { expect, test } from "vitest";
import { crew, later } from "../support/crew.ts";
import { session } from "../support/hooks.ts";
import { pushedProject } from "../support/remote.ts";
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
  expect(agent.read("new.js")).toContain("also changed on branch ada");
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

test("an order that is pushed from the laptop reaches a server, whose own checkout of main lags behind", () => {
  const { clone } = pushedProject();
  const [laptop, server] = [clone("laptop"), clone("server")];
  const ada = server.worktree("ada");
  const agent = session(ada);
  agent.start();
  for (const rule of ["No call takes over 50 ms.", "No call is retried."]) {
    server.git("pull", "-q");
    laptop.replace("vault/Architecture.md", "## Prior art", `- ${rule}\n\n## Prior art`);
    laptop.commit();
    laptop.git("push", "-q");
    server.git("fetch", "-q");
    expect(agent.read(PAGE)).toContain(rule);
  }
});

test("in a partial clone, a hook fetches nothing and still gives a digest", () => {
  const { bare, clone } = pushedProject();
  const [laptop, ada] = [clone("laptop"), clone("ada")];
  laptop.kb("new", "question", "Which colour?");
  laptop.commit();
  laptop.git("push", "-q");
  bare.git("config", "uploadpack.allowFilter", "true");
  ada.git("fetch", "-q", "--filter=blob:none");
  expect(session(ada).start()).toMatch(/Active arc.*partial clone lacks/s);
  expect(ada.kb("digest")).toContain("Which colour?");
});

test("a standing order that the code has made false is marked in the digest", () => {
  const main = signIn({ "src/limit.js": "export const MAX_TRIES = 5;\n" });
  main.replace("vault/Architecture.md", "## Prior art", "- Keep `MAX_TRIES = 5`.\n\n## Prior art");
  main.commit();
  main.replace("src/limit.js", "5", "3");
  main.git("commit", "-qam", "Allow three", "--no-verify");
  expect(main.kb("digest")).toContain("- Keep `MAX_TRIES = 5`. [NO LONGER TRUE:");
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
