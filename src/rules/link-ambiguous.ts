import { foldName, splitLink } from "../notes/resolve.ts";
import { shown } from "../scripture/links/link-repairs.ts";
import { shortestTarget } from "../scripture/links/links.ts";
import { some } from "../scripture/phrases.ts";
import { eachNote } from "./judging/narrowing.ts";
import type { Rule } from "./rule.ts";

export const linkAmbiguous: Rule = {
  name: "link-ambiguous",
  level: "warn",
  summary: "A link matches several files equally well, so Obsidian may open either.",
  example: {
    before: { "Home.md": "See [[Rota]].\n", "east/Rota.md": "" },
    wrong: { "west/Rota.md": "" },
    right: { "west/Rota.md": "", "Home.md": "See [[east/Rota]].\n" },
  },
  checks: [
    eachNote(["files"], function* ({ path, links }, view) {
      const resolver = view.resolver();
      for (const link of links) {
        const { target } = splitLink(link.link);
        const ties = resolver.ties(target, path);
        if (ties[0] === undefined) continue;
        const clear = shown(link, {
          target: link.markdown ? ties[0] : shortestTarget(resolver, ties[0], path),
        });
        const message = `${shown(link)} may open any of ${some(ties)}. Give its folder, as in ${clear}.`;
        yield { path, line: link.line, message, key: foldName(target), portable: true };
      }
    }),
  ],
};
