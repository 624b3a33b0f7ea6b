import { type Call, type CliCommand, fromHere, textOrStdin } from "../command.ts";

interface Options {
  readonly next?: string;
  readonly keep?: string;
  readonly claim?: boolean;
}

export function define(command: CliCommand): void {
  command
    .description(
      "finish a piece of work: mark the chunk as done, log it, write the handoff, and show what is next",
    )
    .usage("[options] [chunk] <text>")
    .argument(
      "<words...>",
      "the chunk or finding (default: the chunk that you have claimed), then what was done; - reads standard input",
    )
    .option("--claim", "take the next piece of work too")
    .option("--next <text>", "the handoff's next step (default: the next piece of work)")
    .option("--keep <text>", "what must not be forgotten, such as running processes or promises")
    .examples(
      'nw-kb done "Lockout works. The counter raced, so it is now one UPDATE." --claim',
      'nw-kb done find-counter-races "Fixed, with a test in test/lock.test.ts."',
    )
    .answer(async (call: Call<Options>, words: string[]) => {
      const { done, doneText } = await import("../../crew/chunks/done.ts");
      const workspace = await call.workspace();
      const [first = "", ...rest] = words;
      // One word before a quoted text is meant as an id, even if mistyped. Unquoted words may all be text.
      const isQuoted = rest.length === 1 && /\s|^-$/.test(rest[0] ?? "");
      const type = (await workspace.scripture()).withId(first)?.type;
      const looksLikeId = type === "chunk" || type === "finding" || /^(chunk|find)-/.test(first);
      const isNamed = rest.length > 0 && !/\s/.test(first) && (isQuoted || looksLikeId);
      const { claim, next, keep } = call.options;
      const result = await done(workspace, {
        chunk: isNamed ? first : undefined,
        text: textOrStdin((isNamed ? rest : words).join(" ")),
        next: textOrStdin(next),
        keep: textOrStdin(keep),
        claim,
      });
      return { json: result, text: doneText(result, fromHere(workspace.place)) };
    });
}
