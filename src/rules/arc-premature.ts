import { lineOf, statusOf, withStatus } from "../scripture/properties.ts";
import { shellWord } from "../scripture/phrases.ts";
import { awaitedArcs, leftToArchitect } from "../scripture/roadmap.ts";
import type { TypedNote } from "../scripture/scripture.ts";
import { arc as exampleArc } from "./examples.ts";
import { becomes, earlier } from "./judging/identity.ts";
import type { Change, Rule } from "./rule.ts";

function hasWaited(change: Change, arc: TypedNote): boolean {
  const old = earlier(change, arc);
  const before = old && change.before && leftToArchitect(change.before, old);
  return (before ?? leftToArchitect(change.after, arc)) !== undefined;
}

export const arcPremature: Rule = {
  name: "arc-premature",
  level: "error",
  summary:
    "An arc becomes active before one that it comes `after` is done. An arc that waits only for the architect holds up no other.",
  example: {
    before: { "arc-api.md": exampleArc(), "arc-login.md": exampleArc('after: "[[arc-api]]"') },
    wrong: { "arc-login.md": exampleArc("status: active", 'after: "[[arc-api]]"') },
    right: { "arc-api.md": exampleArc("status: active") },
  },
  *change(change) {
    for (const arc of change.after.ofType("arc")) {
      // Over a range of commits, an arc that has become done must have been active in between.
      if (!becomes(change, arc, "active") && !(change.mode === "replay" && becomes(change, arc, "done")))
        continue;
      const old = earlier(change, arc);
      if (old && withStatus("active", "done")(old)) continue;
      for (const awaited of awaitedArcs(change.after, arc)) {
        // Within a span of history, the architect may have ended the wait after this arc began.
        if (change.mode === "replay" && hasWaited(change, awaited)) continue;
        const message = `${arc.id} comes after ${awaited.id}, which is ${statusOf(awaited)}. Close that first, or, if the order is wrong: nw-kb set ${shellWord(arc.id)} after-=${shellWord(awaited.id)}`;
        yield { path: arc.path, line: lineOf(arc, "status"), message, key: "after", about: awaited.path };
      }
    }
  },
};
