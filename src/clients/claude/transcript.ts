import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import type { TranscriptTail } from "../client.ts";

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

/** How many bytes from the end are read, in turn. The first is nearly always enough, and the last bounds the cost. */
const REACHES = [32_000, 256_000, 4_000_000];

const COUNTED = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

function parse(line: Buffer): TranscriptEntry | undefined {
  try {
    return (JSON.parse(line.toString()) as TranscriptEntry | null) ?? undefined;
  } catch {
    // The client is still writing it.
    return undefined;
  }
}

/** The agent's own entries, the last first, as far back as the last compaction. */
function* backwards(path: string | undefined): Generator<TranscriptEntry> {
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    let end = size;
    for (const start of REACHES.map((reach) => Math.max(0, size - reach))) {
      const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
      readSync(file, bytes, 0, bytes.length, start);
      while (end > start) {
        const before = bytes.lastIndexOf("\n", end - start - 1);
        if (before < 0 && start > 0) break;
        const entry = parse(bytes.subarray(before + 1, end - start));
        end = start + before;
        if (!entry || entry.isSidechain) continue;
        yield entry;
        if (entry.subtype === "compact_boundary") return;
      }
    }
  } finally {
    closeSync(file);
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
