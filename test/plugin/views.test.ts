import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { chunk } from "../support/crew.ts";
import { plainFolder, repository } from "../support/project.ts";
import { ARC, DECISION, LEDGER, LOCK, note, signIn } from "../support/sign-in.ts";
import { eventually, inObsidian } from "./vault.ts";

const HOSTILE = `</script><script>alert(1)</script><img src=x onerror=alert(2)> [go](javascript:alert(3))`;

describeInBrowser("the plugin's views", (newPage) => {
  async function withClock(options) {
    const page = await newPage(options);
    await page.clock.install();
    return page;
  }

  test("the roadmap follows proofs, code and commits", async () => {
    const repo = signIn({
      "vault/chunks/chunk-form.md": note(["type: chunk", "title: The form", 'arc: "[[arc-login]]"']),
    });
    const app = await inObsidian(newPage, repo);
    await app.page.locator(".ribbon button").first().dispatchEvent("click");
    await app.says(".nw-criterion").toMatch(/open\s+A locked account cannot sign in/);
    await app.says(".nw-board").toMatch(/Ready chunks\s+1\s+The form/);

    repo.kb("verify");
    await app.sync();
    await app.says(".nw-criterion").toMatch(/^met/);

    // No note changes, so only git tells of this.
    repo.write({ [LOCK]: "const tries = 3;\n" });
    repo.git("commit", "-qm", "Lock sooner", LOCK);
    await app.says(".nw-criterion").toMatch(/^stale/);
    await app.says(".nw-board").toMatch(/Stale ledgers\s+1\s+Auth\s+1 commit/);

    repo.kb("new", "criterion", "Quick", "arc=arc-login", "run=seq 20; sleep 60", "timeout=1s");
    repo.try(["verify", "exit-quick"]);
    await app.sync();
    await app.says(".nw-output").toMatch(/^[^\n]*(timed out|timeout)/i);

    await app.page.locator(".nw-view").focus();
    while ((await app.page.locator(":focus").innerText()) !== "The form")
      await app.page.keyboard.press("ArrowDown");
    await app.page.keyboard.press("Enter");
    await app.opened().toBe("chunks/chunk-form.md:1");
  });

  test("the problems are the command's, as links are broken and mended, and notes rewritten, renamed and deleted", async () => {
    const repo = signIn({
      "vault/Rota.md": "# Rota\n\nSee [[Nights#Late]].\n",
      "vault/Nights.md": "## Late\n",
    });
    const app = await inObsidian(newPage, repo);
    const agrees = async (...rules) => {
      const { problems } = repo.json("check");
      expect(problems.map(({ rule }) => rule)).toEqual(rules);
      await eventually(() => app.page.evaluate(() => window.host.plugin.live.vaultState.problems)).toEqual(
        problems,
      );
    };
    await app.says(".status-bar").toBe("No problems");
    await app.page.locator(".status-bar > div").click();

    repo.replace("vault/Rota.md", "Nights#", "Nihgts#");
    await app.sync();
    await app.says(".status-bar").toBe("1 error");
    await app.follow("Did you mean [[Nights#Late]]?");
    await app.opened().toBe("Rota.md:3");

    repo.replace("vault/Rota.md", "Nihgts#", "Nights#");
    await app.sync();
    await app.says(".nw-kb-problems").toContain("No problems");

    await app.page.evaluate(() => window.host.rename("Nights.md", "Evenings.md"));
    await agrees("link-broken");
    repo.remove("vault/Rota.md");
    repo.replace(DECISION, "Redis", "Postgres");
    repo.replace(ARC, "active", "done");
    await app.sync();
    await agrees("arc-unfinished", "act-unconfirmed", "record-rewritten");
  });

  test("the side panel shows relations both ways, what superseded a decision, and a ledger's history", async () => {
    const repo = signIn();
    repo.kb(
      "new",
      "decision",
      "Use Postgres",
      "supersedes=dec-store",
      "status=accepted",
      "affects=ledger-auth",
    );
    repo.kb("new", "finding", "Tries never reset", "ledger=ledger-auth", "severity=P1");
    repo.kb("log", "Read [[ledger-auth]] closely");
    repo.write({ "vault/Tour.md": "Start at [[ledger-auth]].\n" });
    const app = await inObsidian(newPage, repo);
    await app.command("note");
    await app.says(".nw-kb-note").toContain("No note is open");
    await app.openNote("decisions/dec-store.md");
    await app.says(".nw-kb-note").toMatch(/superseded[^]*Superseded by\s+Use Postgres[^]*Affects\s+1\s+Auth/);
    await app.follow("Auth");
    await app
      .says(".nw-kb-note")
      .toMatch(/Arcs\s+1\s+Sign-in[^]*History\s+4[^]*main: Read ledger-auth closely/);
    await app.says(".nw-kb-note").toMatch(/Linked from\s+1\s+Tour[^]*Tries never reset\s+P1/);
  });

  test("the side panel marks a stale ledger with its lag, and leads to a false citation", async () => {
    const repo = signIn({ [LOCK]: "export function lockOut() {}\n" });
    repo.replace(LEDGER, "an account.", "an account, in `lockOut()`.");
    repo.commit("Cite the code");
    repo.write({ [LOCK]: "export const tries = 3;\n" });
    repo.git("commit", "--no-verify", "-qam", "Lock sooner");
    const app = await inObsidian(newPage, repo);
    await app.openNote("ledgers/ledger-auth.md");
    await app.command("note");
    await app
      .says(".nw-kb-note")
      .toMatch(/Stale\s+1 commit behind its code: src\/auth\/lock.js[^]*Problems\s+1/);
    await app.follow("lockOut() is gone from the code");
    await app.opened().toBe("ledgers/ledger-auth.md:12");
  });

  test("a question is answered, and a decision accepted, in the worktree that holds it", async () => {
    const repo = signIn();
    const ada = repo.worktree("ada");
    ada.kb("new", "question", HOSTILE, "--id", "ask-tries", "options=Three,Five");
    ada.kb("log", `Asked [[ask-tries]] ${HOSTILE}`);
    repo.kb("new", "decision", "Use passkeys");
    const app = await inObsidian(newPage, repo);
    await app.command("review");
    await app.says(".nw-need h3").toBe(HOSTILE);
    await app.page.locator(".nw-node:not(.nw-node-entry)").first().click();
    await app.says(".nw-reader").toContain("In the journal");
    await app.follow(HOSTILE);
    await app.says(".nw-reader header").toMatch(/^Question\s+✕$/);
    await app.follow("Use passkeys");
    await app.says(".nw-reader header").toContain("Open note");
    await app.page.keyboard.press("Escape");

    await app.press("Three");
    await eventually(() => ada.read("vault/questions/ask-tries.md")).toMatch(
      /status: answered[^]*answer: Three/,
    );
    expect(repo.has("vault/questions/ask-tries.md")).toBe(false);
    await app.says(".nw-outcome").toMatch(/in questions\/ask-tries.md, in ada[^]*No agent has heard/);
    const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: ada.root, prompt: "Go on" };
    expect(ada.try(["hook"], { input: JSON.stringify(event) }).stdout).toContain("Three");
    await app.says(".nw-need h3").toBe("Use passkeys");
    await app.press("Accept");
    await app.says(".nw-outcome:has-text('ask-tries')").toContain("It has reached ada.");
    await eventually(() => app.page.locator(".nw-need").count()).toBe(0);
    expect(repo.read("vault/decisions/dec-use-passkeys.md")).toMatch(
      /status: accepted[^]*decided-by: architect/,
    );

    await app.press("Mark as read");
    await app.says(".nw-head").toContain("since you last read");
    expect(repo.json("review").period.unread).toBe(true);
    await app.says(":focus").toBe("Mark as read");
    expect(await app.page.locator("img, [href^=javascript], .nw-root script").count()).toBe(0);
  });

  test("the review asks for what an agent answered to be confirmed", async () => {
    const repo = signIn();
    const answered = ["new", "question", "Drop the table?", "status=answered", "answer=Yes"];
    repo.try(answered, { env: { NW_AGENT: "ada" } });
    const app = await inObsidian(newPage, repo);
    await app.command("review");
    await app.says(".nw-need").toMatch(/Drop the table[^]*answered by ada[^]*Answer: Yes/);
    await app.press("Confirm");
    await eventually(() => app.page.locator(".nw-need").count()).toBe(0);
    expect(repo.json("show", "ask-drop-the-table").status).toBe("answered");
  });

  test("a fresh review keeps the reader's place, and never hands the keyboard to another decision", async () => {
    const repo = signIn();
    repo.kb("log", "Began [[arc-login]]");
    repo.kb("new", "decision", "Use passkeys");
    const app = await inObsidian(newPage, repo);
    await app.command("review");
    await app.page.locator("summary:has(.nw-agent)").first().click();
    await app.press("Zoom in");
    const panned = () => app.page.getByRole("application").evaluate((graph) => graph.scrollLeft);
    const left = await panned();
    await app.page.getByRole("button", { name: "Accept" }).focus();

    repo.kb("new", "decision", "Drop passwords");
    await app.sync();
    await app.says(".nw-need h3").toBe("Drop passwords");
    expect(await app.page.locator("details[open] .nw-agent").count()).toBe(1);
    expect([left > 0, await panned()]).toEqual([true, left]);
    expect(await app.page.locator("article:has(:focus) h3").innerText()).toBe("Use passkeys");

    await app.page.keyboard.press("Enter");
    await app.says(".nw-head h1").toBe("1 thing needs you");
    await app.says(".nw-outcome").toContain("Accepted in decisions/dec-use-passkeys.md");
    expect(await app.page.locator(".nw-view:focus").count()).toBe(1);
    // The app switches tabs on an Escape that nobody claims.
    await app.page.evaluate(() => window.addEventListener("keydown", (event) => (window.pressed = event)));
    await app.page.keyboard.press("Escape");
    expect(await app.page.evaluate(() => window.pressed.defaultPrevented)).toBe(true);
  });

  test("what is typed, unfolded and scrolled outlives renames, and a note that changed is not written to", async () => {
    const ask = (title) =>
      note(["type: question", `title: ${title}`, "asked-by: ada"], `${title}\n\n`.repeat(40));
    const repo = signIn({
      ...Object.fromEntries(
        [..."abcdefghijk"].map((id) => [`vault/questions/ask-${id}.md`, ask(`About ${id}?`)]),
      ),
      "vault/bet-small.md": note(["type: prediction", "title: Small", "due: 2020-01-01"]),
    });
    const ada = repo.worktree("ada");
    const app = await inObsidian(newPage, repo);
    const { page } = app;
    await app.command("review");
    await app.press("Show 3 more");
    await app.follow("About j?");
    await page.locator(".nw-reader").evaluate((pane) => pane.scrollTo(0, 200));
    await page.getByLabel("Answer to About j?").focus();
    await page.keyboard.type("Half");
    const place = () =>
      page.evaluate(() => [
        document.activeElement.value,
        Math.round(document.activeElement.getBoundingClientRect().top / 3),
        document.querySelector(".nw-reader").scrollTop,
        document.querySelectorAll(".nw-need").length,
      ]);
    const before = await place();
    expect(before).toEqual(["Half", expect.any(Number), 200, 12]);

    repo.kb("mv", "ask-j", "ask-j2");
    repo.kb("log", "Renamed it");
    await app.sync();
    await app.says(".nw-reader .nw-meta").toContain("ask-j2.md");
    expect(await place()).toEqual(before);
    await page.keyboard.press("Escape");

    // The question changes in another worktree, which nothing announces.
    repo.commit("Rename");
    ada.git("merge", "-q", "main");
    await app.says(".nw-review").toContain("All 2 commits");
    ada.kb("set", "ask-j2", "title=Drop everything?");
    await page.keyboard.type(" of it");
    await page.keyboard.press("Enter");
    await app
      .says(".nw-need:has(.nw-failure)")
      .toMatch(/Drop everything[^]*changed while you typed[^]*nothing was written/);
    await app.press("It was right");
    await app.says(".nw-outcome").toMatch(/Settled as right in bet-small.md/);
    expect(await page.locator(".nw-need .nw-failure").count()).toBe(1);

    ada.kb("review", "answer", "ask-j2", "No");
    await app.fill("Answer to About a?", "Merged");
    await page.keyboard.press("Enter");
    await app.says(".nw-outcome:has(input)").toContain("What you typed was not sent");
    expect(await page.locator(".nw-outcome input").inputValue()).toBe("Half of it");
    await app.says(".nw-outcome:has-text('About a?')").toContain('Answered "Merged" in questions/ask-a.md');
    const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: ada.root, prompt: "Go on" };
    expect(ada.try(["hook"], { input: JSON.stringify(event) }).stdout).toContain("Merged");
  });

  test("the roadmap and a live list say what status does, as other worktrees claim, ask and are answered", async () => {
    const repo = signIn({
      "vault/arcs/arc-gone.md": note(["type: arc", "status: dropped"]),
      "vault/Ready.md": "```nw-kb\nstatus:ready\n```\n",
      ...Object.fromEntries(["free", "taken"].map((name) => [`vault/chunks/${name}.md`, chunk()])),
    });
    const ada = repo.worktree("ada");
    const app = await inObsidian(withClock, repo);
    await app.openNote("Ready.md");
    await app.says(".block").toContain("2 notes");
    ada.kb("next", "--claim", "taken");
    ada.git("stash", "-q");
    ada.kb("new", "question", "Which?", "options=This,That");
    await app.page.clock.fastForward(30_000);
    await app.says(".block").toMatch(/^free\s+todo\s+1 note/);

    await app.command("dashboard");
    await app
      .says(".nw-kb-dashboard")
      .toMatch(/1 open question[^]*Arcs\s+0 of 1 done[^]*Ready chunks\s+1\s+free/);
    await app.press("Review");
    await app.press("This");
    await app.says(".nw-outcome").toContain("Answered");
    await app.command("dashboard");
    await app.says(".nw-kb-dashboard").not.toContain("open question");
  });

  test("half a date, an input method's word and words beside a chosen answer outlive a new drawing", async () => {
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "ask-a.md": note(["type: question", "title: Which?", "options: [This, That]"]),
    });
    const app = await inObsidian(newPage, folder, { vault: "", node: false, locale: "en-US" });
    const { page } = app;
    async function anAgentWrites(name) {
      folder.write({ [name]: note(["type: question"]) });
      await app.sync();
      await page.waitForFunction(
        (id) => window.host.app.workspace.getLeavesOfType("nw-kb-review")[0].view.shown.includes(id),
        name,
      );
    }
    await app.command("review");
    await page.getByLabel("From").pressSequentially("111");
    await anAgentWrites("ask-b.md");
    await page.keyboard.type("32020\n");
    await app.says(".nw-head").toMatch(/Fri 13 Nov[^]*2 things need you/);

    const inputMethod = await page.context().newCDPSession(page);
    await page.getByLabel("Answer to Which?").focus();
    await inputMethod.send("Input.imeSetComposition", { text: "はん", selectionStart: 2, selectionEnd: 2 });
    await anAgentWrites("ask-c.md");
    await inputMethod.send("Input.insertText", { text: "半" });
    await app.says("h1").toBe("3 things need you");
    expect(await page.locator(":focus").inputValue()).toBe("半");

    await app.press("This");
    await app.says(".nw-outcome:has(input)").toContain("What you typed was not sent");
    expect(await page.locator(".nw-outcome input").inputValue()).toBe("半");
  });

  test("a question is shown with all of its words and links, and nothing sticks out of a narrow pane", async () => {
    const agent = "backend-payments-reconciliation-service-of-the-shop-1";
    const body = `See [the plan](The%20plan.md) and [the code](../src/lock.js).

| Option | Cost | Time | Owner | Notes |
|-|-|-|-|-|
| Keep | 1,200,000 | 3 weeks | platform | A migration |

## Keep the table

## Drop the table
`;
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "The plan.md": note(["type: arc"]),
      "ask-a.md": note(["type: question", "title: Which?", "blocks: The plan"], body),
    });
    for (const args of [
      ["log", "Asked"],
      ["handoff", "--now", "Waiting"],
    ])
      folder.try(args, { env: { NW_AGENT: agent } });
    const app = await inObsidian(newPage, folder, {
      vault: "",
      node: false,
      viewport: { width: 300, height: 800 },
    });
    const tooNarrow = () =>
      app.page.$$eval(".nw-root :is(.nw-card, .nw-item, .nw-form, button, td)", (all) =>
        all
          .filter((it) => it.scrollWidth > it.clientWidth || (it.matches("td") && it.clientHeight > 60))
          .map((it) => it.innerText),
      );
    await app.command("review");
    await app.says(".nw-excerpt").toMatch(/\(..\/src\/lock.js\)[^]*Keep the table\s+Drop the table/);
    await app.page.locator(".nw-excerpt").getByRole("link", { name: "the plan" }).click();
    await app.says(".nw-reader h3").toBe("The plan");
    await app.command("digest");
    await app.says(".nw-dialog").toContain(agent);
    expect(await tooNarrow()).toEqual([]);
  });

  test("the review works in a window of its own", async () => {
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "ask-a.md": note(["type: question", "title: Which?"]),
    });
    folder.kb("log", "Asked [[ask-a]]");
    const app = await inObsidian(newPage, folder, { vault: "", node: false });
    await app.command("review");
    await app.says(".nw-need").toContain("Which?");
    const [popOut] = await Promise.all([
      app.page.waitForEvent("popup"),
      app.page.evaluate(() => window.host.popOut()),
    ]);
    await popOut.setViewportSize({ width: 800, height: 600 });
    const overhang = () =>
      popOut.getByRole("application").evaluate((it) => it.firstChild.clientWidth - it.clientWidth);
    await eventually(overhang).toBe(0);
    await popOut.getByLabel("Answer to Which?").fill("The first");
    folder.kb("log", "Waiting");
    await app.sync();
    await popOut.getByText("2 journal entries").first().waitFor();
    expect(await popOut.evaluate(() => document.activeElement.value)).toBe("The first");
  });

  test("the review steps by days, and takes a range once it has been typed", async () => {
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "2020-11-12-ada.md": note(["type: journal"], "## 09:00\n\nBegan.\n"),
    });
    const app = await inObsidian(newPage, folder, { vault: "", node: false, locale: "en-US" });
    await app.command("review");
    await app.page.getByLabel("From").pressSequentially("11132020", { delay: 50 });
    await app.page.keyboard.press("Enter");
    await app.says(".nw-head").toMatch(/13 Nov[^]*no journal entries/);
    await app.press("Previous day");
    await app.says(".nw-head").toMatch(/12 Nov[^]*1 journal entry/);
    expect(await app.page.locator(":focus").getAttribute("aria-label")).toBe("Previous day");
    await app.press("Latest");
    await app.page.getByRole("button", { name: "Latest" }).waitFor({ state: "detached" });
  });

  test("a code block filters by computed states, and names a mistyped filter", async () => {
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "lists.md": "```nw-kb\nstatus:blocked\n```\n```nw-kb\ntype:chunks\n```\n",
      "chunk-1.md": note(["type: chunk", "title: First"]),
      "chunk-2.md": note(["type: chunk", "title: Second", "after: chunk-1", "arc: arc-a"]),
      "arc-a.md": note(["type: arc", "status: active"]),
    });
    const app = await inObsidian(newPage, folder, { vault: "", node: false });
    await app.openNote("lists.md");
    await eventually(() => app.page.$$eval(".block", (all) => all.map((one) => one.innerText))).toEqual([
      expect.stringMatching(/Second[^]*1 note with/),
      expect.stringContaining("Did you mean type:chunk?"),
    ]);
  });

  test("a code block lists what its filter matches, as notes change", async () => {
    const finding = (title, status) =>
      note(["type: finding", `title: "${title}"`, `status: ${status}`, "arc: arc-a"]);
    const block = (query) => `\`\`\`nw-kb\n${query}\n\`\`\`\n`;
    const folder = plainFolder({
      "nw-kb.yaml": "",
      "arc-a.md": block("type:finding status:open arc:this") + block('"never reset" -slow') + block(""),
      "find-a.md": finding(HOSTILE, "open"),
      "find-b.md": finding("Tries never reset", "fixed"),
      "find-c.md": finding("Slow tries never reset", "fixed"),
    });
    const app = await inObsidian(newPage, folder, { vault: "", node: false });
    const lists = () =>
      eventually(() =>
        app.page.$$eval(".block", (all) =>
          all.map((one) => one.findAll(".nw-link").map((link) => link.innerText)),
        ),
      );
    await app.openNote("arc-a.md");
    await lists().toEqual([[HOSTILE], ["Tries never reset"], []]);
    await app.says(".nw-empty-state").toContain("Write a filter");
    folder.replace("find-b.md", "fixed", "open");
    await app.sync();
    await lists().toEqual([[HOSTILE, "Tries never reset"], ["Tries never reset"], []]);
    await app.page.evaluate(() => window.host.rename("arc-a.md", "arc-b.md"));
    folder.replace("find-a.md", "arc-a", "arc-b");
    await app.sync();
    await lists().toEqual([[HOSTILE], ["Tries never reset"], []]);
  });

  test("a plain vault is checked and taught, then follows its nw-kb.yaml, with no git", async () => {
    const folder = plainFolder({
      "Home.md": "[[Gone]]\n",
      "ask-a.md": note(["type: question", "title: Which?"]),
    });
    const app = await inObsidian(newPage, folder, { vault: "" });
    await app.says(".status-bar").toBe("1 error");
    await app.command("new-note");
    await app.says(".nw-kb-dashboard").toContain("nw-kb init");

    folder.write({ "nw-kb.yaml": "rules:\n  link-broken: loud\n" });
    await app.sync();
    await app.says(".nw-kb-dashboard").toContain("nw-kb.yaml:2:");
    await app.says(".status-bar").toBe("Vault not checked");

    folder.write({ "nw-kb.yaml": "rules:\n  link-broken: warn\n" });
    await app.sync();
    await app.says(".status-bar").toBe("1 warning");
    await app.says(".nw-kb-dashboard").toMatch(/no git repository[^]*Start with an arc/);
    await app.press("Review");
    await app.fill("Answer to Which?", "The first");
    await app.page.keyboard.press("Enter");
    await eventually(() => folder.read("ask-a.md")).toContain("answer: The first");
  });

  test("in a vault that is the repository's root, folders that git ignores are not checked", async () => {
    const repo = repository({
      "nw-kb.yaml": "",
      ".gitignore": "build/\n",
      "build/docs/Copy.md": "[[Gone]]\n",
      "docs/Home.md": "[[Gone]]\n",
    });
    const app = await inObsidian(newPage, repo, { vault: "" });
    await app.says(".status-bar").toBe("1 error");
  });

  test("where git cannot be run, the notes still show, with the cause, until the setting names it", async () => {
    const repo = signIn();
    const app = await inObsidian(newPage, repo, {
      env: { PATH: "/nowhere" },
      stored: { atStartup: "dashboard", git: "/nowhere/git" },
    });
    await app.says(".nw-kb-dashboard").toMatch(/\/nowhere\/git, which does not exist[^]*Sign-in/);

    // The setting names a git that says what PATH its helpers get.
    const git = repo.run("sh", ["-c", "command -v git"]).stdout.trim();
    repo.write({ "../bin/git": `#!/bin/sh\necho "$PATH" >"${repo.home}/path"\nexec "${git}" "$@"\n` });
    chmodSync(repo.path("../bin/git"), 0o755);
    await app.page.evaluate((path) => {
      const [tab] = window.host.plugin.settingTabs__;
      tab.update();
      tab.renderTab__();
      tab.getRenderedRows__()[1].setting.components[0].setValue(path);
    }, repo.path("../bin/git"));
    await app.says(".nw-kb-dashboard").toContain("Ledgers cover 1 of 2 files");
    await eventually(() => repo.read("../home/path")).toMatch(/bin:\/nowhere:\/opt\/homebrew\/bin:/);
  });

  test("nothing is left after unloading", async () => {
    const repo = signIn();
    const app = await inObsidian(withClock, repo);
    for (const id of ["dashboard", "note", "problems", "review"]) await app.command(id);
    await app.says(".nw-review").toContain("Journal");
    await app.command("journal");
    const listeners = await app.page.evaluate(() => {
      const { plugin, app } = window.host;
      plugin.unload();
      return [app.vault, app.metadataCache, app.workspace].flatMap(({ _ }) => Object.values(_).flat()).length;
    });
    // The mocks' own cache listens to two events of the vault.
    expect(listeners).toBe(2);
    expect(await app.page.locator("[class*=nw-]").count()).toBe(0);
    const requests = [];
    app.page.on("request", (request) => requests.push(request.postData()));
    await app.page.evaluate(() => window.dispatchEvent(new Event("focus")));
    await app.page.clock.runFor(120_000);
    expect(requests).toEqual([]);
  });
});
