import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { plainFolder } from "../support/project.ts";
import { TOKEN } from "../support/secrets.ts";
import { note, signIn } from "../support/sign-in.ts";
import { eventually, inObsidian } from "./vault.ts";

async function find(app, text) {
  await app.page.locator(".prompt input").fill(text);
  await app.page.keyboard.press("Enter");
}

describeInBrowser("the plugin's commands", (newPage) => {
  test("a decision made in the form passes the gate, and a refusal keeps what was typed", async () => {
    const repo = signIn();
    const app = await inObsidian(newPage, repo);
    await app.command("new-note");
    await app.page.keyboard.type("Where sessions live");
    await app.press("Affects");
    await find(app, "auht");
    await app.fill("Context", "Redis loses them, at $12 a month.");
    await app.press("Create");
    await app.opened().toBe("decisions/dec-where-sessions-live.md:1");
    expect(repo.read("vault/decisions/dec-where-sessions-live.md")).toMatch(
      /status: proposed[^]*affects:\s+(- |\[)"\[\[ledger-auth\]\]"[^]*## Context\n\nRedis loses them, at \$12 a month.\n\n## Options/,
    );
    expect(repo.tryCommit().code).toBe(0);

    await app.command("new-note");
    await app.page.getByLabel("Type").selectOption("finding");
    await app.page.getByLabel("Title").fill("Tries never reset");
    await app.page.keyboard.press("Control+Enter");
    await app.says(".nw-failure").toBe("Still to fill in: Ledger, Severity.");
    expect(await app.page.getByLabel("Reason").isVisible()).toBe(false);
    await app.page.getByLabel("Status").selectOption("withdrawn");
    await app.press("Create");
    await app.says(".nw-failure").toContain("Reason");

    await app.page.getByLabel("Type").selectOption("arc");
    await app.page.getByLabel("Status").selectOption("done");
    await app.press("Create");
    await app.says(".nw-failure").toContain("arc-unfinished");
    expect(await app.page.getByLabel("Title").inputValue()).toBe("Tries never reset");
  });

  test("an open form sees new notes, follows a rename, and keeps its text through Escape", async () => {
    const folder = plainFolder({ "nw-kb.yaml": "" });
    const app = await inObsidian(newPage, folder, { vault: "", node: false });
    await app.command("new-note");
    await app.page.getByLabel("Type").selectOption("chunk");
    await app.fill("Title", "The form");
    folder.kb("new", "arc", "Launch");
    await app.sync();
    await eventually(() =>
      app.page.evaluate(() => window.host.plugin.live.vaultState.status.arcs.length),
    ).toBe(1);
    await app.press("Arc");
    await find(app, "launch");
    await app.page.keyboard.press("Escape");
    await app.page.locator(".modal").waitFor({ state: "detached" });

    folder.kb("mv", "arc-launch", "arc-lift-off");
    await app.sync();
    await app.command("new-note");
    await app.press("Create");
    await app.opened().toBe("chunks/chunk-the-form.md:1");
    expect(folder.read("chunks/chunk-the-form.md")).toContain("[[arc-lift-off]]");
    await app.command("new-note");
    expect(await app.page.getByLabel("Title").inputValue()).toBe("");
  });

  test("a project's own types and names get a form, and are written as it spells them", async () => {
    const folder = plainFolder({
      "nw-kb.yaml": `types:
  arc: { aka: [epic], properties: { status: { values-aka: { active: [running] } } } }
  risk:
    folder: risks
    properties:
      epic: { kind: relation, to: [arc], single: true, required: true }
      level: { kind: enum, values: [low, high] }
      signs: { kind: list }
`,
      "launch.md": note(["type: epic", "title: Launch", "status: running"], "## Goal\n"),
    });
    const app = await inObsidian(newPage, folder, { vault: "", node: false });
    await app.command("dashboard");
    await app.says(".nw-head h1").toBe("1 arc in progress");
    await app.follow("Launch");
    await app.command("new-note");
    await app.page.getByLabel("Type").selectOption("Risk");
    await app.fill("Title", "Late");
    await app.page.getByLabel("Level").selectOption("high");
    await app.fill("Signs", "Red, for days");
    await app.press("Create");
    await app.opened().toMatch(/^risks\/.*late.md/);
    const [path] = (await app.page.locator(".note").getAttribute("data-at")).split(":");
    expect(folder.read(path)).toMatch(/epic: "\[\[launch\]\]"\nlevel: high\nsigns:\s+(- |\[")Red, for days/);
    await app.says(".status-bar").toBe("No problems");
  });

  test("find forgives slips and word order, and takes filters", async () => {
    const app = await inObsidian(
      newPage,
      signIn({ "vault/arcs/arc-auth.md": note(["type: arc", "title: More on auth"]) }),
      { node: false },
    );
    for (const [typed, path] of [
      ["acount lockd", "criteria/exit-lockout.md"],
      ["type:ledger", "ledgers/ledger-auth.md"],
      ["auth -invariants -five", "arcs/arc-auth.md"],
      ["dec-stor", "decisions/dec-store.md"],
    ]) {
      await app.command("find");
      await find(app, typed);
      await app.opened().toBe(`${path}:1`);
    }
  });

  test("an agent's digest is the one that its own worktree gives, less the crew's lines, and is copied", async () => {
    const repo = signIn({ "vault/nw-kb.yaml": "digest:\n  queries:\n    Ledgers: type:ledger\n" });
    repo.kb("new", "chunk", "Taken");
    repo.commit();
    const ada = repo.worktree("ada");
    repo.kb("next", "--claim");
    ada.kb("new", "finding", "Tries never reset", "ledger=ledger-auth", "severity=P1");
    const app = await inObsidian(newPage, repo, { permissions: ["clipboard-read", "clipboard-write"] });
    await app.command("digest");
    await app.says(".nw-digest").toContain("digest for main");
    await app.page.getByLabel("Agent").selectOption("ada");
    await app.says(".nw-digest").toMatch(/Tries never reset[^]*## Ledgers/);
    await app.press("Copy");
    await eventually(() => app.page.evaluate(() => navigator.clipboard.readText())).toBe(
      ada
        .kb("digest")
        .replace(/## The crew\n[^]*?\n\n/, "")
        .trim(),
    );
  });

  test("entries go to the architect's journal, and settings are kept", async () => {
    const repo = signIn({ "vault/arcs/arc-later.md": note(["type: arc"]) });
    const app = await inObsidian(newPage, repo, { stored: { later: 1, countWarnings: "odd" } });
    for (const entry of ["Looks good", `Ship ${TOKEN}`]) {
      await app.command("journal");
      await app.page.keyboard.type(entry);
      await app.press("Add");
      await app.page.locator(".modal").waitFor({ state: "detached" });
    }
    expect(repo.json("review").entries).toMatchObject([
      { agent: "architect", text: "Looks good" },
      { agent: "architect", text: "Ship REDACTED" },
    ]);
    await app.page.locator(".notice", { hasText: "Masked a secret" }).waitFor();

    await app.says(".status-bar").toBe("1 warning");
    await app.page.evaluate(() => {
      const [tab] = window.host.plugin.settingTabs__;
      tab.update();
      tab.renderTab__();
      tab.getRenderedRows__().at(-1).setting.components[0].onClick();
    });
    await app.says(".status-bar").toBe("No errors");
    const beforeDefinitions = await app.page.evaluate(() => {
      const [tab] = window.host.plugin.settingTabs__;
      tab.display();
      return tab.containerEl.textContent;
    });
    expect(beforeDefinitions).toMatch(/Open at startup.*Count warnings/);
    await eventually(() => app.page.evaluate(() => window.host.plugin.data__)).toMatchObject({
      later: 1,
      countWarnings: false,
    });
  });
});
