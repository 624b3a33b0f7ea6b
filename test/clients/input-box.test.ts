import { expect, test } from "vitest";
import { readInput } from "../../src/clients/input-box.ts";

const RULE = "^[38;5;244m────────";

// ^ stands for the escape character. The cursor is in the row that starts with *.
test.each([
  ["empty", ["● done", RULE, "*^[39m❯\u00a0^[7m ^[0m", RULE, "  ? for shortcuts"], "empty"],
  ["a named session", ["──── ada ──", "*❯ ", RULE], "empty"],
  ["a faint suggestion", [RULE, '*❯ ^[7mT^[0;2mry "fix it"^[0m', RULE], "empty"],
  ["a draft", [RULE, "*❯ hello^[7m ", RULE], "draft"],
  ["a draft of one letter, under the cursor", [RULE, "*❯ ^[7my^[0m", RULE], "draft"],
  ["a draft in true colour", [RULE, "*❯ ^[38;2;2;2;2mhello", RULE], "draft"],
  ["a draft with a faint hint", [RULE, "*❯ /model ^[7m ^[0;2m[name]", RULE], "draft"],
  ["a draft that ends in an empty line", [RULE, "❯ hello", "*  ", RULE], "draft"],
  ["shell mode", [RULE, "*! ", RULE], "draft"],
  ["a permission dialog", [RULE, " Do you want to proceed?", "* ❯ 1. Yes", "   2. No"], "dialog"],
  ["a question between rules", [RULE, "  Which?", "*  ❯ 1. A", RULE], "dialog"],
  ["a box above a dialog", [RULE, "❯ ", RULE, "* ❯ 1. Yes"], "dialog"],
  ["a note that draws a box", ["  ────────", "*  ❯ ", "  ────────"], "dialog"],
  ["a shell's prompt", ["~/project", "*❯ "], "dialog"],
  ["nothing yet", ["*", ""], "none"],
])("%s", (_, drawn, screen) => {
  const rows = drawn.map((row) => row.replace(/^\*/, "").replaceAll("^", "\u001b"));
  const cursor = drawn.findIndex((row) => row.startsWith("*"));
  expect(readInput(rows, cursor).screen).toBe(screen);
});
