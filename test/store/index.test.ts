import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cacheFolder } from "../../src/workspace/paths.ts";
import { placeOf } from "../../src/workspace/place.ts";
import { DEFAULT_CONFIG } from "../../src/scripture/config/config.ts";
import { referrers } from "../../src/scripture/relations.ts";
import { openDatabase } from "../../src/store/database.ts";
import { openIndex } from "../../src/store/index.ts";
import { openNoteCache } from "../../src/store/note-cache.ts";
import * as reader from "../../src/store/reader.ts";
import { search } from "../../src/store/search/search.ts";
import { workspaceOver } from "../../src/store/workspace.ts";
import { BIN, plainFolder, repository } from "../support/project.ts";

vi.mock("../../src/store/reader.ts", { spy: true });

const NOTES = {
  "vault/nw-kb.yaml": "",
  "vault/a.md": "# A\n\nApples, see [[b]].\n",
  "vault/b.md": "Bananas.\n",
};
const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`vault/n/${at}.md`, `Common word${at}.\n`]));

const found = (folder, ...words) => folder.json("query", ...words).results.map(({ path }) => path);
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
const databases = (folder) => filesIn(folder.path(".git/nw-kb")).filter((path) => path.endsWith(".db"));

/** An index that stays open, as the MCP server's does. */
async function served(folder, progress) {
  const index = await openIndex(placeOf(folder.path("vault")), DEFAULT_CONFIG, progress);
  onTestFinished(() => index.close());
  const find = async (text) => {
    await index.refresh();
    return (await search(index, text)).results.map(({ path }) => path);
  };
  return { index, find };
}

/** Files that were just written are always read again. This makes them look a minute old. */
function later() {
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => clock.mockRestore());
}

describe("no answer is stale", () => {
  test("after edits of the same size whose time is set back", () => {
    const folder = repository(NOTES);
    for (const word of ["Cherrys", "Damsons", "Lychees"]) {
      folder.write({ "vault/b.md": `${word}.\n` });
      fs.utimesSync(folder.path("vault/b.md"), 1000, 1000);
      expect(found(folder, word)).toEqual(["b.md"]);
    }
    expect(found(folder, "Cherrys Damsons Bananas")).toEqual([]);
  });

  test("after edits in quick succession, renames and deletions", async () => {
    const folder = repository(NOTES);
    const { index, find } = await served(folder);
    for (let at = 10; at < 40; at++) {
      folder.write({ "vault/b.md": `word${at}` });
      expect(await find(`word${at} -word${at - 1}`)).toEqual(["b.md"]);
    }
    folder.write({ "vault/deep/er/0.md": "Apples too.", "vault/deep/x.png": "" });
    fs.renameSync(folder.path("vault/a.md"), folder.path("vault/z.md"));
    expect((await find("apples")).sort()).toEqual(["deep/er/0.md", "z.md"]);
    fs.renameSync(folder.path("vault/deep"), folder.path("vault/moved"));
    folder.remove("vault/z.md");
    expect(await find("apples")).toEqual(["moved/er/0.md"]);
    expect(index.files()).toEqual(["b.md", "moved/er/0.md", "moved/x.png", "nw-kb.yaml"]);
    expect(await index.refresh()).toBe(false);
  });

  test("after the settings ignore a folder, or stop doing so", () => {
    const folder = repository({ ...NOTES, "vault/old/c.md": "Bananas." });
    expect(found(folder, "bananas")).toHaveLength(2);
    folder.write({ "vault/nw-kb.yaml": "ignore: [old]\n" });
    expect(found(folder, "bananas")).toEqual(["b.md"]);
    folder.write({ "vault/nw-kb.yaml": "" });
    expect(found(folder, "bananas")).toHaveLength(2);
  });

  test("a vault has its untracked and ignored notes, but one at the root not the folders that git ignores", () => {
    const own = repository({ ...NOTES, ".gitignore": "private/\n", "vault/private/c.md": "Cherries." });
    expect(found(own, "cherries")).toEqual(["private/c.md"]);
    const root = repository({
      "nw-kb.yaml": "",
      "build/c.md": "Cherries.",
      "node_modules/x/c.md": "Cherries.",
    });
    expect(found(root, "cherries")).toEqual(["build/c.md"]);
    root.write({ ".gitignore": "build/\n" });
    expect(found(root, "cherries")).toEqual([]);
  });
});

describe("a fault costs only a rebuild", () => {
  const rewrite = (change) => (path) => fs.writeFileSync(path, change(fs.readFileSync(path)));
  test.each(
    Object.entries({
      deleted: (path) => fs.rmSync(path),
      emptied: (path) => fs.truncateSync(path, 0),
      truncated: (path) => fs.truncateSync(path, 9000),
      overwritten: rewrite((bytes) => bytes.fill("junk")),
      "damaged past the first page": rewrite((bytes) => bytes.fill(7, 4096)),
      "altered, but still valid": rewrite((bytes) =>
        Buffer.from(
          bytes.toString("latin1").replaceAll("appl", "appk").replace('"link":"b"', '"link":"c"'),
          "latin1",
        ),
      ),
      "replaced by a folder": (path) => (fs.rmSync(path), fs.mkdirSync(path)),
    }),
  )("an index that is %s", (_, damage) => {
    const folder = repository(NOTES);
    const answers = () => [folder.try(["query", "apples"]), folder.try(["check"])];
    const before = answers();
    expect(databases(folder)).toHaveLength(2);
    databases(folder).forEach(damage);
    expect(answers()).toEqual(before);
    expect(databases(folder).map((path) => fs.statSync(path).size > 9000)).toEqual([true, true]);
  });

  test("facts that another process pruned", () => {
    const folder = repository(NOTES);
    const before = folder.try(["check"]);
    const [path] = databases(folder);
    const { mtime } = fs.statSync(path);
    const database = openDatabase(path, { wal: false });
    expect(database.run("DELETE FROM facts WHERE key > ''").changes).toBe(2);
    database.close();
    fs.utimesSync(path, mtime, mtime);
    expect(folder.try(["check"])).toEqual(before);
  });

  test("an index that goes while a process has it open", async () => {
    const folder = repository(NOTES);
    const { find } = await served(folder);
    expect(await find("apples")).toEqual(["a.md"]);
    folder.remove(".git/nw-kb");
    folder.write({ "vault/c.md": "Cherries." });
    expect((await find("apples cherries")).sort()).toEqual(["a.md", "c.md"]);
  });

  test("writers that are killed, among others that are not", async () => {
    const folder = repository({ ...NOTES, ...many(900) });
    for (const name of ["facts", "text"]) {
      const { child, done } = folder.start(["query", "common"]);
      const isWriting = () => databases(folder).some((path) => path.includes(`/${name}-`));
      await vi.waitUntil(() => folder.has(".git/nw-kb") && isWriting(), { interval: 2, timeout: 60_000 });
      child.kill("SIGKILL");
      await done;
    }
    const runs = Array.from({ length: 6 }, (_, at) => {
      folder.write({ [`vault/n/${at}.md`]: `Common fresh${at}.` });
      return folder.start(["query", `fresh${at}`]).done;
    });
    for (const [at, { output }] of (await Promise.all(runs)).entries())
      expect(output).toContain(`n/${at}.md:1`);
    const answer = () => folder.json("query", "common fresh2 word7", "--limit", "1000");
    const survived = answer();
    folder.remove(".git/nw-kb");
    expect(survived).toEqual(answer());
  });

  test("a disk that takes no more bytes, with an old index or none", () => {
    const folder = repository(NOTES);
    const onFullDisk = (word) =>
      folder.run("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, BIN, "query", word]).output;
    expect(onFullDisk("apples")).toMatch(/^vault\/a.md:3/);
    expect(found(folder, "apples")).toEqual(["a.md"]);
    folder.write({ "vault/b.md": "Cherries." });
    expect(onFullDisk("cherries")).toMatch(/^vault\/b.md:1/);
    expect(found(folder, "cherries")).toEqual(["b.md"]);
  });

  test("a place for the index that cannot be written", () => {
    const folder = repository({ ...NOTES, ".git/nw-kb": "a file is in the way" });
    expect(found(folder, "apples")).toEqual(["a.md"]);
    expect(folder.json("check")).toMatchObject({ notes: 2, problems: [] });
  });
});

test("nothing outside the vault is read, and loops and pipes do not hang", () => {
  const folder = repository({
    ...NOTES,
    "secret.md": "Hunter2",
    "private/key.md": "Hunter2",
    "vault/.env": "Hunter2",
  });
  const links = {
    "out.md": "../secret.md",
    dir: "../private",
    "env.md": ".env",
    loop: ".",
    "self.md": "self.md",
  };
  for (const [name, target] of Object.entries({ ...links, "alias.md": "b.md" })) {
    fs.symlinkSync(target, folder.path(`vault/${name}`));
  }
  execFileSync("mkfifo", [folder.path("vault/pipe.md")]);
  expect(found(folder, "hunter2 bananas").sort()).toEqual(["alias.md", "b.md"]);
  folder.remove("vault/b.md");
  fs.symlinkSync("../secret.md", folder.path("vault/b.md"));
  expect(found(folder, "hunter2 bananas")).toEqual([]);
  for (const path of databases(folder)) expect(fs.readFileSync(path, "latin1")).not.toMatch(/hunter/i);
});

test.each([plainFolder, repository])("nothing is written in a plain folder, or its repository", (make) => {
  const folder = make({ "docs/a.md": "Apples." });
  const before = filesIn(folder.root);
  expect(found(folder, "apples", "--vault", "docs")).toEqual(["a.md"]);
  expect(found(folder, "apples", "--vault", ".")).toEqual(["docs/a.md"]);
  expect(filesIn(folder.root)).toEqual(before);
});

describe("work is not done twice, or too early", () => {
  test("a new worktree parses only the notes that differ", async () => {
    const folder = repository({ ...NOTES, ...many(20) });
    folder.commit();
    await (await served(folder)).find("apples");
    const other = folder.worktree("other");
    other.write({ "vault/b.md": "Cherries." });
    vi.mocked(reader.factsOf).mockClear();
    expect(await (await served(other)).find("cherries bananas")).toEqual(["b.md"]);
    expect(vi.mocked(reader.factsOf).mock.calls.map(([path]) => path)).toEqual(["b.md"]);
  });

  test("the gate's library reads no note of the working tree, and fetches each blob once", async () => {
    const place = placeOf(repository(NOTES).path("vault"));
    const fetch = vi.fn(async ([blob]) => new Map([[blob, Buffer.from("[[x]]")]]));
    vi.mocked(reader.factsOf).mockClear();
    for (const path of ["old.md", "new.md"]) {
      const [note] = await openNoteCache(place).notesAt([{ path, blob: "1".repeat(40) }], fetch);
      expect(note).toMatchObject({ path, links: [{ link: "x" }] });
    }
    expect([fetch.mock.calls.length, vi.mocked(reader.factsOf).mock.calls.length]).toEqual([1, 1]);
  });

  test("check builds no full text", () => {
    const folder = repository(NOTES);
    folder.kb("check");
    expect(databases(folder)).toEqual([expect.stringContaining("/facts-")]);
  });

  test("a long first run reports its progress, and a second has none", async () => {
    const folder = repository({ "vault/nw-kb.yaml": "", ...many(500) });
    later();
    const progress = vi.fn();
    await served(folder, progress);
    await served(folder, progress);
    expect(progress.mock.calls).toEqual([
      [400, 500],
      [500, 500],
    ]);
  });
});

test("the index does not grow without bound, and those of old builds go", async () => {
  const folder = repository(NOTES);
  const cache = cacheFolder(placeOf(folder.path("vault")));
  fs.mkdirSync(cache, { recursive: true });
  for (const build of "abc") fs.writeFileSync(join(cache, `facts-${build}.db`), "");
  const { find } = await served(folder);
  const sizes = [];
  for (let round = 0; round < 24; round++) {
    const text = (at) => `# Round${round}x${at}\n${"## Part\n".repeat(3)}`;
    folder.write(Object.fromEntries(Object.keys(many(200)).map((path, at) => [path, text(at)])));
    expect(await find(`round${round}x7 -nothing`)).toContain("n/7.md");
    sizes.push(databases(folder).reduce((sum, path) => sum + fs.statSync(path).size, 0));
  }
  expect(sizes[23]).toBeLessThan(sizes[11] * 1.25);
  expect(fs.readdirSync(dirname(databases(folder)[0]))).toHaveLength(3);
});

test("a typed note is fetched only with those of its type", async () => {
  const typed = (type) =>
    Array.from({ length: 20 }, (_, at) => [`vault/${type}-${at}.md`, `---\ntype: ${type}\n---\n# Old\n`]);
  const folder = repository({ ...NOTES, ...Object.fromEntries([...typed("lesson"), ...typed("journal")]) });
  await served(folder);
  const { index } = await served(folder);
  const scripture = await workspaceOver(index).scripture({ typedOnly: true, noCode: true });
  const titles = (type) => new Set(scripture.ofType(type).map(({ title }) => title));
  expect(titles("lesson")).toEqual(new Set(["Old"]));
  for (const file of databases(folder)) fs.rmSync(file);
  for (const [path, text] of [...typed("lesson"), ...typed("journal")])
    folder.write({ [path]: text.replace("Old", "New") });
  expect([titles("lesson"), titles("journal")]).toEqual([new Set(["Old"]), new Set(["New"])]);
});

test("the index finds the same notes pointing at a note as a reading of every note does", async () => {
  const ids = ["ledger-1", "Ledger.Two", "ΟΔΟΣ", "caf\u00e9 au lait", "sub/ledger-1", "dec-0"];
  const spellings = [
    (id) => id,
    (id) => id.toUpperCase().normalize("NFD"),
    (id) => `[[${id}]]`,
    (id) => `[[./${id}.md#Purpose|label]]`,
    (id) => `[label](${encodeURI(id)}.md)`,
    (id) => `other, ${id} (in part)`,
    (id) => `${id}: and some prose`,
    (id) => `[[other]] and [[${id}]]`,
    () => "[[#Purpose]]",
  ];
  const values = ids.flatMap((id) => spellings.map((spell) => JSON.stringify(spell(id))));
  const folder = repository({
    ...NOTES,
    ...Object.fromEntries(ids.map((id) => [`vault/${id}.md`, "---\ntype: ledger\n---\n"])),
    ...Object.fromEntries(
      values.map((value, at) => [`vault/dec-${at}.md`, `---\ntype: decision\nAffects: [${value}]\n---\n`]),
    ),
  });
  const pointing = async () => {
    const scripture = await workspaceOver((await served(folder)).index).scripture({ noCode: true });
    return ids.map((id) =>
      referrers(scripture, scripture.typedAt(`${id}.md`), "decision", "affects").map(({ path }) => path),
    );
  };
  // The first time, every note has just been parsed, so none is a stand-in.
  const whole = await pointing();
  expect(whole.flat().length).toBeGreaterThan(30);
  expect(await pointing()).toEqual(whole);
});

test("notes are fetched when they are used, and read again if the index has gone meanwhile", async () => {
  const folder = repository({ ...NOTES, ...many(100) });
  await served(folder);
  const place = placeOf(folder.path("vault"));
  const files = Object.keys(many(100)).map((path) => ({
    path: path.slice(6),
    blob: folder.git("hash-object", path),
  }));
  const notes = await openNoteCache(place).notesAt(files, undefined, () => "# From git\n");
  expect({ ...notes[0] }).toMatchObject({ path: "n/0.md", headings: [] });
  for (const file of databases(folder)) fs.rmSync(file);
  expect(notes[1].headings).toMatchObject([{ heading: "From git" }]);
});

test("a server that loses its index does not take a note's new text for the committed one", async () => {
  const folder = repository({ ...NOTES, ...many(100) });
  later();
  await served(folder);
  const { index } = await served(folder);
  const committed = { path: "n/1.md", blob: folder.git("hash-object", "vault/n/1.md") };
  index.notes();
  folder.write({ "vault/n/1.md": "# Edited\n" });
  await index.refresh();
  folder.remove(".git/nw-kb");
  const fetch = async ([blob]) => new Map([[blob, Buffer.from("Common word1.\n")]]);
  const [note] = await index.notesAt([committed], fetch);
  expect(note.headings).toEqual([]);
});
