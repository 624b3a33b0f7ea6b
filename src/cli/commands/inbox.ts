import type { Call, CliCommand } from "../command.ts";

export function define(command: CliCommand): void {
  command
    .description("show your unread messages, and mark them as read")
    .option("--read", "show again the last 20 that were delivered")
    .examples("nw-kb inbox", "nw-kb inbox --read")
    .answer(async (call: Call<{ read?: boolean }>) => {
      const { openInbox, readAgain } = await import("../../crew/mail/inbox.ts");
      if (call.options.read) return readAgain(await call.place());
      const { confirm, ...report } = await openInbox(await call.place());
      return { ...report, printed: confirm };
    });
}
