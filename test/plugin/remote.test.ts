import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { chunk } from "../support/crew.ts";
import { pushedProject } from "../support/remote.ts";
import { inObsidian } from "./vault.ts";

describeInBrowser("the plugin in a crew with a remote", (newPage) => {
  test("shows another machine's question, and sends the answer with no commit", async () => {
    const { clone } = pushedProject();
    const [ada, laptop] = [clone("ada"), clone("laptop")];
    ada.kb("new", "question", "How many tries?", "--id", "ask-tries", "options=Three,Five", "asked-by=ada");
    const app = await inObsidian(newPage, laptop);
    await app.command("review");
    await app.says(".nw-need").toMatch(/How many tries\?[^]*ada on /);
    await app.press("Three");
    await app.says(".nw-outcome").toContain("It is on origin");
    expect(ada.kb("inbox")).toMatch(/ask-tries .* was answered.*\n> Three\n$/);
    expect(laptop.git("status", "--short")).toBe("");
  });

  test("lists no chunk as ready that is taken in a worktree, on a branch or on another machine", async () => {
    const names = ["free", "near", "pushed", "far"];
    const { clone } = pushedProject(
      Object.fromEntries(names.map((name) => [`vault/chunks/${name}.md`, chunk()])),
    );
    const [ada, cloud, laptop] = [clone("ada"), clone("cloud", { joins: false }), clone("laptop")];
    ada.kb("next", "--claim", "far");
    cloud.kb("next", "--claim", "pushed");
    cloud.commit();
    cloud.git("push", "-q", "origin", "HEAD:cloud");
    laptop.worktree("bob").kb("next", "--claim", "near");
    const app = await inObsidian(newPage, laptop);
    await app.command("dashboard");
    await app.says(".nw-kb-dashboard").toMatch(/Ready chunks\s*1\s*free/);
  });
});
