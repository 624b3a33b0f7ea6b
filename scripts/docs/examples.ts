// Follows a page of the manual as a reader would, and compares what its commands print with what it shows.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";

interface Step {
  readonly command: string;
  readonly shown: string;
}

const BLOCK = /(?:as `([^`]+)`:\n\n)?^```(\w*)\n([^]*?)^```$/gm;
const END_OF_STEP = "\0";

/** A `console` block holds commands, each after "$ ". A block that follows "as `PATH`:" is a file to save. */
const stepsOf = (page: string): Step[] =>
  [...page.matchAll(BLOCK)].flatMap(([, path, language, text = ""]) => {
    if (path) return { command: `mkdir -p ${dirname(path)}; cat >${path} <<'END'\n${text}END`, shown: "" };
    if (language !== "console") return [];
    return [...text.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)].map(
      ([, command = "", shown = ""]) => ({ command, shown }),
    );
  });

/** Takes out what differs from run to run: dates, times, hashes and how long something took. */
const steady = (text: string): string =>
  text
    .replace(/\d{4}-\d\d-\d\d|\b\d\d:\d\d\b|\b[\da-f]{7,40}\b|\b\d+(\.\d+)? s\b/g, "#")
    .replace(/ +$/gm, "")
    .trim();

/** In shown output, "…" stands for any text, and on a line of its own for any lines. */
function matches(shown: string, printed: string): boolean {
  const parts = steady(shown).split(/\s*…\s*/);
  const pattern = parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join("[^]*");
  return new RegExp(`^${pattern}$`).test(steady(printed));
}

/** Runs the page's steps in one shell. Returns a complaint for each that does not go as the page says. */
export function follow(page: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const steps = stepsOf(page);
  if (steps.length === 0) return ["The page has no example."];
  const script = steps.map(({ command }) => `${command}\nprintf '\\0%s\\0' $?`).join("\n");
  const { stdout } = spawnSync("bash", ["-c", `exec 2>&1\n${script}`], { cwd, env, encoding: "utf8" });
  const results = stdout.split(END_OF_STEP);
  return steps.flatMap(({ command, shown }, at) => {
    const [printed = "", code = "no code"] = results.slice(2 * at);
    // A command may fail only where the page shows what it says.
    const isAsShown = matches(shown, printed) && (code === "0" || /\w/.test(shown));
    return isAsShown ? [] : `$ ${command}\nexited with ${code}, and printed:\n${printed}`;
  });
}
