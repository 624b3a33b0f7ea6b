import fc from "fast-check";
import { expect, test } from "vitest";
import { readFullYaml } from "../../src/notes/full-yaml.ts";
import { readPlainYaml } from "../../src/notes/plain-yaml.ts";

const marks = [..."a1é😀 :#\"'\\-,[]{}&*!|>%@`?~\t\r\u0085\u00A0\u2028\uFEFF", "null", "  "];
const odd = fc.string({ unit: fc.constantFrom(...marks), maxLength: 3 });
const text = fc.oneof(
  fc.constantFrom("", "a", "null", '"[[A]]"', '""'),
  odd.map((text) => `a${text}`),
  odd.map((text) => `"${text}"`),
);
const value = fc.oneof(
  text,
  fc
    .tuple(fc.array(fc.oneof(text, fc.constant("src/a-b/**")), { maxLength: 3 }), fc.constantFrom(", ", ","))
    .map(([items, comma]) => `[${items.join(comma)}]`),
);
const line = fc
  .tuple(
    fc.constantFrom("a:", "b:", "B:", "null:", "c-d:", "e:\n-", "f:\n\n  -", "-", "  -", " a:", ""),
    fc.constantFrom(" ", " ", " ", "  ", ""),
    value,
    fc.constantFrom("\n", "\n", " \n", "\r\n"),
  )
  .map((parts) => parts.join(""));

test("what the quick reader reads, it reads as the YAML library does", () => {
  let read = 0;
  const agree = fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
    const quick = readPlainYaml(lines.join(""), 4);
    if (!quick) return;
    expect(quick).toEqual(readFullYaml(lines.join(""), 4));
    if (quick.scalars.length > 1) read++;
  });
  fc.assert(agree, { numRuns: 10_000 });
  expect(read).toBeGreaterThan(100);
});
