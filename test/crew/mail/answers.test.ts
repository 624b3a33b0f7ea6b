import { expect, test } from "vitest";
import { wantsWaking } from "../../../src/crew/listener.ts";
import { placeOf } from "../../../src/workspace/place.ts";
import { chunk, crew, hook } from "../../support/crew.ts";
import { ended } from "../../support/project.ts";
import { note } from "../../support/sign-in.ts";

const ASK = "vault/questions/ask-ttl.md";

test("an answer typed on main after the merge wakes the asker, and frees its chunk once it is confirmed", async () => {
  const { main, ada, bob } = crew({ "vault/chunks/chunk-a.md": chunk() });
  const place = placeOf(ada.path("vault"));
  ada.kb("new", "question", "How long?", "--id", "ask-ttl", "blocks=chunk-a");
  expect(bob.json("next").waiting).toMatchObject([{ why: "waits for ask-ttl (open)" }]);
  ada.commit();
  main.git("merge", "-q", "ada");
  expect([hook(ada), hook(ada), await wantsWaking(place)]).toEqual(["", "", false]);

  main.replace(ASK, "status: open", "status: answered\nanswer: A day");
  expect(await wantsWaking(place)).toBe(true);
  expect(hook(bob)).toBe("");
  expect(hook(ada, "Stop")).toMatch(
    /^Your question ask-ttl \(How long\?\) was answered.*\n> A day\n.*unconfirmed/,
  );
  expect(ada.json("next").chunks).toEqual([]);

  main.kb("review", "confirm");
  expect(hook(ada)).toMatch(/> A day$/);
  expect(ada.json("next").chunks).toMatchObject([{ id: "chunk-a" }]);
  main.commit();
  ada.git("rebase", "-q", "main");
  expect([hook(ada), await wantsWaking(place)]).toEqual(["", false]);
  main.replace(ASK, "A day", "A week");
  expect(hook(ada)).toContain("> A week");
});

test("an answer is found though no hook ran since the asking, but an old one is no news", () => {
  const { main, ada } = crew({
    "vault/questions/ask-old.md": note([
      "type: question",
      "status: answered",
      "asked-by: ada",
      "answer: Old",
    ]),
  });
  ada.kb("new", "question", "How long?", "--id", "ask-ttl");
  main.kb("set", "ask-ttl", "status=answered", "answer=A day", "--vault", ada.path("vault"));
  expect(ada.json("inbox").messages).toMatchObject([
    { from: "architect", text: expect.stringMatching(/A day$/) },
  ]);
});

test("the agent that proposed a decision hears what became of it", () => {
  const { main, ada, bob } = crew();
  ada.kb("new", "decision", "Use SQLite");
  ada.commit();
  hook(ada);
  main.git("merge", "-q", "ada");
  bob.git("rebase", "-q", "main");
  hook(bob);
  main.kb("set", "dec-use-sqlite", "status=rejected");
  expect(hook(ada)).toContain("dec-use-sqlite (Use SQLite), was rejected");
  expect([hook(ada), hook(bob)]).toEqual(["", ""]);
});

test("a dispute becomes a question with both positions, and both agents hear the answer", () => {
  const { main, ada, bob } = crew();
  const dispute = ["send", "bob", "Rotate, always", "--dispute", "--title", "TTL"];
  expect(ada.try(dispute)).toMatchObject(ended(1, /no second position/));
  bob.kb("send", "ada", "Never: see [[nowhere]]\n```\n# cost");
  ada.kb(...dispute);
  expect(ada.read(ASK)).toMatch(/Position of ada.*Rotate, always.*Position of bob.*Never: see/s);
  ada.commit();
  expect(hook(bob)).toContain("as ask-ttl");
  expect(main.json("board").questions).toEqual([{ id: "ask-ttl", title: "TTL", askedBy: ["ada", "bob"] }]);
  ada.replace(ASK, "status: open", "status: answered\nanswer: Weekly");
  for (const agent of [ada, bob]) expect(hook(agent)).toContain("> Weekly");
});

test("mail gets through while the settings are broken", () => {
  const { ada, bob } = crew();
  ada.kb("send", "bob", "Hello");
  bob.write({ "vault/nw-kb.yaml": "rules: [" });
  expect(hook(bob)).toContain("> Hello");
});
