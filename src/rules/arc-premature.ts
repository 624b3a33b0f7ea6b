import { lineOf, statusOf, withStatus } from "../scripture/properties.ts";
import { awaitedArcs } from "../scripture/roadmap.ts";
import { arc as exampleArc } from "./examples.ts";
import { becomes, earlier } from "./judging/identity.ts";
import type { Rule } from "./rule.ts";

export const arcPremature: Rule = {
  name: "arc-premature",
  level: "error",
  summary: "An arc becomes active before one that it comes `after` is done.",
  example: {
    before: { "arc-api.md": exampleArc(), "arc-login.md": exampleArc('after: "[[arc-api]]"') },
    wrong: { "arc-login.md": exampleArc("status: active", 'after: "[[arc-api]]"') },
    right: { "arc-api.md": exampleArc("status: active") },
  },
  *change(change) {
    for (const arc of change.after.ofType("arc")) {
      // Where history is spanned, an arc that is now done was active on the way.
      if (!becomes(change, arc, "active") && !(change.mode === "replay" && becomes(change, arc, "done")))
        continue;
      const old = earlier(change, arc);
      if (old && withStatus("active", "done")(old)) continue;
      for (const awaited of awaitedArcs(change.after, arc)) {
        const message = `${arc.id} comes after ${awaited.id}, which is ${statusOf(awaited)}. Close that first, or, if the order is wrong: nw-kb set ${arc.id} after-=${awaited.id}`;
        yield { path: arc.path, line: lineOf(arc, "status"), message, key: "after", about: awaited.path };
      }
    }
  },
};
