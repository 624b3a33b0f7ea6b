import { expect, test } from "vitest";
import { bash, describeWithClient, sandbox, tool, until } from "../support/client.ts";
import { project } from "../support/project.ts";

const CHARTERS = ["Vision", "Architecture", "Roadmap", "Workflow"];

function signOff(question) {
  const options = [
    { label: "Yes", description: "As it is written" },
    { label: "Change it", description: "Say how" },
  ];
  return tool("AskUserQuestion", {
    questions: [{ question, header: "Sign-off", options, multiSelect: false }],
  });
}

const sign = (charter, more = "true") =>
  bash(`nw-kb set ${charter} status=signed && ${more} && git add -A && git commit -qm "Sign ${charter}"`);

/** What the skill has the model do. `ask` gives the steps that get a sign-off. */
const interview = (ask) => [
  bash("printf '\\nPeople sign in, and thieves do not.\\n' >> vault/Vision.md"),
  ...ask("Sign Vision as written?"),
  sign("Vision"),
  bash("nw-kb new decision Store --body 'Sessions live in SQLite.' && nw-kb new ledger Auth code='src/**'"),
  ...ask("Sign Architecture and accept dec-store as written?"),
  sign("Architecture", "nw-kb set dec-store status=accepted decided-by=architect"),
  bash(
    "nw-kb new arc Login ledgers=ledger-auth --body 'People sign in.' && nw-kb new criterion Locks arc=arc-login run='npm test' && printf '\\n1. [[arc-login]]\\n' >> vault/Roadmap.md",
  ),
  ...ask("Sign Roadmap as written?"),
  sign("Roadmap"),
  ...ask("Sign Workflow as written?"),
  sign(
    "Workflow",
    "nw-kb check && nw-kb set arc-login status=active && nw-kb handoff --now Planned --next Start",
  ),
  "The scripture is written.",
];

function expectSigned(repo) {
  const { needs, flags } = repo.json("review");
  expect([Object.values(needs).flat(), flags]).toEqual([[], []]);
  expect(CHARTERS.map((id) => repo.json("show", id).status)).toEqual(CHARTERS.map(() => "signed"));
  expect(repo.json("show", "dec-store").status).toBe("accepted");
  expect(repo.git("log", "-1", "--format=%s")).toBe("Sign Workflow");
}

describeWithClient("the bootstrap interview, through the real Claude Code", () => {
  test("leaves nothing to confirm when each yes is given in the dialog", async () => {
    const repo = project({ "src/lock.js": "" });
    const steps = interview((question) => [signOff(question)]);
    const agent = (await sandbox(repo)).agent(repo, ...steps);
    const pane = await agent.terminal();
    await pane.submit("/nw-kb-bootstrap");
    await agent.hears("Each step ends in a sign-off");
    // The dialog ignores keys that come as it opens. Enter takes its first option, and types nothing if it comes late.
    await until(() => {
      const screen = pane.screen();
      if (screen.includes("As it is written")) pane.press("Enter");
      return screen.includes("The scripture is written.");
    }, pane.screen);
    expectSigned(repo);
  });

  test("leaves one thing to confirm when each yes is only spoken", async () => {
    const repo = project({ "src/lock.js": "" });
    const agent = (await sandbox(repo)).agent(repo, ...interview(() => []));
    expect(await agent.headless("/nw-kb-bootstrap")).toMatchObject({ code: 0 });
    expect(repo.kb("review")).toContain("1 thing needs you");
    expect(repo.kb("review", "confirm").match(/^Confirmed/gm)).toHaveLength(5);
    expectSigned(repo);
  });
});
