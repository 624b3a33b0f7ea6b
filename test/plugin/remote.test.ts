import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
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
});
