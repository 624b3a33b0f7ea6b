import { falseCitationRule } from "./judging/citations.ts";
import { ledger } from "./examples.ts";

const OVEN = "src/oven.h";
const citing = (trays: number): string => ledger(OVEN, `- The oven holds \`MAX_TRAYS = ${trays}\` trays.\n`);

export const citationOutdated = falseCitationRule("outdated", {
  name: "citation-outdated",
  summary:
    "A note gives a constant the value that it once had, or cites a line that is now past the end of its file. It is an error in a ledger or a charter, and a warning in any other note that describes the present. See [Citations](citations.md).",
  example: {
    before: { "ledger-oven.md": citing(4), [OVEN]: "#define MAX_TRAYS 4\n" },
    wrong: { [OVEN]: "#define MAX_TRAYS 8\n" },
    right: { [OVEN]: "#define MAX_TRAYS 8\n", "ledger-oven.md": citing(8) },
  },
});
