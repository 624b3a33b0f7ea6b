import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { ended, plainFolder } from "../support/project.ts";

const markdownIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => /\.(md|yaml)$/.test(path))
    .map((path) => `${folder}/${path}`);

const FILES = [
  ...readdirSync(".").filter((name) => name.endsWith(".md")),
  ...["docs", "src/setup/texts", "vault-template"].flatMap(markdownIn),
];
const FENCE = /^ *(`{3,})([\w-]*)\n([^]*?)^ *\1/gm;
const WORD = /(?:[^\s"']|"(?:\\.|[^"\\])*"|'[^']*')+/g;

/** The words after `nw-kb`, up to the end of that command. */
function wordsOf(line) {
  const words = line.match(WORD) ?? [];
  const end = words.findIndex((word) => /^([|&;#<]|\d?>|\\\|)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/"(.*?)"|'(.*?)'/g, "$1$2"));
}

/** In a code span, a command may be named without its arguments. In a shell block it must be whole. */
function commandsIn(text) {
  const blocks = [...text.matchAll(FENCE)].filter(([, , language]) =>
    /^(sh|bash|console|ya?ml)$/.test(language),
  );
  const lines = blocks.flatMap(([, , , code]) => code.replace(/\\\n/g, " ").split("\n"));
  const spans = [...text.replace(FENCE, "").matchAll(/`([^`]+)`/g)].map(([, span]) =>
    span.replace(/\n/g, " "),
  );
  return [...lines, ...spans].flatMap((line, at) =>
    [...line.matchAll(/(?<=(?:^|[|&;$]|\brun:|\bnpx|=\w+)\s*)(?<![\w-])nw-kb +(?=(.+))/g)].map(
      ([, rest]) => ({
        words: wordsOf(rest),
        whole: at < lines.length,
      }),
    ),
  );
}

/** What the real grammar says against these words, if anything. No action is run. */
async function objection({ words, whole }) {
  const program = await buildProgram(words[0]);
  let isNamed = false;
  (function disarm(command, path) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command._actionHandler) command.action(() => {});
    // These would wait for standard input.
    for (const argument of command.registeredArguments)
      if (!argument.argChoices) argument.argParser(undefined);
    isNamed ||= path.join(" ") === words.join(" ");
    for (const sub of command.commands) disarm(sub, [...path, sub.name()]);
  })(program, []);
  if (isNamed && !whole) return undefined;
  // A placeholder for a number or a length of time.
  const filled = words.map((word) =>
    /^(N|CHARS|TOKENS|SECONDS|MINUTES|DURATION)$/.test(word) ? "100000" : word,
  );
  return program.parseAsync(filled, { from: "user" }).then(
    () => undefined,
    (error) => (error.exitCode === 0 ? undefined : `nw-kb ${words.join(" ")}: ${error.message}`),
  );
}

const objectionsTo = async (text) => (await Promise.all(commandsIn(text).map(objection))).filter(Boolean);

test.each(FILES)("the command line accepts each command that %s quotes", async (file) => {
  expect(await objectionsTo(readFileSync(file, "utf8"))).toEqual([]);
});

test("each command's help explains its arguments and options, and has examples that it accepts", async () => {
  const withSubcommands = (command) => [
    command,
    ...command.commands.filter((sub) => !sub._hidden).flatMap(withSubcommands),
  ];
  for (const command of withSubcommands(await buildProgram())) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = help.split("\nExamples:\n")[1];
    const parts = [...command.registeredArguments, ...command.options];
    expect(
      parts.filter(({ description, hidden }) => !description && !hidden),
      help,
    ).toEqual([]);
    expect(examples, help).toContain(command.name());
    expect(await objectionsTo(`\`\`\`sh\n${examples.replace(/^ +/gm, "")}\`\`\``)).toEqual([]);
  }
});

test("a wrong command, option or count of arguments would be caught", async () => {
  const text =
    "`nw-kb serch x`, `nw-kb digest --size 1`, `nw-kb show`\n```sh\ngit init && nw-kb new arc | cat\n```\n";
  expect(await objectionsTo(text)).toHaveLength(3);
});

test("help for a word that is no command says so", () => {
  expect(plainFolder().try(["help", "verfy"])).toMatchObject(ended(2, /Did you mean verify/));
});
