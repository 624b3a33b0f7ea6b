import { Failure } from "../errors.ts";
import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex/client.ts";
import { copilot } from "./copilot/client.ts";
import { gemini } from "./gemini/client.ts";
import { opencode } from "./opencode/client.ts";

export const CLIENTS: readonly Client[] = [claude, codex, gemini, copilot, opencode];

/** The client that is meant where none is named. */
export const DEFAULT_CLIENT = claude;

export const CLIENT_NAMES = CLIENTS.map(({ name }) => name).join(", ");

export function clientNamed(name: string): Client {
  const client = CLIENTS.find((one) => one.name === name.trim().toLowerCase());
  if (!client) throw new Failure(`There is no client "${name}". Expected one of: ${CLIENT_NAMES}.`);
  return client;
}

/** The variable that marks this process as running in an agent's shell. With none, it is the architect's. */
export const agentVariable = (): string | undefined =>
  ["NW_AGENT", ...CLIENTS.map(({ shellVariable }) => shellVariable)].find((name) => process.env[name]);
