import { statSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../system/disk.ts";
import type { RequestCost, TranscriptTail } from "../client.ts";
import { entriesBackwards } from "../transcript-file.ts";

interface Block {
  readonly type?: string;
  readonly id?: string;
  readonly tool_use_id?: string;
  readonly text?: string;
}

interface TranscriptEntry {
  readonly type?: string;
  readonly subtype?: string;
  readonly timestamp?: string;
  readonly isSidechain?: boolean;
  readonly isApiErrorMessage?: boolean;
  readonly message?: {
    readonly id?: string;
    readonly model?: string;
    readonly stop_reason?: string | null;
    readonly content?: string | readonly Block[];
    readonly usage?: Readonly<Partial<Record<string, number>>>;
  };
}

const COUNTED = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** The agent's own entries, the last first, as far back as the last compaction. */
function* backwards(path: string | undefined): Generator<TranscriptEntry> {
  for (const entry of entriesBackwards<TranscriptEntry>(path)) {
    if (entry.isSidechain) continue;
    yield entry;
    if (entry.subtype === "compact_boundary") return;
  }
}

/** The client also writes errors and notices as the assistant's. */
const isReply = (entry: TranscriptEntry): boolean =>
  entry.type === "assistant" && !entry.isApiErrorMessage && entry.message?.model !== "<synthetic>";

export function contextTokens(path: string | undefined, compacted = 0): number | undefined {
  for (const entry of backwards(path)) {
    const usage = isReply(entry) && entry.message?.usage;
    if (!usage) continue;
    // The boundary is written after the hooks of a compaction have run.
    if (path && statSync(path).mtimeMs < compacted) return undefined;
    return COUNTED.reduce((sum, key) => sum + (usage[key] ?? 0), 0);
  }
  return undefined;
}

export function costOf(given: unknown): RequestCost | undefined {
  const entry = given as TranscriptEntry;
  const { id = "", usage } = entry.message ?? {};
  if (!isReply(entry) || !usage) return undefined;
  const tokens =
    (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + (usage.output_tokens ?? 0);
  return { id, at: Date.parse(entry.timestamp ?? ""), tokens };
}

export function subagentTranscripts(path: string): string[] {
  const folder = join(path.replace(/\.jsonl$/, ""), "subagents");
  return namesIn(folder).flatMap((name) => (name.endsWith(".jsonl") ? join(folder, name) : []));
}

const blocksOf = ({ message }: TranscriptEntry): readonly Block[] =>
  typeof message?.content === "object" ? message.content : [];

/** What a tool printed lies inside its result's block, so no file's text can pass for any of these. */
function turnOf(entry: TranscriptEntry): TranscriptTail["turn"] | undefined {
  const [block] = blocksOf(entry);
  if (entry.subtype === "turn_duration" || entry.isApiErrorMessage) return "over";
  if (entry.subtype === "local_command") return "command";
  if (isReply(entry)) return entry.message?.stop_reason === "end_turn" ? "over" : "open";
  if (entry.type !== "user") return undefined;
  if (block?.type === "tool_result") return "open";
  return block?.text?.startsWith("[Request interrupted by user") ? "interrupted" : undefined;
}

export function tailOf(path: string | undefined): TranscriptTail | undefined {
  let last: Pick<TranscriptTail, "turn" | "at"> | undefined;
  let reply: TranscriptEntry["message"];
  const finished = new Set<string | undefined>();
  // A reply with several tool calls is spread over several entries, with their results in between.
  for (const entry of backwards(path)) {
    const turn = turnOf(entry);
    last ??= turn && { turn, at: Date.parse(entry.timestamp ?? "") };
    if (isReply(entry)) {
      reply ??= entry.message;
      if (last?.turn !== "open" || entry.message?.id !== reply?.id) break;
    }
    for (const { type, id, tool_use_id } of blocksOf(entry)) {
      if (type === "tool_result") finished.add(tool_use_id);
      if (type === "tool_use" && last && !finished.has(id)) last = { ...last, turn: "tool" };
    }
  }
  return last && path ? { ...last, model: reply?.model, modified: statSync(path).mtimeMs } : undefined;
}
