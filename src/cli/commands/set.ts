import { type CliCommand, nameOrStdin, namesOrStdin, textOrStdin, wrote } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("change the properties of one note or several, unless the gate would refuse that")
    .argument("<id>", "the note; more ids may follow it, before the properties", nameOrStdin)
    .argument(
      "<properties...>",
      "KEY=VALUE sets a property, KEY= removes it, KEY+=VALUE and KEY-=VALUE change a list, and KEY=- reads standard input",
      namesOrStdin,
    )
    .examples(
      "nw-kb set arc-sign-in status=active owner=kim",
      "nw-kb set exit-lockout amended-by+=dec-five-tries",
      "nw-kb set chunk-form chunk-api status=done",
    )
    .answer(async (call, id: string, words: string[]) => {
      const { setAllClaiming } = await import("../../crew/chunks/start-arc.ts");
      const { parseAssignment } = await import("../../operations/assignments.ts");
      // A later word with no `=` is a value that lacks its quotes, and no id.
      const first = Math.max(
        0,
        words.findIndex((word) => word.includes("=")),
      );
      const assignments = words
        .slice(first)
        .map(parseAssignment)
        .map((one) => (one.value === "-" ? { ...one, value: textOrStdin("-").trimEnd() } : one));
      const workspace = await call.workspace();
      const results = await setAllClaiming(workspace, [id, ...words.slice(0, first)], assignments);
      const answers = results.map((result) => wrote(workspace.place, result, "Updated"));
      return {
        json: first === 0 ? results[0] : { notes: results },
        text: answers.map(({ text }) => text as string).join("\n"),
      };
    });
}
