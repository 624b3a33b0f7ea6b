// `npm start [-- DIR]`: builds an example project with the real commands, and gives a tour of it.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CHILD } from "./example/code.ts";
import { deskAt, PROJECT } from "./example/desk.ts";
import { found } from "./example/founding.ts";
import { SHIFTS } from "./example/night.ts";
import { pretendWatched } from "./example/watch.ts";
import { BIN, fromCaller } from "./paths.ts";

const paint = (code: number, text: string): string =>
  process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[${code}m${text}\x1b[0m` : text;
const chapter = (title: string, text: string): void => console.log(`\n${paint(1, title)}\n${text}`);
const show = (typed: string, output: string): void =>
  console.log(`\n  ${paint(36, `$ ${typed}`)}\n${output.replace(/^(?=.)/gm, "  ")}`);

/** What `verify` concluded, without its progress and the runner's own lines. */
const withoutOutput = (text: string): string => text.replace(/\n1 criterion[^]*|\n +\|.*/g, "");

function scratchFolder(given?: string): string {
  if (given === undefined) return realpathSync(mkdtempSync(join(tmpdir(), "nw-kb-example-")));
  const folder = fromCaller(given);
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    console.error(`${folder} is not empty. Name a new folder, or none for a temporary one.`);
    process.exit(2);
  }
  mkdirSync(folder, { recursive: true });
  return realpathSync(folder);
}

/** A time in the last night that is over: from noon to midnight, then on to six. */
function lastNight(clock: string, now = new Date()): Date {
  const [hours = 0, minutes = 0] = clock.split(":").map(Number);
  const daysBack = (now.getHours() < 6 ? 1 : 0) + (hours >= 12 ? 1 : 0);
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack, hours, minutes);
}

const top = scratchFolder(process.argv[2]);
for (const folder of [PROJECT, ".home"]) mkdirSync(join(top, folder));
const main = deskAt(top, PROJECT);

chapter(
  "1. The vault",
  "Harbour sells ferry tickets. Its architect runs `nw-kb init`, and writes down what done means.",
);
found(main.at(lastNight("16:00")));
show("nw-kb status", main.ask("status"));

chapter(
  "2. The proof",
  "An eager agent finds a test failing, and skips it. Then it bends the test to fit the code.",
);
const childTest = "test/fares/child.js";
show("nw-kb verify exit-child", withoutOutput(main.write(CHILD).ask("verify exit-child", 1)));
main.replace(childTest, "test(", "test.skip(");
show("nw-kb verify exit-child   # with test.skip(…)", withoutOutput(main.ask("verify exit-child", 1)));
main.write(CHILD).replace(childTest, "925", "1850");
show("nw-kb verify exit-child   # expecting the adult fare", withoutOutput(main.ask("verify exit-child", 1)));
main.git(`clean -fq ${childTest}`);

chapter("3. The gate", "It marks the arc as done all the same, and commits.");
main.replace("vault/arcs/arc-fares.md", "status: active", "status: done");
show('git commit -am "Fares are done"', main.git('commit -am "Fares are done"', 1));
main.git("checkout -q -- vault");

chapter("4. Search", "Why are things as they are?");
const query = 'query "why hold a seat before payment" --limit 2';
show(`nw-kb ${query}`, main.ask(query));

chapter("5. The digest", "Four agents get a worktree each. As ada's session starts, a hook tells her this.");
const beats = Object.entries(SHIFTS).flatMap(([name, shift], lane) => {
  main.git(`worktree add -qb ${name} ../${name}`);
  const desk = deskAt(top, name)
    .at(lastNight(`${17 + lane}:30`))
    .log("Read the charters and my arc.");
  return Object.entries(shift).map(([clock, act]) => ({ desk, act, time: lastNight(clock) }));
});
main.at(lastNight("20:55")).kb("review --mark-read");
const ada = deskAt(top, "ada").at(lastNight("21:00"));
const event = { hook_event_name: "SessionStart", source: "startup", session_id: "example", cwd: ada.root };
const heard = JSON.parse(ada.ask("hook", 0, JSON.stringify(event))) as {
  hookSpecificOutput: { additionalContext: string };
};
show("nw-kb hook < session-start.json", heard.hookSpecificOutput.additionalContext);

chapter("6. The night", "The agents are scripted. Their commands, tests and commits are real.\n");
for (const { desk, act, time } of beats.sort((a, b) => a.time.getTime() - b.time.getTime())) {
  const before = desk.git("rev-parse HEAD");
  act(desk.at(time));
  const subject = desk.git(`log -1 --first-parent --no-merges --format=%s ${before}..`);
  if (subject)
    console.log(`  ${paint(2, time.toTimeString().slice(0, 5))}  ${desk.name.padEnd(6)} ${subject}`);
}
pretendWatched(main.root, Object.keys(SHIFTS), lastNight("21:00").getTime(), lastNight("05:55").getTime());

chapter(
  "7. The review",
  "What needs the architect, what closed and on what proof, and what went round the gate.",
);
const page = join(top, "review.html");
show("nw-kb review --html ../review.html", main.at(new Date()).ask("review --html ../review.html"));
console.log(`
${paint(1, "Open the review")}   ${pathToFileURL(page).href}
${paint(1, "Open the vault")}    In Obsidian choose "Open folder as vault", then ${join(main.root, "vault")}
                  Trust it to turn the Nightwatch plugin on.
${paint(1, "Try a command")}     cd ${main.root} && node ${BIN} review

All of it lies in ${top}. Delete that folder when you are done.`);
