import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { plainFolder, repository } from "../support/project.ts";
import { ARC, DECISION, LOCK, note, signIn } from "../support/sign-in.ts";
import { eventually, inObsidian } from "./vault.ts";

const HOSTILE = `</script><script>alert(1)</script><img src=x onerror=alert(2)> [go](javascript:alert(3))`;

describeInBrowser("the plugin's views", (newPage) => {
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
    const app = await inObsidian(newPage, repo);
    await app.command("note");
    await app.says(".nw-kb-note").toContain("No note is open");
    await app.openNote("decisions/dec-store.md");
    await app.says(".nw-kb-note").toMatch(/superseded[^]*Superseded by\s+Use Postgres[^]*Affects\s+1\s+Auth/);
    await app.follow("Auth");
    await app
      .says(".nw-kb-note")
      .toMatch(/Arcs\s+1\s+Sign-in[^]*History\s+4[^]*main: Read ledger-auth closely/);
    await app.says(".nw-kb-note").toMatch(/Tries never reset\s+P1/);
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
    const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd: ada.root, prompt: "Go on" };
    expect(ada.try(["hook"], { input: JSON.stringify(event) }).stdout).toContain("Three");
    await app.says(".nw-need h3").toBe("Use passkeys");
    await app.press("Accept");
    await eventually(() => app.page.locator(".nw-need").count()).toBe(0);
    expect(repo.read("vault/decisions/dec-use-passkeys.md")).toMatch(
      /status: accepted[^]*decided-by: architect/,
    );

    await app.press("Mark as read");
    await app.says(".nw-head").toContain("since you last read");
    expect(repo.json("review").period.unread).toBe(true);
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
    expect(await app.page.locator(".nw-view:focus").count()).toBe(1);
    // The app switches tabs on an Escape that nobody claims.
    await app.page.evaluate(() => window.addEventListener("keydown", (event) => (window.pressed = event)));
    await app.page.keyboard.press("Escape");
    expect(await app.page.evaluate(() => window.pressed.defaultPrevented)).toBe(true);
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

  test("where git cannot be run, the notes still show, with the cause", async () => {
    const app = await inObsidian(newPage, signIn(), {
      env: { PATH: "/nowhere" },
      stored: { atStartup: "dashboard" },
    });
    await app.says(".nw-kb-dashboard").toMatch(/Is it on PATH\?[^]*Sign-in/);
  });

  test("nothing is left after unloading", async () => {
    const repo = signIn();
    const app = await inObsidian(async (options) => {
      const page = await newPage(options);
      await page.clock.install();
      return page;
    }, repo);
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
