import { type CliCommand, nameOrStdin, namesOrStdin, textOrStdin, wrote } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("change a note's properties, unless the gate would refuse that")
    .argument("<id>", "the note", nameOrStdin)
    .argument(
      "<properties...>",
      "KEY=VALUE sets, KEY= removes, KEY+=VALUE and KEY-=VALUE change a list; KEY=- reads standard input",
      namesOrStdin,
    )
    .examples(
      "nw-kb set arc-sign-in status=active owner=kim",
      "nw-kb set exit-lockout amended-by+=dec-five-tries",
    )
    .answer(async (call, id: string, properties: string[]) => {
      const { setClaiming } = await import("../../crew/chunks/start-arc.ts");
      const { parseAssignment } = await import("../../operations/assignments.ts");
      const assignments = properties
        .map(parseAssignment)
        .map((one) => (one.value === "-" ? { ...one, value: textOrStdin("-").trimEnd() } : one));
      const workspace = await call.workspace();
      return wrote(workspace.place, await setClaiming(workspace, id, assignments), "Updated");
    });
}
