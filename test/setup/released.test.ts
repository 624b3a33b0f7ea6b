// A project that 0.1.0 itself wrote must open whole. fixtures/make-0.1.0.sh tells its story.
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/store/database.ts";
import { ended, folderAt, plainFolder } from "../support/project.ts";

function unpacked() {
  const main = plainFolder();
  const top = dirname(main.root);
  main.run("tar", ["--no-same-owner", "-xzf", join(import.meta.dirname, "fixtures/0.1.0.tar.gz"), "-C", top]);
  const withPaths = main.run("grep", ["-rlIF", "/TOP", ".", "../ada"]).stdout.match(/.+/g);
  for (const path of withPaths) main.replace(path, /\/TOP/g, top);
  const crew = openDatabase(main.path(".git/nw-kb-crew.db"), { wal: false });
  crew.run("UPDATE claims SET vault = replace(vault, '/TOP', ?)", top);
  crew.run("UPDATE leases SET vault = replace(vault, '/TOP', ?1), clone = replace(clone, '/TOP', ?1)", top);
  crew.close();
  const ada = folderAt(join(top, "ada"), main.home);
  for (const { env } of [main, ada]) env.NW_KB_NOW = "2027-01-02T22:00:00Z";
  return { main, ada };
}

test("the vault and the review's mark of 0.1.0 stand, before and after the upgrade's steps", () => {
  const { main } = unpacked();
  function expectAllToStand() {
    expect(main.json("check").problems).toEqual([]);
    const status = main.kb("status");
    expect(status).toMatch(/done +Sign-in \(arc-sign-in\): 1 met/);
    expect(status).toContain("the mail server is 2 hours late");
    const found = (query) => main.json("query", query).results.map(({ id }) => id);
    expect(found("status:met")).toEqual(["exit-form", "exit-locks"]);
    expect(found("status:accepted,answered,signed")).toEqual(["Vision", "dec-five-tries", "ask-server"]);

    const review = main.kb("review");
    expect(review).toMatch(/since you last read\nNothing needs you[^]*The mail is half done/);
    expect(review).not.toMatch(/Lock accounts|Scope and gate/);
  }
  expectAllToStand();

  expect(main.json("init").remarks).toEqual([expect.stringContaining("git rm --cached")]);
  expect(main.read("CLAUDE.md")).toMatch(/^Our own rules[^]*nw-kb land/);
  main.git("rm", "-q", "--cached", "vault/.obsidian/graph.json");
  main.commit("Upgrade nw-kb");
  expectAllToStand();
  expect(main.try(["doctor"]).code).toBe(0);
});

test("the crew of 0.1.0 keeps its mail, lease, claim and handoff", () => {
  const { main, ada } = unpacked();
  expect(main.json("inbox").messages).toMatchObject([{ from: "ada", text: "May I use port 25?" }]);
  expect(main.try(["lease", "hold", "staging"])).toMatchObject(ended(1, /held by ada: trying the mail/));
  expect(main.try(["next", "--claim", "chunk-send-mail"])).toMatchObject(ended(1, /ada/));
  expect(ada.kb("digest")).toContain("The template is written.");
  expect(ada.kb("done", "It is sent.")).toContain("chunk-send-mail is done");
});
