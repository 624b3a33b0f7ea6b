import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { z } from "zod";
import { version } from "../../../package.json";
import { Failure, messageOf } from "../../errors.ts";
import { readIfPresent } from "../../system/disk.ts";
import { type Place, projectRoot } from "../../workspace/place.ts";
import { brief, count } from "../../scripture/phrases.ts";
import { agentFiles, SERVERS, SETTINGS } from "../agents/files.ts";
import { valueAt } from "../agents/json.ts";
import { HOOK_EVENTS, ownHooks, SERVER } from "../agents/settings.ts";
import { broken, ok, type CheckResult, TIMEOUT, TRIAL, warning } from "./check.ts";

// The links between the agents' client and nw-kb, each fired with the very command that the client would run.

const mendFor = (path: string): string =>
  `Run nw-kb init. If you edited its command in ${path}, delete that entry first.`;

function jsonFile(place: Place, path: string): string {
  const text = readIfPresent(join(projectRoot(place), path))?.trim() || "{}";
  try {
    valueAt(text, []);
  } catch (error) {
    throw new Failure(`${path}: ${messageOf(error)}.`);
  }
  return text;
}

type Reply = { hookSpecificOutput: { additionalContext: string } };

export function checkHooks(place: Place): CheckResult {
  const root = projectRoot(place);
  const settings = jsonFile(place, SETTINGS);
  const off = [SETTINGS, ".claude/settings.local.json"].find(
    (path) => valueAt(jsonFile(place, path), ["disableAllHooks"]) === true,
  );
  if (off) return broken(`${off} turns all hooks off.`, `Remove "disableAllHooks" from ${off}.`);
  const missing = HOOK_EVENTS.filter((event) => ownHooks(settings, event).length === 0);
  if (missing.length > 0) return broken(`${SETTINGS} does not call nw-kb on ${missing.join(", ")}.`);

  const commands = new Set(
    HOOK_EVENTS.flatMap((event) => ownHooks(settings, event).map(({ command }) => command)),
  );
  const input = JSON.stringify({
    hook_event_name: "SessionStart",
    source: "startup",
    session_id: "doctor",
    cwd: root,
  });
  const env = { ...process.env, ...TRIAL, CLAUDE_PROJECT_DIR: root, CLAUDE_ENV_FILE: "" };
  let size = 0;
  for (const command of commands) {
    const { stdout, stderr } = spawnSync("sh", ["-c", command], {
      cwd: root,
      env,
      input,
      timeout: TIMEOUT,
      encoding: "utf8",
    });
    if (!/^\{"hookSpecificOutput".*"additionalContext":"# nw-kb digest/.test(stdout))
      return broken(
        `A hook gave no digest: ${brief(stderr + stdout, 400) || "it printed nothing"}`,
        mendFor(SETTINGS),
      );
    size = (JSON.parse(stdout) as Reply).hookSpecificOutput.additionalContext.length;
  }
  return ok(
    `${count(HOOK_EVENTS.length, "event")} call nw-kb, which answered with a digest of ${size} characters.`,
  );
}

const Server = z.object({
  command: z.string(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

export async function checkServer(place: Place): Promise<CheckResult> {
  const server = Server.safeParse(valueAt(jsonFile(place, SERVERS), SERVER)).data;
  if (!server) return broken(`${SERVERS} has no nw-kb server.`);
  const env = { ...(process.env as Record<string, string>), ...server.env };
  const transport = new StdioClientTransport({ ...server, env, cwd: projectRoot(place), stderr: "pipe" });
  let complaint = "";
  transport.stderr?.on("data", (chunk: Buffer) => (complaint += chunk.toString()));
  const client = new Client({ name: "nw-kb doctor", version });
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
    return broken(
      `The server did not answer: ${brief(complaint || messageOf(error), 400)}`,
      mendFor(SERVERS),
    );
  } finally {
    await client.close();
  }
}

export function checkTexts(place: Place): CheckResult {
  const missing = agentFiles(place)
    .filter(({ path }) => path.endsWith(".md"))
    .filter(({ path, add }) => {
      const text = readIfPresent(join(projectRoot(place), path)) ?? "";
      return add(text) !== text;
    });
  return missing.length > 0
    ? warning(`nw-kb's text is missing from ${missing.map(({ path }) => path).join(", ")}.`, "nw-kb init")
    : ok("The contract, the two skills and the reviewer are in place.");
}
