import { statSync } from "node:fs";
import type { RequestCost, TranscriptTail } from "../client.ts";
import type { ApiErrorKind } from "../events.ts";
import { entriesBackwards } from "../transcript-file.ts";

type Usage = Readonly<
  Partial<Record<"input_tokens" | "cached_input_tokens" | "output_tokens" | "total_tokens", number>>
>;

interface TranscriptEntry {
  readonly type?: string;
  readonly timestamp?: string;
  readonly payload?: {
    readonly type?: string;
    readonly call_id?: string;
    readonly model?: string;
    readonly model_context_window?: number;
    readonly error?: { readonly message?: string; readonly codex_error_info?: unknown } | null;
    readonly info?: {
      readonly last_token_usage?: Usage;
      readonly total_token_usage?: Usage;
      readonly model_context_window?: number;
    } | null;
  };
}

const backwards = (path?: string) => entriesBackwards<TranscriptEntry>(path);

export function contextTokens(path: string | undefined, compacted = 0): number | undefined {
  for (const { type, timestamp = "", payload } of backwards(path)) {
    if (type === "compacted" || Date.parse(timestamp) < compacted) break;
    const tokens = payload?.info?.last_token_usage?.total_tokens;
    if (tokens !== undefined) return tokens;
  }
  return undefined;
}

export function windowOf(path: string | undefined): number | undefined {
  for (const { payload } of backwards(path)) {
    const window = (payload?.info ?? payload)?.model_context_window;
    if (window) return window;
  }
  return undefined;
}

/** A count may be written twice, and then its running total is the same. */
export function costOf(entry: unknown): RequestCost | undefined {
  const { payload, timestamp = "" } = entry as TranscriptEntry;
  const { last_token_usage: last, total_token_usage: total } = payload?.info ?? {};
  // After a compaction it gives an estimate of the context, which is no request.
  if (!last?.input_tokens) return undefined;
  const tokens = last.input_tokens - (last.cached_input_tokens ?? 0) + (last.output_tokens ?? 0);
  return { id: String(total?.total_tokens), at: Date.parse(timestamp), tokens };
}

function errorKind(info: string): ApiErrorKind {
  if (/usage_limit|rate_limit|\b429\b/.test(info)) return "rate_limit";
  if (/unauthorized|\b40[13]\b/.test(info)) return "account";
  return /server|overloaded|connection|stream|attempts/.test(info) ? "server" : "request";
}

const TURNS: Readonly<Partial<Record<string, TranscriptTail["turn"]>>> = {
  task_started: "open",
  task_complete: "over",
  turn_aborted: "interrupted",
};

export function tailOf(path = ""): TranscriptTail | undefined {
  let tail: Omit<TranscriptTail, "modified"> | undefined;
  let model: string | undefined;
  const finished = new Set<string | undefined>();
  for (const { type, timestamp = "", payload = {} } of backwards(path)) {
    const { type: kind = "", call_id, error } = payload;
    const turn = type === "response_item" ? "open" : TURNS[kind];
    const fault = error && {
      kind: errorKind(JSON.stringify(error.codex_error_info ?? "")),
      text: error.message ?? "",
    };
    tail ??= turn && { turn, at: Date.parse(timestamp), error: fault ?? undefined };
    if (kind.endsWith("_call_output")) finished.add(call_id);
    else if (kind.endsWith("_call") && call_id && tail?.turn === "open" && !finished.has(call_id))
      tail = { ...tail, turn: "tool" };
    // It opens each turn, and names the model. That counts only once the model has answered.
    if (type === "turn_context") model = payload.model;
    if (type === "turn_context" || (kind === "task_started" && tail)) break;
  }
  return (
    tail && {
      ...tail,
      model: contextTokens(path) === undefined ? undefined : model,
      modified: statSync(path).mtimeMs,
    }
  );
}
