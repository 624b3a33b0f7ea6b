import { readFileSync } from "node:fs";
import { DEFAULT_CLIENT } from "../clients/all.ts";
import { answerHook } from "../hooks/hook.ts";
import { isTerminal, print, remark } from "./output.ts";

/** Always exits 0: any other code shows as an error in the client, and 2 blocks the agent. */
export async function runHook(vault?: string): Promise<void> {
  if (isTerminal(0))
    remark("nw-kb hook reads an agent client's JSON on standard input. To try it: nw-kb doctor");
  else print(await answerHook(DEFAULT_CLIENT, () => new TextDecoder().decode(readFileSync(0)), vault));
}
