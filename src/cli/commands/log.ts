import { type CliCommand, textOrStdin, wrote } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("add an entry to today's journal, linked to your arc and to what you just changed")
    .argument("<text...>", "Markdown; - reads standard input")
    .examples('nw-kb log "Lockout works. The counter raced, so it is now one UPDATE."')
    .answer(async (call, words: string[]) => {
      const { log } = await import("../../operations/log.ts");
      const workspace = await call.workspace();
      const written = await log(workspace, textOrStdin(words.join(" ")));
      return wrote(
        workspace.place,
        written,
        "Logged in",
        written.touches.length > 0 ? `, linked to ${written.touches.join(", ")}` : "",
      );
    });
}
