// Reads the input box that Claude Code and Codex both draw: a prompt sign between two rules.
import { stripVTControlCharacters } from "node:util";
import type { InputBox } from "./client.ts";

const ESCAPE = "\u001b[";

/** The row without the client's faint suggestion, the first letter of which lies under the cursor. */
function typedIn(row: string): string {
  let [faint, inverse, suggested] = [false, false, false];
  const [first = "", ...styled] = row.split(ESCAPE);
  const runs = styled.map((part) => {
    const [, codes = "", text = ""] = /^([\d;:]*)m(.*)/su.exec(part) ?? [];
    for (const code of codes.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, "colour").split(";")) {
      // 2 and 7 turn faint and inverse on, 22 and 27 turn them off, and 0 turns both off.
      if (/^(0?|2|22)$/.test(code)) faint = code === "2";
      if (/^(0?|7|27)$/.test(code)) inverse = code === "7";
    }
    suggested ||= faint && /[^\s❯›>]/.test(text);
    return { text, faint, inverse };
  });
  const kept = runs.filter((run) => !suggested || !(run.faint || run.inverse));
  return (first + kept.map(({ text }) => text).join("")).replace(/^[❯›>]/, "");
}

/**
 * Finds the input box around the cursor. The client indents all that it shows of a note or a command, and a
 * dialog takes the cursor, so neither can pass for the box. What is not known to be the box counts as a dialog.
 */
export function readInput(rows: readonly string[], cursor: number): InputBox {
  const plain = rows.map((row) => stripVTControlCharacters(row));
  if (plain.every((row) => !row.trim())) return { screen: "none" };
  const isRule = (row: string): boolean => /^─.*─$/.test(row);
  const top = plain.slice(0, cursor).findLastIndex(isRule);
  const bottom = plain.findIndex((row, at) => at > cursor && isRule(row));
  if (top < 0 || bottom < 0 || !/^[❯›>!#](\s|$)/.test(plain[top + 1] ?? "")) return { screen: "dialog" };
  const typed = rows.slice(top + 1, bottom).map(typedIn);
  const text = typed.join(" ").replace(/\s+/g, " ").trim();
  return { screen: text || typed.length > 1 ? "draft" : "empty", text };
}
