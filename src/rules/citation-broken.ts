import { falseCitationRule } from "./judging/citations.ts";
import { ledger } from "./examples.ts";

const OVEN = "src/oven.c";
const citing = (name: string): string => ledger(OVEN, `- \`${name}()\` never runs with the door open.\n`);
const defining = (name: string): string => `int ${name}(int degrees) {\n  return degrees + 10;\n}\n`;

export const citationBroken = falseCitationRule("broken", {
  name: "citation-broken",
  summary:
    "A note cites a path or a name that the code once had, and has lost. It is an error in a ledger or a charter, and a warning in any other note that describes the present. `nw-kb check --fix` follows a move or a rename that is certain. See [Citations](citations.md).",
  example: {
    before: { "ledger-oven.md": citing("heat_up"), [OVEN]: defining("heat_up") },
    wrong: { [OVEN]: defining("warm_up") },
    right: { [OVEN]: defining("warm_up"), "ledger-oven.md": citing("warm_up") },
  },
});
