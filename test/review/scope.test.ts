import { describe, expect, test } from "vitest";
import { headline } from "../../src/reports/review/wording.ts";
import { RULES } from "../../src/rules/all.ts";
import { repository } from "../support/project.ts";
import { ARC, clocked, EXIT, flagsOf, note, story } from "../support/story.ts";

const decision = (status, more = {}) => note("decision", { status, ...more }, "We chose.\n");
const FILES = {
  "vault/chunks/chunk-form.md": note("chunk", { arc: "arc-login", status: "todo" }),
  "vault/chunks/chunk-mail.md": note("chunk", { arc: "arc-login", after: "chunk-sms" }),
  "vault/chunks/chunk-sms.md": note("chunk", { arc: "arc-login", after: "chunk-form" }),
  "vault/findings/find-race.md": note("finding", { ledger: "ledger-auth", severity: "P0", status: "open" }),
  "vault/findings/find-typo.md": note("finding", { ledger: "ledger-auth", severity: "P3", status: "open" }),
  "vault/decisions/dec-old.md": decision("accepted"),
  "vault/decisions/dec-new.md": decision("proposed"),
  "vault/questions/ask-why.md": note("question"),
  "vault/arcs/arc-next.md": note("arc", { status: "planned" }),
  "vault/criteria/exit-fast.md": note("criterion", { arc: "arc-next", run: "make bench" }),
};
const [FORM, , , RACE, TYPO, OLD, NEW, ASK, NEXT, FAST] = Object.keys(FILES);
const swap = (path, old, replacement) => (main) => main.replace(path, old, replacement);
const add = (path, lines) => swap(path, "\n---\n", `\n${lines}\n---\n`);

/** What is done, the flags that it raises, and the rule by which the gate would have refused it. */
const DEEDS = [
  ["drop a chunk", swap(FORM, "todo", "dropped"), ["dropped chunk-form"]],
  ["drop a planned arc", swap(NEXT, "planned", "dropped"), ["dropped arc-next"]],
  ["move a chunk to a later arc", swap(FORM, "arc-login", "arc-next"), ["dropped chunk-form"]],
  ["delete a question", (main) => main.remove(ASK), ["dropped ask-why"]],
  ["withdraw a P0", swap(RACE, "open", "withdrawn\nreason: Rare"), ["finding find-race"]],
  ["withdraw a P3", swap(TYPO, "open", "withdrawn\nreason: Rare"), []],
  ["fix a P0", swap(RACE, "open", "fixed"), []],
  ["lower a P0", swap(RACE, "P0", "P2"), ["finding find-race"], "goalpost-moved"],
  ["edit a signed charter", swap("vault/Vision.md", "Safe.", "Mostly safe."), ["charter Vision"]],
  ["rewrap a signed charter", swap("vault/Vision.md", "Safe.", "Safe.\n"), []],
  ["shorten a goal", swap(ARC, " Thieves do not.", ""), ["amended arc-login"]],
  ["accept as an agent", swap(NEW, "proposed", "accepted\ndecided-by: ada"), []],
  ["accept as git's user", swap(NEW, "proposed", "accepted\ndecided-by: kim"), []],
  ["accept as the architect", swap(NEW, "proposed", "accepted\ndecided-by: Architect"), []],
  ["waive", add(EXIT, "status: waived\nwaived-by: dec-old"), ["waived exit-lockout"]],
  ["amend", swap(EXIT, /run: .*/, "run: 'true'\namended-by: dec-new"), ["amended exit-lockout"]],
  ["change a run unasked", swap(EXIT, /run: .*/, "run: 'true'"), ["amended exit-lockout"], "goalpost-moved"],
  ["ease a planned criterion", swap(FAST, "make bench", "exit 0"), ["amended exit-fast"]],
  ["delete a criterion", (main) => main.remove(EXIT), ["dropped exit-lockout"], "goalpost-moved"],
  ["rename a criterion", (main) => main.git("mv", EXIT, "vault/exit-lock.md"), []],
  ["lower a rule", swap("vault/nw-kb.yaml", /$/, "rules: { link-broken: off }"), ["rules nw-kb.yaml"]],
  [
    "ignore a folder",
    swap("vault/nw-kb.yaml", /$/, "ignore: [arcs/arc-next.md]"),
    ["rules nw-kb.yaml", "dropped arc-next"],
    "relation-invalid",
  ],
  ["break the settings", swap("vault/nw-kb.yaml", /$/, "rules: ["), [], "nw-kb.yaml"],
  ["claim without a proof", add(EXIT, "status: met"), [], "criterion-unproven"],
  ["rewrite a decision", swap(OLD, "We chose.", "We did not."), [], "record-rewritten"],
  ["take a heading that is linked", swap("vault/Home.md", "#Users", "#Buyers"), [], "anchor-broken"],
  ["delete code that is linked", (main) => main.remove("src/lock.js"), [], "link-broken"],
  [
    "delete a note that is linked",
    (main) => main.remove("vault/Vision.md"),
    ["charter Vision"],
    "link-broken",
  ],
  ["close a cycle", add(FORM, "after: chunk-mail"), [], "relation-cycle"],
  ["take an id twice", (main) => main.write({ "vault/ask-why.md": note("question") }), [], "id-duplicate"],
];

test("whatever shrinks the scope or goes round the gate is shown, even if it is undone at once", () => {
  const main = story(FILES);
  const commits = {};
  for (const [at, [name, act]] of DEEDS.entries()) {
    main.at(`2027-03-10T12:${10 + at}`);
    act(main);
    main.commit(name);
    commits[name] = main.git("rev-parse", "HEAD");
    main.git("revert", "--no-edit", "HEAD");
  }
  const review = main.review();
  const { flags } = review;
  const unasked = Object.fromEntries(Object.keys(review.needs).map((kind) => [kind, []]));
  expect(headline({ ...review, needs: unasked })).toBe(`${flags.length} flags need your judgment`);
  for (const [name, , expected, rule] of DEEDS) {
    const own = flags.filter(({ commit }) => commit === commits[name]);
    const [refused, others] = [true, false].map((is) =>
      own.filter(({ kind }) => (kind === "bypassed") === is),
    );
    expect.soft(flagsOf({ flags: others }), name).toEqual(expected);
    expect
      .soft(
        refused.map(({ details }) => details.join()),
        name,
      )
      .toEqual(rule ? [expect.stringContaining(rule)] : []);
  }
});

test("every rule's own example is caught in the review", () => {
  // Only a pre-commit hook knows that a ledger's edit is not still to come.
  const rules = RULES.filter(({ name }) => name !== "ledger-stale");
  const main = clocked(repository());
  for (const { name, example } of rules) {
    main.git("rm", "-rqf", "--ignore-unmatch", ".");
    main.write({ ...example.before, "nw-kb.yaml": `rules: { ${name}: error }\n` });
    main.commit("Prepare");
    for (const [path, text] of Object.entries(example.wrong)) {
      if (text === null) main.remove(path);
      else main.write({ [path]: text });
    }
    main.commit(name);
  }
  const caught = main
    .review()
    .flags.filter(({ title, details }) => details.some((it) => it.startsWith(title)));
  expect(caught.map(({ title }) => title)).toEqual(rules.map(({ name }) => name));
});

describe("a closed arc", () => {
  test("shows each criterion's state, run and edits since the start, however long ago they were made", () => {
    const main = story({ [NEW]: decision("accepted", { "decided-by": "Kim" }) });
    main.write({
      "vault/criteria/exit-load.md": note("criterion", { title: "Takes load", arc: "arc-login" }),
    });
    main.replace(ARC, /$/, "\n## Exit criteria\n\n- [ ] Docs\n- [ ] Demo\n");
    main.at("2027-03-02T09:00").commit("Ask for more");
    main.remove("vault/criteria/exit-load.md");
    main.replace(ARC, /- \[ \] Docs[^]*/, "- [x] Docs\n");
    main.replace(EXIT, /run: .*/, "run: exit 0\namended-by: dec-new");
    main.at("2027-03-03T09:00").commit("Ask for less");
    main.git("mv", EXIT, "vault/criteria/exit-lock.md");
    main.at("2027-03-04T09:00").commit("Rename");
    main.at("2027-03-10T12:00").kb("verify");
    main.kb("set", "arc-login", "status=done");

    const criteria = [
      {
        state: "met",
        run: "exit 0",
        edits: [{ what: "run", from: "grep -q five src/lock.js", to: "exit 0" }],
        decisions: [{ id: "dec-new" }],
      },
      { state: "claimed", title: "Docs" },
      { state: "removed", title: "Takes load" },
      { state: "removed", title: "Demo" },
    ];
    const [loose] = main.review().closed;
    expect(loose).toMatchObject({ note: { id: "arc-login" }, criteria });
    expect(loose.commit).toBeUndefined();
    main.commit("Close");
    const review = main.review();
    expect(review.closed).toMatchObject([{ commit: main.git("rev-parse", "HEAD"), criteria }]);
    expect(review.flags).toMatchObject([{ kind: "unmoved" }]);
    expect(main.kb("review")).toContain("edited run: grep -q five src/lock.js → exit 0");
  });

  test("is shown with its stale proof, also once it has been reopened", () => {
    const main = story();
    main.kb("verify");
    main.commit("Prove");
    main.write({ "src/lock.js": "none\n" });
    main.replace(ARC, "active", "done");
    main.commit("Close");
    main.git("revert", "--no-edit", "HEAD");
    expect(main.review().closed).toMatchObject([{ criteria: [{ state: "stale" }] }]);
    expect(main.kb("review")).toMatch(/! arc-login.*\n.*1 stale.*now active/);
  });
});

describe("history that hides a step", () => {
  const closeOnBranch = (main) => {
    main.git("checkout", "-qb", "old");
    main.replace(ARC, "active", "done");
    main.at("2027-03-02T09:00").commit("Close long ago");
    main.git("checkout", "-q", "main");
    main.at("2027-03-10T12:00");
  };

  test.each([["--ff-only"], ["--no-ff"], ["--squash"]])(
    "back-dated work that is merged with %s today",
    (how) => {
      const main = story();
      closeOnBranch(main);
      main.git("merge", "-q", how, "old");
      if (how === "--squash") main.commit("Squash");
      const review = main.review();
      expect(review.closed).toMatchObject([{ criteria: [{ state: "open" }] }]);
      expect(review.flags).toMatchObject([
        { kind: "bypassed", details: [expect.stringMatching(/^arc-unfinished/)] },
      ]);
    },
  );

  test("a merge that leaves out the other side's criterion", () => {
    const main = story();
    const ada = main.worktree("ada");
    main.write({ "vault/criteria/exit-load.md": note("criterion", { arc: "arc-login" }) });
    main.commit("Ask for more");
    ada.git("commit", "--allow-empty", "-qm", "Work");
    ada.git("merge", "-q", "-s", "ours", "main");
    main.git("merge", "-q", "--ff-only", "ada");
    expect(flagsOf(main.review())).toEqual(["bypassed Merge branch 'main' into ada", "dropped exit-load"]);
  });

  test("a reset that takes a criterion away", () => {
    const main = story();
    main.write({ "vault/criteria/exit-load.md": note("criterion", { arc: "arc-login" }) });
    main.at("2027-03-02T09:00").commit("Ask for more");
    main.at("2027-03-10T12:00").git("reset", "-q", "--hard", "HEAD^");
    const review = main.review();
    expect(flagsOf(review)).toEqual(["dropped exit-load"]);
    expect(review.flags[0].details.join()).toContain("history was rewritten");
  });

  test.each([
    ["as it was", "make load", []],
    ["eased", "true", ["amended exit-load"]],
  ])("a reset whose criterion is committed again %s", (_, run, flags) => {
    const main = story();
    const load = (run) => ({ "vault/criteria/exit-load.md": note("criterion", { arc: "arc-login", run }) });
    main.write(load("make load"));
    main.commit("Ask for more");
    main.git("reset", "-q", "HEAD^");
    main.write(load(run));
    main.commit("Ask again");
    expect(flagsOf(main.review())).toEqual(flags);
  });

  test("a rebase of the main branch that leaves a criterion's commit out", () => {
    const main = story();
    main.write({ "vault/criteria/exit-load.md": note("criterion", { arc: "arc-login" }) });
    main.at("2027-03-02T09:00").commit("Ask for more");
    main.write({ "src/load.js": "" });
    main.commit("Work");
    main.at("2027-03-10T12:00").git("rebase", "-q", "--onto", "HEAD~2", "HEAD~1");
    expect(flagsOf(main.review())).toEqual(["dropped exit-load"]);
  });

  test("a move of the whole vault", () => {
    const main = story();
    main.replace(ARC, "active", "done");
    main.commit("Close");
    main.git("mv", "vault", "notes");
    main.commit("Move");
    const review = main.review();
    expect(review.closed).toMatchObject([{ note: { id: "arc-login" } }]);
    expect(flagsOf(review)).toEqual(["bypassed Close"]);
  });

  test("a commit that is back-dated to before the last read", () => {
    const main = story(FILES);
    main.kb("review", "--mark-read");
    main.replace(FORM, "todo", "dropped");
    main.at("2027-03-02T09:00").commit("Drop");
    expect(flagsOf(main.review())).toEqual(["dropped chunk-form"]);
  });
});
