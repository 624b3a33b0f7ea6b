import fc from "fast-check";
import { expect, test } from "vitest";
import { criteriaOf } from "../../src/scripture/criteria.ts";
import { inMemory } from "../support/memory.ts";
import { note } from "../support/sign-in.ts";

function criteriaIn(body, status = "active") {
  const scripture = inMemory({
    "arc-login.md": note(["type: arc", `status: ${status}`], `# Login\n\n${body}`),
    "exit-lock.md": note(["type: criterion", "arc: arc-login"], "# It locks"),
  }).read();
  const [, ...own] = criteriaOf(scripture, scripture.withId("arc-login"));
  return own.map(({ state, title }) => `${state} ${title}`);
}

const UNDER = "## Exit criteria\n\n";

test.each([
  [
    "bullets",
    `${UNDER}- It logs\n  - in detail\n* It mails\n\n## Notes\n\n- Not this`,
    ["open It logs", "open It mails"],
  ],
  ["numbers", `${UNDER}1. It logs\r\n2) It mails`, ["open It logs", "open It mails"]],
  [
    "mistyped boxes",
    `${UNDER}- [] It logs\n- [x]It mails\n\n[ ] It rings`,
    ["open It logs", "claimed It mails", "open It rings"],
  ],
  [
    "a bold label",
    "**Exit criteria:**\n\n- [ ] It logs\n- It mails\n\n**Risks**\n\n- Not this",
    ["open It logs", "open It mails"],
  ],
  ["a callout", "> [!todo] Exit criteria\n> - [x] It logs\n\nOther text.\n\n- Not this", ["claimed It logs"]],
  ["another heading", "## Done when\n\n- [ ] It logs", ["open It logs"]],
  [
    "a table",
    `${UNDER}| # | What | Met |\n|---|---|---|\n| 1 | It logs | ✅ |\n| 2 | It mails | no |`,
    ["claimed It logs", "open It mails"],
  ],
  ["groups and details of boxes", `${UNDER}- Server\n  - [ ] It logs\n    - to disk`, ["open It logs"]],
  ["mentions of criterion notes", `${UNDER}- [[exit-lock]]: the main one\n- It locks`, []],
  ["comments and code", `${UNDER}<!--\n- Not this\n-->\n\n\`\`\`\n- Nor this\n\`\`\``, []],
])("exit criteria as %s", (_, body, expected) => expect(criteriaIn(body)).toEqual(expected));

test("a subheading with no criteria under it is pointed out, and one that groups some is not", () => {
  const body = `${UNDER}### It logs\n\n### Server\n\n#### Mail\n\n- [ ] It mails\n\n### It rings\n\n## Notes`;
  const scripture = inMemory({ "arc-login.md": note(["type: arc"], body) }).read();
  const { informalCriteria } = scripture.withId("arc-login").note;
  expect(informalCriteria.map(({ task, text }) => task + text)).toEqual(["?It logs", "?It rings"]);
});

test("an arc that is done already is not held to its bullets", () => {
  expect(criteriaIn(`${UNDER}- It logs`, "done")).toEqual([]);
});

test("every bullet under the heading counts once, whatever its marker", () => {
  const item = fc.tuple(
    fc.constantFrom("- ", "* ", "1. ", "- [] ", "- [ ] "),
    fc.stringMatching(/^Does [a-z]{1,8}$/),
  );
  fc.assert(
    fc.property(fc.array(item), fc.constantFrom("\n\n", "\r\n\r\n"), (items, gap) => {
      const found = criteriaIn(UNDER + items.map((parts) => parts.join("")).join(gap));
      expect(found.sort()).toEqual(items.map(([, text]) => `open ${text}`).sort());
    }),
    { seed: 13, numRuns: 50 },
  );
});
