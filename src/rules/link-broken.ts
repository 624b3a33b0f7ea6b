import type { Link } from "../notes/note.ts";
import { foldName, isRelative, nameOf, splitLink } from "../notes/resolve.ts";
import { repairOf, shown } from "../scripture/links/link-repairs.ts";
import { destinationOf, mayDangle, reach } from "../scripture/links/links.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { eachNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

function advice(scripture: Scripture, link: Link, from: string): string {
  const repair = repairOf(scripture, link, from);
  if (repair?.certain)
    return `${repair.certain}: write ${shown(link, repair)}, or run \`nw-kb check --fix\`.`;
  if (repair) return `Did you mean ${shown(link, repair)}?`;
  const { target } = splitLink(link.link);
  if (link.markdown && /^www\.|^[\w.-]+\.(?:com|org|net|io|dev)(?:\/|$)/i.test(target)) {
    return "Start a web address with https://.";
  }
  if (link.markdown && /^\(https?:/.test(target)) return "Put only one pair of parentheses around it.";
  if (!link.markdown && target.includes("/") && reach(scripture, target, from, true)) {
    return `A wikilink reaches only the vault's own files: write [text]${shown({ ...link, markdown: true })}.`;
  }
  return "Correct the link or add the file. To rename a file, use `nw-kb mv`.";
}

export const linkBroken: Rule = {
  name: "link-broken",
  level: "error",
  summary: "A link or an embed [leads to no file](links.md).",
  example: {
    before: { "Home.md": "See [[Rota]].\n", "Rota.md": "" },
    wrong: { "Rota.md": null },
    right: { "Rota.md": null, "Home.md": "" },
  },
  checks: [
    eachNote(["files", "paths"], function* ({ path, links }, view) {
      for (const link of links) {
        if (destinationOf(view, link, path) !== undefined || mayDangle(link)) continue;
        const { target } = splitLink(link.link);
        yield {
          path,
          line: link.line,
          message: (scripture) => `${shown(link)} leads to no file. ${advice(scripture, link, path)}`,
          key: foldName(isRelative(target) ? nameOf(target) : target),
          portable: true,
        };
      }
    }),
  ],
};
