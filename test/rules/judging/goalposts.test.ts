import { expect, test } from "vitest";
import { scriptureOf } from "../../../scripts/docs/in-memory.ts";
import { arc, criterion, ledger, note } from "../../../src/rules/examples.ts";
import { shiftsIn } from "../../../src/rules/judging/goalposts.ts";
import { buildScripture } from "../../../src/scripture/scripture.ts";

const finding = (severity) => note(["type: finding", 'ledger: "[[ledger-auth]]"', `severity: ${severity}`]);
const FILES = {
  "arcs/arc-login.md": arc("status: active", 'ledgers: "[[ledgers/ledger-auth]]"'),
  "exit-lockout.md": criterion("run: npm test"),
  "find-leak.md": finding("P1"),
  "ledgers/ledger-auth.md": ledger("src/**"),
};

/** As in the gate, a note that was not edited is one object before and after. */
function shiftsAfter(edits, checks = []) {
  const before = scriptureOf(FILES);
  const config = { ...before.config, proofs: { ...before.config.proofs, checks } };
  const fresh = scriptureOf({ ...FILES, ...edits }, config);
  const notes = fresh.notes.map((one) => (one.path in edits ? one : before.noteAt(one.path)));
  return shiftsIn({ before, after: buildScripture({ ...fresh, notes }) }).map(
    ({ subject, key }) => `${subject.id} ${key}`,
  );
}

test.each([
  ["an edit of the ledger's text", { "ledgers/ledger-auth.md": ledger("src/**", "More.") }, []],
  ["an edit of the finding", { "find-leak.md": finding("P2") }, ["find-leak severity"]],
  ["an edit of the criterion", { "exit-lockout.md": criterion("run: true") }, ["exit-lockout run"]],
  ["a new file that takes the finding's link", { "ledger-auth.md": "" }, ["find-leak ledger"]],
  ["a new file that takes the criterion's link", { "arc-login.md": "" }, ["exit-lockout arc"]],
])("the goalposts that are moved by %s", (_, edits, moved) => expect(shiftsAfter(edits)).toEqual(moved));

test("the settings can move the goalpost of a criterion that was not edited", () =>
  expect(shiftsAfter({}, ["test/easy/**"])).toEqual(["exit-lockout checks"]));
