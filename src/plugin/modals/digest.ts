import { Notice } from "obsidian";
import { messageOf } from "../../errors.ts";
import { digestText } from "../../reports/digest/digest.ts";
import { agentOf } from "../../scripture/journal.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { el, fill, windowOf } from "../../ui/dom.ts";
import type { Host } from "../host.ts";
import { showForm } from "./dialog.ts";

/** Shows what an agent is told as its session starts. */
export function showDigest(host: Host, scripture: Scripture): void {
  const { live } = host;
  const { budget } = scripture.config.digest;
  const names = new Set([...(live.repository?.agents() ?? []), ...scripture.ofType("handoff").map(agentOf)]);
  const agent = el(
    "select",
    { class: "dropdown", "aria-label": "Agent", autofocus: true },
    [...(names.size > 0 ? names : ["agent"])].map((name) => el("option", "", name)),
  );
  const size = el("span", "nw-detail");
  const preview = el("pre", { class: "nw-digest", tabindex: 0 });

  async function digestOf(name: string): Promise<string> {
    const { git, workspace } = await live.open();
    if (git) return git.digest(name, budget);
    const situation = { agent: name, now: workspace.now(), drifts: {} };
    return digestText(await workspace.scripture(), situation, budget);
  }
  let latest: Promise<string>;
  async function show(): Promise<void> {
    const asked = (latest = digestOf(agent.value));
    fill(size, "Reading…");
    const [text, told] = await asked.then(
      (digest) => [digest, `${digest.length} of ${budget} characters, without the lines on the crew`],
      (error: unknown) => [messageOf(error), "It could not be made"],
    );
    if (asked !== latest) return;
    fill(preview, text);
    fill(size, told);
  }
  agent.addEventListener("change", () => void show());
  void show();

  showForm(host, "What an agent is told", () => ({
    fields: [el("div", "nw-row", agent, size), preview],
    verb: "Copy",
    async submit() {
      await windowOf(preview).navigator.clipboard.writeText(await latest);
      new Notice("Copied the digest.");
    },
  }));
}
