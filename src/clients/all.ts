import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";

export const CLIENTS: readonly Client[] = [claude];

/** The client that is meant where none is named. */
export const DEFAULT_CLIENT = claude;
