import { expect, test } from "vitest";
import { note, signIn } from "../../support/sign-in.ts";

test("what holds up most work leads under Needs you, whatever its kind, and names that work", () => {
  const repo = signIn({
    "vault/arcs/arc-pay.md": note(["type: arc", 'after: "[[arc-login]]"']),
    "vault/chunks/chunk-cards.md": note(["type: chunk", 'arc: "[[arc-pay]]"']),
    "vault/chunks/chunk-logo.md": note(["type: chunk"]),
    "vault/questions/ask-a-name.md": note(["type: question"]),
    "vault/questions/ask-colour.md": note(["type: question", 'blocks: "[[chunk-logo]]"']),
  });
  repo.kb("new", "decision", "Reword");
  repo.kb("set", "exit-lockout", "amended-by+=dec-reword");
  expect(repo.kb("review")).toMatch(
    /dec-reword.*holds up 1 chunk and 2 arcs: arc-login, arc-pay, chunk-cards.*ask-colour.*holds up 1 chunk: chunk-logo.*ask-a-name/s,
  );
});
