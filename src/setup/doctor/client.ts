import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Client as McpClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { z } from "zod";
import { version } from "../../../package.json";
import type { Client, ClientSetup } from "../../clients/client.ts";
import { fieldsOf, textOf } from "../../clients/payload.ts";
import { messageOf } from "../../errors.ts";
import { readIfPresent } from "../../system/disk.ts";
import { type Place, projectRoot } from "../../workspace/place.ts";
import { mainRootOf } from "../../workspace/worktrees.ts";
import { brief, count } from "../../scripture/phrases.ts";
import { agentFiles } from "../agent-files.ts";
import { broken, ok, type CheckResult, TIMEOUT, TRIAL, warning } from "./check.ts";

// Checks how a client reaches nw-kb, by running the very commands that the client would run.

const mendFor = (path: string): string =>
  `Run nw-kb init. If you edited its command in ${path}, delete that entry first.`;

/** The text that the agent would get from a hook's output. Clients differ only in where they look for it. */
function textIn(output: string): string | undefined {
  const answer = output.startsWith("{") ? fieldsOf(JSON.parse(output)) : {};
  return textOf(fieldsOf(answer.hookSpecificOutput ?? answer).additionalContext);
}

export function checkHooks(place: Place, setup: ClientSetup): CheckResult {
  const root = projectRoot(place);
  const hooks = setup.hooks(root);
  if ("fault" in hooks) return broken(hooks.fault, hooks.mend);
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "doctor", cwd: root });
  const env = { ...process.env, ...TRIAL, CLAUDE_PROJECT_DIR: root, CLAUDE_ENV_FILE: "" };
  let size = 0;
  for (const command of new Set(hooks.commands)) {
    const { stdout, stderr } = spawnSync("sh", ["-c", command], {
      cwd: root,
      env,
      input,
      timeout: TIMEOUT,
      encoding: "utf8",
    });
    const text = textIn(stdout);
    if (!text?.startsWith("# nw-kb digest"))
      return broken(
        `A hook gave no digest: ${brief(stderr + stdout, 400) || "it printed nothing"}`,
        mendFor(setup.hooksFile),
      );
    size = text.length;
  }
  return ok(
    `${count(hooks.events, "event")} call nw-kb, which answered with a digest of ${size} characters.`,
  );
}

const Server = z.object({
  command: z.string(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

export async function checkServer(place: Place, setup: ClientSetup): Promise<CheckResult> {
  const { file, entry } = setup.server(projectRoot(place));
  const server = Server.safeParse(entry).data;
  if (!server) return broken(`${file} has no nw-kb server.`);
  const env = { ...(process.env as Record<string, string>), ...server.env };
  const transport = new StdioClientTransport({ ...server, env, cwd: projectRoot(place), stderr: "pipe" });
  let complaint = "";
  transport.stderr?.on("data", (chunk: Buffer) => (complaint += chunk.toString()));
  const client = new McpClient({ name: "nw-kb doctor", version });
  try {
    await client.connect(transport);
    const { tools } = await client.listTools();
    const found = await client.callTool({ name: "search", arguments: { query: "arc" } }, undefined, {
      timeout: TIMEOUT,
    });
    if (found.isError)
      return broken(
        `A search failed: ${(found.content as { text: string }[])[0]?.text ?? ""}`,
        "Mend the vault.",
      );
    return ok(`The server offers ${count(tools.length, "tool")}, and answered a search.`);
  } catch (error) {
    return broken(`The server did not answer: ${brief(complaint || messageOf(error), 400)}`, mendFor(file));
  } finally {
    await client.close();
  }
}

/** A client's hooks and server, and then whether it trusts them: it skips those that it does not, and says nothing. */
export async function checkClient(place: Place, client: Client): Promise<CheckResult> {
  const [setup, root] = [await client.setup(), projectRoot(place)];
  const hooks = checkHooks(place, setup);
  if (hooks.state !== "ok") return hooks;
  const server = await checkServer(place, setup);
  if (server.state !== "ok") return server;
  const untrusted = setup.untrusted?.(root, place.repo ? mainRootOf(place.repo) : root);
  return untrusted
    ? warning(`${client.title} would run no hook: ${untrusted}`, setup.trustStep)
    : ok(`${hooks.message} ${server.message}`);
}

export async function checkTexts(place: Place, clients: readonly Client[]): Promise<CheckResult> {
  const missing = (await agentFiles(place, clients)).filter(({ path, add }) => {
    const text = readIfPresent(join(projectRoot(place), path)) ?? "";
    return add(text) !== text;
  });
  return missing.length > 0
    ? warning(
        `nw-kb's part is missing or out of date in ${missing.map(({ path }) => path).join(", ")}.`,
        "nw-kb init",
      )
    : ok("The contract, the skills and the reviewer are in place.");
}
