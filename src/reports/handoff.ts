import { bodyOf } from "../notes/sections.ts";
import { handoffOf, handoffParts } from "../scripture/journal.ts";
import { valueOf } from "../scripture/properties.ts";
import type { BareScripture } from "../scripture/scripture.ts";

export function handoffReport(scripture: BareScripture, agent: string): { json: object; text: string } {
  const handoff = handoffOf(scripture, agent);
  if (!handoff) {
    return {
      json: { agent },
      text: `${agent} has no handoff yet. Write one: nw-kb handoff --now TEXT --next TEXT`,
    };
  }
  const { id, path } = handoff;
  const [head, updated] = [valueOf(handoff, "head"), valueOf(handoff, "updated")];
  const stamp = [updated && `written ${updated.replace("T", " ")}`, head && `at commit ${head.slice(0, 10)}`];
  return {
    json: { id, path, agent, head, updated, ...handoffParts(scripture, handoff) },
    text: `# ${[id, ...stamp].filter(Boolean).join(", ")}\n\n${bodyOf(scripture.text(path)).trim()}`,
  };
}
