import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { session } from "../support/hooks.ts";
import { folderAt, scratch } from "../support/project.ts";
import { LOCK, note, signIn } from "../support/sign-in.ts";

const isStale = (repo) => repo.kb("check").includes("ledger-stale");

test("what is known of stale ledgers follows the history when it is deepened or replaced", () => {
  const origin = signIn();
  origin.write({ [LOCK]: "const tries = 3;\n" });
  origin.commit();
  const repo = folderAt(scratch(), origin.home);
  repo.git("clone", "-q", "--depth=1", `file://${origin.root}`, ".");
  expect(isStale(repo)).toBe(false);
  repo.git("fetch", "-q", "--unshallow");
  expect(isStale(repo)).toBe(true);
  repo.git("replace", "--graft", "HEAD");
  expect(isStale(repo)).toBe(false);
});

test("the read hook finds a ledger wherever it appears", async () => {
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`vault/many/${at}.md`, "Text.\n"]));
  const repo = signIn({ ...many, "vault/pay/Notes.md": "# Notes\n", "vault/Plain.md": "# Plain\n" });
  const agent = session(repo);
  repo.write({ "vault/empty/deep/.keep": "" });
  for (const [at, path] of ["pay/ledger-pay.md", "empty/deep/ledger-deep.md", "Plain.md"].entries()) {
    // A file's stamp is trusted only once it is some milliseconds old.
    await setTimeout(100);
    expect(agent.read(`lib${at}/a.js`)).toBe("");
    const ledger = note(["type: ledger", `code: [lib${at}/**]`], `## Invariants\n\n- Rule ${at} holds.\n`);
    repo.write({ [`vault/${path}`]: ledger });
    expect(agent.read(`lib${at}/a.js`)).toContain(`Rule ${at} holds`);
  }
});
