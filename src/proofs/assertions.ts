// Tells a test that was gutted from one that was corrected. No run can, since the earlier form of either one fails.
import { readSource } from "../code/source.ts";
import { either } from "../notes/pattern.ts";
import { escapeRegExp } from "../notes/source.ts";

/** From where a line starts to assert, in any language, to its end. */
const ASSERTION = new RegExp(
  `(?:${either(
    /\b(?:assert|expect|should)\w*(?:["')]*\.\w+)*!? *\(/,
    /\b(?:require\.\w+|t\.(?:error|fatal|fail|\w*equal|ok|is|true|false|throws|match)\w*|raises)\(/,
    /(?<![\w.])(?:ok|is|isnt|like|is_deeply)\(/,
    /\b(?:assert|throw|raise|grep|diff|cmp) (?![ =]|from|import)|\btest [-"$]|(?<!\S)\[\[? |\bexit 1|\bset -e/,
  )}).*`,
  "gi",
);

/** An assertion of constants, or that something equals itself. */
const TRIVIAL =
  /^(?:assert|expect)[\w.!]*[ (](?:(?:true|false|\d+\b|"[^"]*"|'[^']*')[\s,=]*)+(?:\)|(?<!,\s*)$)|^[\w.!]+\((.+)(?:, *|\)\.to\w+\()\1\)/i;

/** What keeps an assertion from being reached, or its failure from counting. */
const ESCAPE =
  /\|\| *true\b|\bor true\b|\breturn *(?:;|$)|(?<!\.)\bcatch\b[^{\n]*\{|\.catch[^{\n]*\{\s*\}|\bexcept\b.*:|\bif \(?false\b|\bexit 0|\b(?:it|test|describe|mark|unittest)\.(?:skip|todo|xfail)\b|#\[ignore/gim;

const assertionsIn = (code: string): string[] =>
  (code.match(ASSERTION) ?? [])
    .filter((text) => !TRIVIAL.test(text) && text.search(ESCAPE) < 0)
    .map((text) => text.replace(/[\s;})]/g, ""));

const escapesIn = (code: string): number => code.match(ESCAPE)?.length ?? 0;

/** Whether an edit took an assertion away or gave it an escape, and wrote no other in its place. */
function onlyTakesAway(before: string, after: string): boolean {
  const [had, has] = [assertionsIn(before), assertionsIn(after)];
  const isLess = had.some((text) => !has.includes(text)) || escapesIn(after) > escapesIn(before);
  return isLess && has.every((text) => had.includes(text));
}

/** The line that names a test, and the deeper lines that follow it. */
function bodyOf(code: string, test: string): string | undefined {
  const name = escapeRegExp(test);
  const heading = `(?:["'\`]${name}["'\`]|\\b(?:def|fn|func) ${name}\\b)`;
  return new RegExp(`^([ \\t]*)(?=\\S).*${heading}.*(?:\\n+\\1[ \\t].*)*`, "m").exec(code)?.[0];
}

/** Whether a file of checks, or one of these tests in it, asserts less than it did. */
export function isGutted(path: string, texts: readonly string[], tests: readonly string[]): boolean {
  const [before = "", after = ""] = texts.map((text) => readSource(path, text.replaceAll("\r", ""))?.code());
  // To resolve a conflict is to drop one side.
  if (/^<{7} /m.test(before)) return false;
  const hasLost = (test: string): boolean => {
    const [old, now] = [bodyOf(before, test), bodyOf(after, test)];
    return old !== undefined && now !== undefined && onlyTakesAway(old, now);
  };
  return onlyTakesAway(before, after) || tests.some(hasLost);
}
