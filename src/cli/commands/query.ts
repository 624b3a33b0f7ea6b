import { CLIENTS } from "../../clients/all.ts";
import { loadConfig } from "../../workspace/config.ts";
import { fitJson, searchText } from "../../reports/search.ts";
import { openIndex } from "../../store/index.ts";
import { DEFAULT_LIMIT, search } from "../../store/search/search.ts";
import { budgetOption, type CliCommand, fromHere, positiveInteger, textOrStdin } from "../command.ts";
import { remark, showProgress } from "../output.ts";
import { tryOr } from "../../errors.ts";

interface Options {
  readonly limit: number;
  readonly budget?: number;
}

/** A hook's payload stands for its prompt, so that `query -` is a hook as it is. */
function promptIn(text: string): string {
  const events = tryOr([], () => CLIENTS.map((client) => client.readEvent(JSON.parse(text))));
  return events.find((event) => event.kind === "prompt")?.text ?? text;
}

const OPTION = /^(-|--|-h|--[a-z][a-z-]*(=.*)?)$/s;

export function define(command: CliCommand): void {
  // `-word` leaves a word out. With a space before it, it is not taken for an option.
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) =>
    parseOptions(args.map((arg) => (OPTION.test(arg) ? arg : arg.replace(/^-/, " -"))));

  command
    .description("search the notes, by words, a question or operators")
    .argument("[text...]", "words, a question or operators; - reads standard input")
    .option("--limit <n>", "the most results", positiveInteger, DEFAULT_LIMIT)
    .addOption(budgetOption())
    .addHelpText(
      "after",
      '\nOperators:\n  "a phrase"  -word  tag:NAME  path:TEXT  file:TEXT  PROPERTY:VALUE  PROPERTY:ONE,OTHER  -PROPERTY:VALUE',
    )
    .examples(
      'nw-kb query "why do sessions expire after an hour?"',
      "nw-kb query type:finding status:open ledger:ledger-auth",
      "nw-kb query '\"rate limit\"' -redis --budget 2000",
      "nw-kb query -- --no-verify",
    )
    .answer<Options, [string[]]>(async ({ options: { limit, budget, json }, place }, words) => {
      const text = words.map((word) => (word === "-" ? promptIn(textOrStdin(word)) : word)).join(" ");
      const here = await place();
      const index = await openIndex(here, await loadConfig(here), showProgress);
      const found = await search(index, text, { limit });
      if (found.results.length === 0 && !json) remark("No notes match.");
      return {
        json: fitJson(found, budget),
        text: () => searchText(found, { budget, locate: fromHere(here) }),
      };
    });
}
