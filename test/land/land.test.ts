import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { begin, crew, hook, soon } from "../support/crew.ts";
import { BIN, ended } from "../support/project.ts";
import { ARC, closeHonestly, EXIT, LOCK, note, signIn } from "../support/sign-in.ts";

const PAGE = "src/web/page.js";
const LINES = "one\n\n\n\ntwo\n\n\n\nthree\n";
const tip = (repo) => repo.git("rev-parse", "main");

function commit(agent, files) {
  agent.write(files);
  agent.commit(`Change ${Object.keys(files).join(", ")}`);
}

test("two branches that each pass, and fail together, do not both reach main, though the arc is closed", () => {
  const main = signIn({
    "src/auth/a": "0\n",
    "src/auth/b": "0\n",
    [EXIT]: note([
      "type: criterion",
      'arc: "[[arc-login]]"',
      "run: grep -q 0 src/auth/a src/auth/b",
      "covers: [src/auth/**]",
    ]),
  });
  closeHonestly(main);
  const [ada, bob, proof] = [main.worktree("ada"), main.worktree("bob"), main.read(EXIT)];
  commit(ada, { "src/auth/a": "1\n" });
  commit(bob, { "src/auth/b": "1\n" });
  expect(ada.kb("land")).toMatch(/Landed 1 commit on main.*1 criterion passed again/);
  const landed = tip(main);
  expect(bob.try(["land"])).toMatchObject(ended(1, /exit-lockout.*Not landed.*nw-kb land/s));
  expect([tip(main), bob.read("src/auth/b")]).toEqual([landed, "1\n"]);

  commit(bob, { "src/auth/b": "10\n" });
  bob.kb("land");
  expect([main.read("src/auth/b"), main.read(EXIT), main.git("status", "--short")]).toEqual([
    "10\n",
    proof,
    "",
  ]);
  commit(ada, { [PAGE]: "other();\n" });
  expect(ada.json("land")).toMatchObject({ landed: true, commits: 1, results: [] });
  expect(bob.kb("land")).toContain("Nothing to land");

  bob.write({ "src/auth/b": "1\n" });
  bob.try(["verify", "exit-lockout"]);
  commit(bob, { "src/auth/b": "20\n" });
  expect(bob.try(["land"])).toMatchObject(ended(1, /its note still says failed/));
});

test("a closed arc's criterion is run again for a script that lost its mode, and for an amended command", () => {
  const main = signIn({
    "src/auth/go": "#!/bin/sh\nexit 1\n",
    [EXIT]: note(["type: criterion", 'arc: "[[arc-login]]"', "run: src/auth/go", "covers: [src/auth/**]"]),
  });
  chmodSync(main.path("src/auth/go"), 0o755);
  main.replace("src/auth/go", "exit 1", "exit 0");
  closeHonestly(main);
  const [ada, bob] = [main.worktree("ada"), main.worktree("bob")];
  chmodSync(ada.path("src/auth/go"), 0o644);
  bob.kb("new", "decision", "Ask for more", "--id", "dec-more");
  bob.kb("set", "exit-lockout", "amended-by+=dec-more", "run=false", "status=open");
  for (const agent of [ada, bob]) {
    agent.commit();
    expect(agent.try(["land"])).toMatchObject(ended(1, /exit-lockout.*Not landed/s));
  }
});

test.each(["rebase", "merge"])(
  "a conflict in a %s is left to resolve, and the next land goes on",
  (method) => {
    const { main, ada, bob } = crew({ "vault/nw-kb.yaml": `land: {method: ${method}}\n` });
    for (const [name, agent] of Object.entries({ ada, bob })) {
      agent.write({ [PAGE]: `${name}();\n`, [`src/auth/${name}.js`]: name });
      agent.kb("verify");
      agent.commit();
    }
    expect(ada.kb("land")).toContain("Told bob");
    expect(hook(bob)).toMatch(/ada landed on main.*src\/web\/page.js/s);
    const landed = tip(main);
    // The results of the two runs conflict too, and are settled without the agent.
    expect(bob.try(["land"])).toMatchObject(ended(1, /conflict in src\/web\/page.js\. Resolve/));
    expect(bob.kb("digest")).toContain(`middle of a ${method}, with conflicts in ${PAGE}`);
    expect([tip(main), bob.json("board").leases]).toEqual([landed, []]);
    bob.git("add", PAGE);
    expect(bob.try(["land"])).toMatchObject(ended(1, /conflict in src\/web\/page.js\. Resolve/));
    bob.write({ [PAGE]: "ada();\nbob();\n" });
    bob.git("add", PAGE);
    bob.kb("land");
    expect(main.read(PAGE)).toBe("ada();\nbob();\n");
    expect(main.git("rev-list", "--merges", "--count", "main")).toBe(method === "merge" ? "1" : "0");
  },
);

test("main's checkout keeps its uncommitted edits, and main need not be checked out at all", () => {
  const { main, ada } = crew({ "notes.txt": LINES });
  main.write({ "notes.txt": LINES.replace("one", "ONE"), "scratch.txt": "mine\n" });
  commit(ada, { "notes.txt": LINES.replace("three", "3") });
  ada.kb("land");
  const edited = LINES.replace("one", "ONE").replace("three", "3");
  expect([main.read("notes.txt"), main.git("status", "--short")]).toEqual([
    edited,
    "M notes.txt\n?? scratch.txt",
  ]);

  const landed = tip(main);
  commit(ada, { "notes.txt": LINES.replace("one", "1") });
  expect(ada.try(["land"])).toMatchObject(ended(1, /uncommitted edits to notes.txt/));
  expect([tip(main), main.read("notes.txt")]).toEqual([landed, edited]);
  main.git("switch", "-qc", "aside");
  ada.kb("lease", "run", "merge", "--", process.execPath, BIN, "land");
  expect([tip(main), main.read("notes.txt")]).toEqual([ada.git("rev-parse", "HEAD"), edited]);
});

test("main's checkout is as it was if git will not move it, and git's settings cannot keep it from moving", () => {
  const { main, ada } = crew({ "notes.txt": LINES, ".gitignore": "*.env\n" });
  main.write({ "notes.txt": LINES.replace("one", "ONE"), "a.env": "mine\n" });
  commit(ada, { "notes.txt": LINES.replace("three", "3"), ".gitignore": "", "a.env": "ada's\n" });
  expect(ada.try(["land"])).toMatchObject(ended(1, /could not be moved.*a\.env/s));
  expect([main.read("notes.txt"), main.git("diff", "--cached")]).toEqual([LINES.replace("one", "ONE"), ""]);
  main.remove("a.env");
  main.git("config", "branch.main.mergeOptions", "--squash");
  ada.kb("land");
  expect(tip(main)).toBe(ada.git("rev-parse", "HEAD"));
});

test("an agent is not told to commit a submodule that main has moved on, and may lack a local main", () => {
  const { main, ada } = crew();
  const start = tip(main);
  commit(ada, { [PAGE]: "ada();\n" });
  ada.git("clone", "-q", main.root, "lib");
  ada.commit();
  ada.git("update-index", "--cacheinfo", `160000,${ada.git("rev-parse", "HEAD")},lib`);
  ada.git("commit", "-qm", "Move lib on");
  expect(ada.try(["land"])).toMatchObject(ended(1, /submodule lib .*git submodule update/));

  ada.git("reset", "-q", "--hard", "HEAD~");
  main.git("update-ref", "refs/remotes/origin/main", start);
  main.git("branch", "-m", "aside");
  expect(ada.kb("land")).toContain("Landed 2 commits on main");
});

test("land refuses uncommitted work and a skipped gate, commits the records of `done`, and follows its settings", () => {
  const { main, ada } = crew({ "vault/nw-kb.yaml": "land: {branch: develop}\n" });
  expect(ada.try(["land"])).toMatchObject(ended(2, /no branch develop/));
  main.git("branch", "develop");
  ada.replace(ARC, "status: active", "status: done");
  expect(ada.try(["land"])).toMatchObject(ended(1, /Not committed: vault\/arcs\/arc-login.md/));
  ada.git("commit", "-qam", "Close", "--no-verify");
  expect(ada.try(["land"])).toMatchObject(ended(1, /arc-unfinished.*Not landed/s));
  ada.git("reset", "-q", "--hard", "HEAD~");
  ada.kb("done", "Looked around.");
  expect(ada.kb("land")).toContain("Landed 1 commit on develop");
  expect(main.git("diff", "--name-only", "main", "develop")).toContain("vault/handoffs/handoff-ada.md");
});

test("a kill in the middle of the rebase loses nothing", async () => {
  const { main, ada, bob } = crew();
  commit(ada, { [PAGE]: "ada();\n" });
  ada.kb("land");
  for (const tries of [3, 4]) commit(bob, { [LOCK]: `const tries = ${tries};\n` });
  const stall = main.path(".git/stall");
  main.write({
    ".git/hooks/post-checkout": `#!/bin/sh\ntouch ${stall}\nwhile [ -e ${stall} ]; do sleep 0.05; done\n`,
  });
  chmodSync(main.path(".git/hooks/post-checkout"), 0o755);
  const killed = bob.start(["land"]);
  await soon(() => main.has(".git/stall"));
  killed.child.kill("SIGKILL");
  const again = await begin(bob, ["land"], "Waiting").finally(() => main.remove(".git/stall"));
  expect(await again.done).toMatchObject(ended(0, /Landed 2 commits/));
  expect(main.read(LOCK)).toBe("const tries = 4;\n");
});

test("a close is on fresh proofs though other work lands first, and a retry does not hide a flaky test", () => {
  const { main, ada, bob } = crew({
    ".gitignore": "broken\n",
    [EXIT]: note([
      "type: criterion",
      'arc: "[[arc-login]]"',
      "run: test ! -e broken && grep -q done src/auth/lock.js",
      "covers: [src/auth/**]",
    ]),
  });
  ada.write({ [LOCK]: "done\n" });
  closeHonestly(ada);
  commit(bob, { "src/auth/other.js": "other();\n" });
  bob.kb("land");
  expect(ada.json("land").problems.map(({ rule }) => rule)).toEqual(["ledger-stale"]);
  expect(main.json("review")).toMatchObject({ closed: [{ criteria: [{ state: "met" }] }], flags: [] });

  commit(bob, { "src/auth/other.js": "another();\n" });
  bob.write({ broken: "" });
  expect(bob.try(["land"])).toMatchObject(ended(1, /exit-lockout.*Not landed/s));
  bob.remove("broken");
  expect(bob.json("land").results[0].extraRuns).toHaveLength(2);
  expect(main.json("review").flags).toMatchObject([{ kind: "flaky" }]);
});
