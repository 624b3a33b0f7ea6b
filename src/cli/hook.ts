import { readFileSync } from "node:fs";
import { CLIENT_NAMES, CLIENTS } from "../clients/all.ts";
import { answerHook } from "../hooks/hook.ts";
import { isTerminal, print, remark } from "./output.ts";

/** Always exits 0: any other code shows as an error in the client, and 2 blocks the agent. */
export async function runHook(client?: string, vault?: string): Promise<void> {
  if (isTerminal(0))
    remark("nw-kb hook reads an agent client's JSON on standard input. To try it: nw-kb doctor");
  else if (client && !CLIENTS.some(({ name }) => name === client))
    remark(`There is no client "${client}". Expected one of: ${CLIENT_NAMES}.`);
  else print(await answerHook(() => new TextDecoder().decode(readFileSync(0)), client, vault));
}
