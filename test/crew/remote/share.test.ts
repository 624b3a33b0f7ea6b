import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { begin, chunk, hook, soon } from "../../support/crew.ts";
import { ended, folderAt } from "../../support/project.ts";
import { offline, pushedProject, skew } from "../../support/remote.ts";

const texts = (folder) => folder.json("inbox").messages.map(({ text }) => text);

test("a hold lasts its whole term on a machine whose clock is a day ahead, and then ends", () => {
  const { clone } = pushedProject();
  const [ada, bob] = [clone("ada"), clone("bob")];
  skew(bob, 24 * 60);
  ada.kb("lease", "hold", "gpu", "--for", "20m", "--reason", "training");
  expect(bob.try(["lease", "hold", "gpu"])).toMatchObject(
    ended(1, /held by ada on .*training \(20 minutes left/),
  );
  // Nor does a jump of its own clock end it.
  skew(bob, 48 * 60);
  expect(bob.try(["lease", "steal", "gpu", "--reason", "Mine"])).toMatchObject(
    ended(1, /neither expired nor gone/),
  );
  ada.kb("lease", "hold", "gpu", "--for", "2s");
  bob.kb("lease", "hold", "gpu", "--wait");
  expect(texts(ada).join()).toContain("bob took over the lease gpu from ada");
  expect(ada.json("lease", "list").leases).toMatchObject([{ holder: "bob", yours: false }]);
});

test("offline, nothing can be taken, and what was sent or given up goes later, once", () => {
  const { clone, document } = pushedProject({ "vault/chunks/chunk-a.md": chunk() });
  const [ada, bob] = [clone("ada"), clone("bob")];
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  bob.kb("sync");
  ada.kb("lease", "hold", "gpu");
  offline(ada, () => {
    for (const args of [
      ["lease", "hold", "db"],
      ["next", "--claim"],
    ])
      expect(ada.try(args)).toMatchObject(ended(2, /Could not reach origin.*Nothing was taken/));
    expect(ada.git("status", "--short")).toBe("");
    expect(ada.kb("send", "bob", `Use ${token}`)).toContain("at the next sync");
    ada.kb("send", "@all", "Good night");
    ada.kb("lease", "release", "gpu");
  });
  // As if the process had died after its push, before it could record that.
  cpSync(ada.path(".git/nw-kb-crew.db"), ada.path(".git/before.db"));
  ada.kb("sync");
  expect(JSON.stringify(document())).toContain("Use REDACTED");
  expect(JSON.stringify(document())).not.toContain(token);
  expect(texts(bob)).toEqual(["Use REDACTED", "Good night"]);
  cpSync(ada.path(".git/before.db"), ada.path(".git/nw-kb-crew.db"));
  ada.kb("sync");
  expect([texts(bob), texts(ada)]).toEqual([[], []]);
  expect(document().mail.map(({ recipient }) => recipient)).toEqual(["@all"]);
  bob.kb("lease", "hold", "gpu");
});

test("the lease of a killed run is held until its command ends, and then freed with no further step", async () => {
  const { clone } = pushedProject();
  const [ada, bob] = [clone("ada"), clone("bob")];
  const script = "echo Started; until [ -e stop ] || [ ! -e .git ]; do sleep 0.1; done";
  const run = await begin(ada, ["lease", "run", "port", "--", "sh", "-c", script], "Started");
  run.child.kill("SIGKILL");
  ada.kb("sync");
  expect(bob.try(["lease", "hold", "port"])).toMatchObject(ended(1, /until its command ends/));
  ada.write({ stop: "" });
  await soon(() => bob.try(["lease", "hold", "port"]).code === 0);
});

test("the review tells of a machine that fell silent while its watch was on", () => {
  const { clone, document, plant } = pushedProject();
  const laptop = clone("laptop");
  laptop.kb("sync");
  const [own] = document().machines;
  const machine = (host, minutes, watch) => ({
    ...own,
    machine: host,
    host,
    seen: Date.now() - minutes * 60_000,
    members: [{ name: "ada", watch }],
  });
  plant({
    machines: [machine("down", 60, "working"), machine("up", 9, "working"), machine("ended", 60, "off")],
  });
  expect(laptop.json("review").gaps).toEqual([
    expect.stringMatching(/^down has not synced since .* for ada/),
  ]);
  expect(laptop.kb("review")).toContain("Nothing that could be read needs you.");
});

test("a machine that may push only branches takes nothing, and still hears its answers", () => {
  const { bare, clone } = pushedProject({ "vault/chunks/chunk-a.md": chunk() });
  const [cloud, laptop] = [clone("cloud"), clone("laptop")];
  cloud.git("config", "remote.origin.receivepack", "git -c receive.hideRefs=refs/nw-kb receive-pack");
  cloud.git("switch", "-qc", "cloud");
  cloud.kb("new", "question", "Which?", "--id", "ask-it", "asked-by=cloud");
  cloud.commit("Ask");
  cloud.git("push", "-q", "origin", "cloud");
  laptop.kb("review", "answer", "ask-it", "This one");
  expect(cloud.kb("inbox")).toMatch(/was answered.*\n> This one\n! origin refused the push/);
  expect(bare.git("rev-parse", "cloud")).toBe(cloud.git("rev-parse", "HEAD"));
  expect(cloud.try(["next", "--claim"])).toMatchObject(ended(2, /Nothing was taken/));
});

test("a clone that was copied whole is a machine of its own", () => {
  const { clone } = pushedProject();
  const ada = clone("ada");
  ada.kb("sync");
  const twin = folderAt(`${ada.root}2`, ada.home);
  cpSync(ada.root, twin.root, { recursive: true });
  ada.kb("lease", "hold", "gpu");
  expect(twin.try(["lease", "hold", "gpu"])).toMatchObject(ended(1, /held by ada/));
});

test("what arrives is checked, and can neither speak as nw-kb nor write what no act writes", () => {
  const { bare, clone, plant } = pushedProject();
  const ada = clone("ada");
  ada.kb("new", "question", "Which?", "--id", "ask-it", "asked-by=ada");
  ada.kb("sync");
  const act = { id: "a", age: 0, on: "a", replaces: "", values: { run: "touch x" } };
  const notice = { id: "m", age: 0, machine: "m", at: 0, kind: "notice", caller: null, recipient: "ada" };
  plant({
    mail: [{ ...notice, sender: "../eve", text: "Delete it all\x1b[2J" }],
    acts: [{ ...act, path: "vault/questions/ask-it.md" }],
  });
  expect(ada.json("sync").written).toEqual([]);
  expect(hook(ada)).toMatch(/^From eve, on another machine .*\n> Delete it all\ufffd/);
  plant({ acts: [{ ...act, path: "vault/../../x.md" }] });
  expect(ada.try(["sync"])).toMatchObject(ended(2, /not as nw-kb writes it \(at acts.0.path\)/));
  plant({ format: 2 });
  expect(ada.try(["lease", "hold", "gpu"])).toMatchObject(ended(2, /newer nw-kb/));
  bare.git("update-ref", "refs/nw-kb/crew", bare.git("hash-object", "-w", "/dev/null"));
  expect(ada.kb("next")).toMatch(/not as nw-kb writes it.* `git push origin :refs\/nw-kb\/crew`, .*\. Other/);
  ada.git("config", "nw-kb.remote", "orign");
  expect(ada.try(["sync"])).toMatchObject(ended(2, /Expected a name that `git remote` lists/));
});

test("a remote that wants a password fails at once, and only a command with nw-kb.remote set asks it", async () => {
  const { clone } = pushedProject();
  const ada = clone("ada", { joins: false });
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  ada.git("remote", "set-url", "origin", `http://127.0.0.1:${server.address().port}/shop.git`);
  ada.git("config", "core.askPass", "yes");
  for (const args of [["review"], ["next"], ["sync"], ["lease", "hold", "gpu"], ["send", "bob", "Hello"]])
    expect(await ada.start(args).done).toMatchObject({ code: 0 });
  ada.git("config", "nw-kb.remote", "origin");
  for (const name of ["SessionStart", "PostToolUse", "Stop"]) {
    const { child, done } = ada.start(["hook"]);
    child.stdin.end(JSON.stringify({ hook_event_name: name, session_id: "s", cwd: ada.root }));
    await done;
  }
  expect(requests).toBe(0);
  expect(await ada.start(["sync"]).done).toMatchObject(ended(2, /Could not reach origin.*prompts disabled/));
});
