import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { CliCommand, type CommandModule } from "./command.ts";
import { fail, print, remark } from "./output.ts";

/** Each has a file in commands/, which is loaded only when it is called or listed. */
const GROUPS = {
  "Set up:": ["init", "doctor", "uninstall", "import", "schema", "completion"],
  "Look things up:": ["query", "show", "status", "next", "why", "impact", "digest", "review"],
  "Write:": ["new", "set", "mv", "log", "handoff", "done"],
  "Prove:": ["check", "verify", "land"],
  "Run agents:": ["hook", "mcp", "watch", "compact", "crew", "send", "inbox", "lease", "sync", "board"],
};
const NAMES = Object.values(GROUPS).flat();

/** Text such as "- a list" or "--force was a mistake" is an argument: no option's name holds a space. */
function acceptDashedText(command: CliCommand): CliCommand {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const { operands, unknown } = parseOptions(args);
    const hasOption = unknown.some((word) => /^-[^\s=]+(=|$)/.test(word));
    return hasOption ? { operands, unknown } : { operands: [...operands, ...unknown], unknown: [] };
  };
  return command;
}

function addCommonOptions(command: Command): void {
  command
    .option("--vault <dir>", "the vault's folder (default: NW_KB_VAULT, else this repository's)")
    .option("--json", "answer in JSON");
  command.commands.forEach(addCommonOptions);
}

/** The command line's grammar: one command's if `only` names it, else all. */
export async function buildProgram(only?: string): Promise<Command> {
  const program = new CliCommand("nw-kb")
    .description(description)
    .version(version, "-V, --version", "print the version")
    .enablePositionalOptions()
    .helpOption("-h, --help", "show this help")
    .exitOverride()

    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .configureOutput({ writeOut: print, writeErr: remark })
    .showHelpAfterError("Add --help for usage and examples.");
  const all = Object.entries(GROUPS).flatMap(([group, names]) => names.map((name) => ({ group, name })));
  const called = all.filter(({ name }) => name === only);
  for (const { group, name } of called.length > 0 ? called : all) {
    const { define } = (await import(`./commands/${name}.ts`)) as CommandModule;
    define(acceptDashedText(program.command(name).helpGroup(group)));
  }
  program.commandsGroup("Set up:").helpCommand("help [command]", "show a command's options and examples");
  program.examples("nw-kb init", 'nw-kb query "why do sessions expire?"', "nw-kb help verify");
  addCommonOptions(program);
  return program;
}

export async function runProgram(words: readonly string[]): Promise<void> {
  const name = words[words[0] === "--vault" ? 2 : 0];
  try {
    const program = await buildProgram(name);
    // For `help` with a word that is no command, commander would list them all, and not say why.
    const [, topic] = words;
    const isUnknown = name === "help" && topic && !/^(?:-|help$)/.test(topic) && !NAMES.includes(topic);
    await program.parseAsync(isUnknown ? [topic] : words, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error, words.includes("--json"));
    // Even for a mistyped hook: exit 2 would block the agent's every prompt or tool call.
    if (name === "hook") process.exitCode = 0;
  }
}
