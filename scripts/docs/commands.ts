import { type Command, Help } from "commander";
import { buildProgram } from "../../src/cli/program.ts";

const COMMON_OPTIONS = ["--vault", "--json", "--help"];
const standard = new Help();

const INTRODUCTION = `This page holds what each command's \`--help\` prints. All commands share these conventions:

- \`--vault DIR\` names the vault's folder. Without it nw-kb takes \`NW_KB_VAULT\`, or else the vault of the repository that you are in.
- \`--json\` gives the answer as JSON. There a note's path starts from the vault, and a path of code from the repository's root. In text, paths start from the current folder.
- \`-\` in the place of a text or a name reads standard input.
- The exit code is 0 if all is well, 1 if problems were found or something was refused, and 2 if the call was wrong or could not be carried out.
- \`NO_COLOR\` turns colour off, and \`NW_KB_DEBUG=1\` adds a stack trace to an error.`;

const subcommandsOf = (command: Command): Command[] =>
  standard.visibleCommands(command).filter((sub) => sub.name() !== "help");

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** A command's help, without what the page says elsewhere. */
function helpOf(command: Command): string {
  let help = "";
  command
    .configureHelp({
      helpWidth: 110,
      commandDescription: () => "",
      visibleCommands: () => [],
      visibleOptions: () =>
        standard.visibleOptions(command).filter(({ long = "" }) => !COMMON_OPTIONS.includes(long)),
    })
    .configureOutput({ writeOut: (text) => (help += text), getOutHasColors: () => false })
    .outputHelp();
  return help;
}

const sections = (command: Command, parents: string[] = []): string[] => {
  const names = [...parents, command.name()];
  return [
    `#${"#".repeat(names.length)} ${names.join(" ")}`,
    sentence(command.description()),
    `\`\`\`text\n${helpOf(command)}\`\`\``,
    ...subcommandsOf(command).flatMap((sub) => sections(sub, names)),
  ];
};

/** The text of docs/commands.md. */
export async function commandsPage(): Promise<string> {
  const commands = subcommandsOf(await buildProgram());
  const groups = [...new Set(commands.map((command) => command.helpGroup()))].map((group) => {
    const names = commands.filter((command) => command.helpGroup() === group).map((one) => one.name());
    return `- **${group}** ${names.map((name) => `[${name}](#${name})`).join(", ")}`;
  });
  return `${[
    "<!-- Built from src/cli by `npm run docs`. -->",
    "# Commands",
    groups.join("\n"),
    INTRODUCTION,
    ...commands.flatMap((command) => sections(command)),
  ].join("\n\n")}\n`;
}
