import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";

export const CLIENTS: readonly Client[] = [claude];

/** The client that is meant where none is named. */
export const DEFAULT_CLIENT = claude;

/** The variable that marks this process as running in an agent's shell. With none, it is the architect's. */
export const agentVariable = (): string | undefined =>
  ["NW_AGENT", ...CLIENTS.map(({ shellVariable }) => shellVariable)].find((name) => process.env[name]);
