import type { Command, Option } from "commander";
import { Failure } from "../errors.ts";
import { idOf } from "../notes/note.ts";
import { findPlace } from "../workspace/place.ts";
import { canonical } from "../scripture/schema.ts";
import type { BareScripture } from "../scripture/scripture.ts";
import { buildProgram } from "./program.ts";

const idsOf = (scripture: BareScripture, types: readonly string[] = []): string[] =>
  types.length > 0
    ? types.flatMap((type) => scripture.ofType(type).map(({ id }) => id))
    : scripture.files.filter((path) => path.endsWith(".md")).map(idOf);

/** `KEY=` for a type's properties, or `KEY=VALUE` for an enum's values and a relation's ids. */
function assignments(scripture: BareScripture, type: string | undefined, word: string): string[] {
  const properties = scripture.config.schema[type ?? ""]?.properties ?? {};
  const [start, key = ""] = /^(.+?)[+-]?=/.exec(word) ?? [];
  if (!start) return Object.keys(properties).map((name) => `${name}=`);
  const property = properties[canonical(properties, key) ?? ""];
  const values = property?.kind === "relation" ? idsOf(scripture, property.to) : property?.values;
  return values?.map((value) => start + value) ?? [];
}

type Completer = (scripture: BareScripture, before: readonly string[], word: string) => string[];

const ofType =
  (...types: string[]): Completer =>
  (scripture) =>
    idsOf(scripture, types);

/** For a command that takes one id, and then other words. */
const firstOf =
  (...types: string[]): Completer =>
  (scripture, before) =>
    before.length === 0 ? idsOf(scripture, types) : [];

/** By a command's words, or an option's name. */
const FROM_THE_VAULT: Readonly<Record<string, Completer>> = {
  show: firstOf(),
  mv: firstOf(),
  set: (scripture, [id], word) =>
    id === undefined ? idsOf(scripture) : assignments(scripture, scripture.withId(id)?.type, word),
  new: (scripture, [type, title], word) =>
    type === undefined
      ? Object.keys(scripture.config.schema)
      : title === undefined
        ? []
        : assignments(scripture, canonical(scripture.config.schema, type), word),
  schema: ({ config }) => Object.keys(config.schema),
  done: firstOf("chunk", "finding"),
  status: ofType("arc"),
  verify: ofType("criterion", "arc"),
  "review answer": firstOf("question"),
  "review accept": firstOf("decision"),
  "review reject": firstOf("decision"),
  "review settle": (scripture, before) =>
    before.length === 1 ? ["right", "wrong"] : firstOf("prediction")(scripture, before, ""),
  "review confirm": ofType("question", "decision", "charter", "criterion"),
  "--audit": ofType("ledger"),
  "--release": ofType("chunk"),
  "--blocks": ofType("chunk", "arc"),
};

/** A word of a command line, or the empty one that a space at its end begins. */
const WORD = /(?:"[^"]*"|'[^']*'|\\.|\S)+|(?<=[^\\]\s)$/g;
const QUOTING = /"([^"]*)"|'([^']*)'|\\(.)/g;

/** Where a line's finished words lead: the command, its arguments so far, and an option that awaits its value. */
function follow(program: Command, words: readonly string[]) {
  let command = program;
  let option: Option | undefined;
  const path: string[] = [];
  const before: string[] = [];
  for (const typed of words) {
    const sub = before.length === 0 ? command.commands.find((one) => one.name() === typed) : undefined;
    if (!option && sub) {
      command = sub;
      path.push(typed);
    } else if (!option && !typed.startsWith("--")) before.push(typed);
    option = command.options.find(({ long, required }) => long === typed && required);
  }
  return { command, name: path.join(" "), before, option };
}

async function scriptureFor(words: readonly string[]): Promise<BareScripture> {
  const place = await findPlace(
    process.cwd(),
    words.find((_, at) => words[at - 1] === "--vault"),
  );
  if (!place) throw new Failure("No vault here.");
  const { openIndexedWorkspace } = await import("../store/workspace.ts");
  return (await openIndexedWorkspace(place)).scripture({ typedOnly: true, noCode: true });
}

/** What may stand in place of a line's last word. With none, the shell offers files. */
export async function complete(line: string): Promise<string[]> {
  const words = (line.match(WORD) ?? []).slice(1).map((word) => word.replace(QUOTING, "$1$2$3"));
  const word = words.pop() ?? "";
  const { command, name, before, option } = follow(await buildProgram(words[0]), words);
  const help = command.createHelp();
  const completer = FROM_THE_VAULT[option?.long ?? name];
  const choices = async (): Promise<readonly string[]> => {
    if (!option && word.startsWith("-"))
      return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
    if (completer) return completer(await scriptureFor(words), before, word);
    if (option) return option.argChoices ?? [];
    const subcommands = help.visibleCommands(command).map((sub) => sub.name());
    return command.registeredArguments[before.length]?.argChoices ?? subcommands;
  };
  return (await choices().catch(() => [])).filter((choice) => choice.startsWith(word));
}
