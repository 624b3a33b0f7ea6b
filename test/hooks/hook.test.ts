import { describe, expect, test } from "vitest";
import { session } from "../support/hooks.ts";
import { plainFolder, repository } from "../support/project.ts";
import { DECISION, EXIT, LEDGER, LOCK, note, signIn } from "../support/sign-in.ts";

const CRITERION = "A locked account cannot sign in";
const INVARIANT = "Five failures lock an account.";

describe("briefings", () => {
  test("every start brings the digest, a subagent gets a short one, and the summariser plain text", () => {
    const repo = signIn();
    repo.kb("handoff", "--now", "Half of the lockout is written.");
    const agent = session(repo);
    for (const source of ["startup", "resume", "clear", "compact"])
      expect(agent.start(source)).toContain(repo.kb("digest").trim());
    const short = agent.fire("SubagentStart", { agent_id: "a1" });
    expect(short).toContain(CRITERION);
    expect(short).not.toContain("Half of the lockout");
    expect(agent.fire("PreCompact")).toMatch(/^The scripture[^]*next step[^]*exit-lockout/);
  });

  test("no budget in the settings takes a hook past the client's cap", () => {
    const repo = signIn();
    repo.write({ "vault/nw-kb.yaml": "digest: { budget: 50000 }\n" });
    repo.kb("handoff", "--now", Array.from({ length: 900 }, (_, at) => `Step ${at} is done 😀.`).join("\n"));
    const digest = session(repo).start();
    expect(digest.length).toBeGreaterThan(9000);
    expect(digest.length).toBeLessThanOrEqual(10_000);
    expect(digest).toContain(CRITERION);
  });

  test("a long stretch of tool calls brings one reminder of the unmet criteria", () => {
    const agent = session(signIn());
    const call = () => agent.fire("PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
    const said = Array.from({ length: 52 }, call);
    expect(said.filter(Boolean)).toEqual([expect.stringContaining(CRITERION)]);
    expect(said.findIndex(Boolean)).toBe(49);
  });
});

describe("a prompt", () => {
  test("brings the notes that it names, each once, and small talk brings nothing", () => {
    const agent = session(signIn({ "vault/Plain notes.md": "Unsorted thoughts.\n" }));
    for (const prompt of ["ok, go on", "yes please continue", "the roadmap", "<task-notification>dec-store"])
      expect(agent.prompt(prompt)).toBe("");
    expect(agent.prompt("See DEC-store.")).toContain("Sessions live in Redis.");
    expect(agent.prompt("dec-store")).toBe("");
    const several = agent.prompt(
      "请看ledger-auth和 `exit-lockout`, [[Plain notes]], vault/arcs/arc-login.md",
    );
    for (const words of [INVARIANT, "grep tries", "Unsorted", "People sign in."])
      expect(several).toContain(words);
  });

  test("needs only one telling word, if it is a sentence", () => {
    const agent = session(signIn({ "vault/Pelicans.md": "Pelicans are fed at noon.\n" }));
    expect(agent.prompt("pelicans")).toBe("");
    expect(agent.prompt("fix the pelicans bug")).toContain("fed at noon");
  });

  test("brings a note named in code quotes, and later those that did not fit", () => {
    const ids = Array.from({ length: 30 }, (_, at) => `note-${at}`);
    const body = (id) => `About ${id}.\n${"More words.\n".repeat(50)}`;
    const agent = session(signIn(Object.fromEntries(ids.map((id) => [`vault/${id}.md`, body(id)]))));
    expect(agent.prompt("`Roadmap`")).toContain("vault/Roadmap.md");
    const [first, second] = [1, 2].map(() => agent.prompt(ids.join(" ")));
    expect(first).toContain("more: nw-kb show ID");
    expect((first + second).match(/(?<=About )note-\d+/g)).toEqual(ids);
  });

  test("brings a note that clearly bears on it", () => {
    const body = "Webhook retries use exponential backoff with jitter, capped at six attempts.\n";
    const agent = session(
      signIn({
        "vault/lessons/lesson-retry.md": note(["type: lesson", "title: Webhook retries need backoff"], body),
      }),
    );
    const prompt = "Why do webhook retries use exponential backoff with jitter?";
    expect(agent.prompt(prompt)).toContain("lesson-retry");
    expect(agent.prompt(prompt)).toBe("");
  });
});

describe("a code file", () => {
  test("brings its ledger once in a context, and again after compaction", () => {
    const agent = session(signIn());
    expect(agent.read(LOCK)).toMatch(/Five failures[^]*Where sessions live/);
    for (const path of [LOCK, "src/auth/other.js", "src/web/page.js", "../elsewhere.js"])
      expect(agent.read(path)).toBe("");
    agent.start("resume");
    expect(agent.read(LOCK)).toBe("");
    agent.start("compact");
    expect(agent.read("src/auth/other.js")).toContain(INVARIANT);
  });

  test("is news to a subagent and to another session, and to only one of several calls at once", async () => {
    const repo = signIn();
    const said = await Promise.all(
      [1, 2, 3, 4].map((at) => session(repo).readMeanwhile(`src/auth/${at}.js`)),
    );
    expect(said.filter(Boolean)).toHaveLength(1);
    expect(session(repo, { agent_id: "a1" }).read(LOCK)).toContain(INVARIANT);
    expect(session(repo, { session_id: "../../two" }).read(LOCK)).toContain(INVARIANT);
  });

  test("brings its ledger outside git too", () => {
    const folder = plainFolder();
    folder.kb("init");
    folder.kb("new", "ledger", "Pages", "code=src/web/**");
    expect(session(folder).read("src/web/page.js")).toContain("ledger-pages");
  });

  test("brings a ledger that has only just come to own it", () => {
    const repo = signIn();
    const agent = session(repo);
    expect(agent.read("src/web/page.js")).toBe("");
    repo.kb("new", "ledger", "Pages", "code=src/web/**");
    expect(agent.read("src/web/page.js")).toContain("ledger-pages");
    repo.kb("new", "ledger", "Scripts", "code=**/*.js");
    expect(agent.read("src/web/page.js")).toContain("ledger-scripts");
  });
});

describe("a written note", () => {
  test("brings its new problems once, and not those that it had", () => {
    const repo = repository({ "vault/Old.md": "[[long gone]]\n" });
    repo.kb("init");
    repo.commit();
    const agent = session(repo);
    const said = agent.write("vault/Old.md", "[[long gone]]\n[[nowhere]]\n");
    expect(said).toMatch(/vault\/Old\.md:2 .*nowhere/);
    expect(said).not.toContain("long gone");
    expect(agent.write("vault/Old.md", "More.\n[[long gone]]\n[[nowhere]]\n")).toBe("");
    expect(agent.write("vault/Other.md", "Fine.\n")).toBe("");
    expect(agent.write("vault/Old.md", "Mended.\n")).toBe("");
    expect(agent.write("vault/Old.md", "[[nowhere]]\n")).toContain("nowhere");
  });

  test("brings an unproven claim, a link broken elsewhere, and settings that cannot be read", () => {
    const repo = signIn({ "vault/Guide.md": "[[ledger-auth#Purpose]]\n" });
    const agent = session(repo);
    expect(agent.write(EXIT, repo.read(EXIT).replace("run:", "status: met\nrun:"))).toContain(
      "criterion-unproven",
    );
    expect(agent.write(LEDGER, repo.read(LEDGER).replace("## Purpose", "## Aim"))).toMatch(
      /Guide\.md:1 .*anchor-broken/,
    );
    expect(agent.write("vault/nw-kb.yaml", "rules: [\n")).toMatch(/cannot read its settings.*nw-kb\.yaml/);
  });
});

describe("a question to the user", () => {
  const question = "Keep [[sessions]] in Redis, or in #postgres?";
  const options = [{ label: "Redis, as now", description: "See [this](gone.md)" }, { label: "Postgres" }];
  const call = { tool_name: "AskUserQuestion", tool_input: { questions: [{ question, options }] } };
  const recorded = (repo) =>
    repo.json("query", "type:question").results.map(({ id }) => repo.json("show", id).properties);

  test("is recorded when asked, and its answer when given, in a note that commits", () => {
    const repo = signIn();
    session(repo).fire("PreToolUse", call);
    expect(recorded(repo)).toMatchObject([
      { status: "open", "asked-by": "main", options: ["Redis, as now", "Postgres"] },
    ]);
    session(repo).fire("PostToolUse", { ...call, tool_response: { answers: { [question]: "Postgres" } } });
    expect(recorded(repo)).toMatchObject([{ status: "answered", answer: "Postgres" }]);
    expect(repo.tryCommit().code).toBe(0);
  });

  test("stays open if nobody was there to answer", () => {
    const repo = signIn();
    const tool_response = { answers: { [question]: "Postgres" }, afkTimeoutMs: 60_000 };
    session(repo).fire("PostToolUse", { ...call, tool_response });
    expect(recorded(repo)).toMatchObject([{ status: "open" }]);
  });
});

describe("failing open", () => {
  test("outside a vault, and on any input, it prints nothing and exits 0", () => {
    for (const folder of [plainFolder(), repository()]) expect(session(folder).start()).toBe("");
    const repo = signIn();
    const odd = { hook_event_name: "PostToolUse", cwd: repo.root, tool_input: { file_path: 7 } };
    const payloads = [null, [], odd, { ...odd, cwd: "/no/such" }, { hook_event_name: "New", cwd: repo.root }];
    for (const input of ["", "{", ...payloads.map((payload) => JSON.stringify(payload))])
      expect(repo.try(["hook"], { input })).toMatchObject({ code: 0, output: "" });
    expect(repo.try(["hook", "--mistyped"])).toMatchObject({ code: 0, stdout: "" });
  });

  test("broken settings are told at the start, and shown by doctor", () => {
    const repo = signIn();
    repo.write({ "vault/nw-kb.yaml": "rules: [\n" });
    expect(session(repo).start()).toContain("nw-kb.yaml");
    expect(session(repo).read(LOCK)).toBe("");
    expect(repo.try(["doctor"]).stdout).toMatch(/Recent hook errors[^]*PostToolUse: .*nw-kb\.yaml/);
  });

  test("no event runs a note's command", () => {
    const repo = signIn({ [EXIT]: note(["type: criterion", "arc: arc-login", "run: touch ran"]) });
    const agent = session(repo);
    for (const event of ["SessionStart", "SubagentStart", "PreCompact", "Stop"]) agent.fire(event);
    expect(agent.prompt("exit-lockout")).toContain("touch ran");
    for (const path of [EXIT, DECISION]) agent.write(path, repo.read(path));
    expect(repo.has("ran")).toBe(false);
  });
});
