import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { ownVault } from "../support/own-vault.ts";
import { repository } from "../support/project.ts";
import { eventually, inObsidian } from "./vault.ts";

describeInBrowser("the plugin on a vault with its own schema", (newPage) => {
  test("shows the same roadmap, digest and problems as the commands", async () => {
    const repo = repository(ownVault(60));
    repo.kb("schema", "--infer");
    repo.commit();
    const app = await inObsidian(newPage, repo, { permissions: ["clipboard-read", "clipboard-write"] });
    await app.command("dashboard");
    await app
      .says(".nw-view")
      .toMatch(/1 of 2 arcs done[^]*open\s+It stays up[^]*The fnd 6\s+P2[^]*cover 6 of 8/);
    await app.says(".status-bar").toBe("No problems");

    repo.replace("vault/record/fnd/fnd-lock-0.md", "surface: sub-lock-0", "surface: sub-gone-9");
    repo.replace("vault/record/arc/arc-page-1.md", "status: active", "status: complete");
    await app.sync();
    const { problems } = repo.json("check");
    expect(problems.map(({ rule }) => rule)).toEqual(["arc-unfinished", "relation-invalid"]);
    await eventually(() => app.page.evaluate(() => window.host.plugin.live.vaultState.problems)).toEqual(
      problems,
    );

    await app.command("digest");
    await app.says(".nw-digest").toContain("digest for main");
    await app.press("Copy");
    await eventually(() => app.page.evaluate(() => navigator.clipboard.readText())).toBe(
      repo.kb("digest").trim(),
    );
  });
});
