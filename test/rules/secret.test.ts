import { expect, test } from "vitest";
import { session } from "../support/hooks.ts";
import { ended, project, repository } from "../support/project.ts";
import { TOKEN } from "../support/secrets.ts";
import { flagsOf, note } from "../support/story.ts";

const RANDOM_PART = TOKEN.slice(4, 24);

test("no command writes a secret, in a note, a name or the git directory, and each says so", () => {
  const repo = project();
  repo.write({ "ignored/Notes.md": `# Use ${TOKEN}\n\nDaily.\n`, ".gitignore": "ignored\n" });
  for (const args of [
    ["log", `Used ${TOKEN}`],
    ["handoff", "--now", `export GH=${TOKEN}`],
    ["new", "lesson", `Rotate ${TOKEN}`, "--body", TOKEN],
    ["set", "lesson-rotate-redacted", `enforced-by=${TOKEN}`],
    ["send", "ada", `Take ${TOKEN}`],
    ["import", "ignored/Notes.md"],
  ])
    expect(repo.kb(...args)).toMatch(/Masked .*secrets? \(github\) as REDACTED/);
  const question = "Which token for staging?";
  const said = session(repo).fire("PostToolUse", {
    tool_name: "AskUserQuestion",
    tool_input: { questions: [{ question, options: [{ label: "Skip" }] }] },
    tool_response: { answers: { [question]: TOKEN } },
  });
  expect(said).toContain("Masked a secret");
  repo.kb("new", "arc", "Login", "status=active");
  repo.kb("new", "criterion", "Deploys", "arc=arc-login", "run=cat ignored/Notes.md; false");
  expect(repo.try(["verify"])).toMatchObject(ended(1, /Use REDACTED/));
  repo.commit();
  expect(repo.run("grep", ["-ril", RANDOM_PART, "."]).stdout).toBe("./ignored/Notes.md\n");
  expect(repo.git("ls-files").toLowerCase()).not.toContain(RANDOM_PART.toLowerCase());
});

test("the gate refuses a secret, no report repeats one that got past it, and it may be taken out", () => {
  const repo = project();
  const path = "vault/decisions/dec-deploy.md";
  const body = `## Context\n## Options\n## Decision\n\nDeploy with ${TOKEN} daily.\n`;
  repo.write({ [path]: note("decision", { status: "accepted", title: "Deploy" }, body) });
  const refused = repo.tryCommit();
  expect(refused).toMatchObject(ended(1, /dec-deploy.md:\d+ .*a secret \(github\).*not-a-secret/));
  repo.git("commit", "-qm", "Leak", "--no-verify");
  repo.kb("review", "--html", "page.html");
  const reports = [
    ["show", "dec-deploy"],
    ["query", "deploy"],
    ["query", "ghp"],
    ["review", "--json"],
  ];
  for (const text of [refused.output, repo.read("page.html"), ...reports.map((args) => repo.kb(...args))])
    expect(text).not.toContain(RANDOM_PART);
  repo.remove("page.html");
  repo.replace(path, TOKEN, "[redacted]");
  expect(repo.tryCommit()).toMatchObject({ code: 0, output: expect.not.stringContaining("record") });
  repo.write({ "vault/Sample.md": `${TOKEN} <!-- not-a-secret -->\n` });
  repo.commit();
  expect(flagsOf(repo.json("review"))).toEqual(expect.arrayContaining(["bypassed Leak", "secret Sample.md"]));
});

test("the vault's first commit is searched for secrets too", () => {
  const repo = repository();
  repo.kb("init");
  repo.write({ "vault/Staging.md": TOKEN });
  expect(repo.tryCommit()).toMatchObject(ended(1, /Staging.md:1 .*\(secret\)\n.*refused/));
});

test("ordinary text does not load the scanner", () => {
  const repo = project({
    "spy.cjs": `const fs = require("node:fs"), read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => {
        const content = read(path, ...rest);
        if (/dist/.test(path) && content.includes("secretlint-rule-github")) console.error("scanning");
        return content;
      };`,
  });
  repo.env.NODE_OPTIONS = `--require ${repo.path("spy.cjs")}`;
  const entry = `Fixed src/auth/lockout-counter.ts in ${repo.git("rev-parse", "HEAD")}`;
  expect(repo.try(["log", entry]).stderr).toBe("");
  expect(repo.tryCommit().output).toBe("");
  expect(session(repo).read("spy.cjs")).toBe("");
  expect(repo.try(["log", TOKEN]).stderr).toContain("scanning");
});
