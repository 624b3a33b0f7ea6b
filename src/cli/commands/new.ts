import { announce } from "../../crew/remote/decide.ts";
import { type Call, type CliCommand, textOrStdin, wrote } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("create a note, with its defaults filled in")
    .argument("<type>", "arc, chunk, criterion, decision, ledger, or any other in `nw-kb schema`")
    .argument("<title>", "what the note is about, in one line")
    .argument(
      "[properties...]",
      "KEY=VALUE; name other notes by their ids, and separate a list's items with commas",
    )
    .option("--id <id>", "the file name (default: the type's prefix and the title)")
    .option("--body <text>", "Markdown for the body; - reads standard input")
    .examples(
      'nw-kb new arc "Sign-in" --body "People sign in, and attackers do not."',
      "nw-kb new criterion \"A locked account cannot sign in\" arc=arc-sign-in run='npm test -- lockout' covers='src/auth/**'",
      'nw-kb new decision "Keep sessions in SQLite" affects=ledger-auth --body -',
    )
    .answer(
      async (
        call: Call<{ id?: string; body?: string }>,
        type: string,
        title: string,
        properties: string[],
      ) => {
        const { create } = await import("../../operations/create.ts");
        const { parseAssignment } = await import("../../operations/assignments.ts");
        const { id, body } = call.options;
        const draft = {
          type,
          title: textOrStdin(title),
          id,
          body: textOrStdin(body),
          assignments: properties.map(parseAssignment),
        };
        const workspace = await call.workspace();
        const written = await create(workspace, draft);
        return wrote(
          workspace.place,
          written,
          `Created ${written.id} at`,
          await announce(workspace, written.path),
        );
      },
    );
}
