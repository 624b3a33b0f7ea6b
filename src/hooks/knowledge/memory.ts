import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { readIfPresent } from "../../system/disk.ts";
import type { HookEvent } from "../../clients/events.ts";
import { contextFile } from "../../workspace/paths.ts";
import type { Place } from "../../workspace/place.ts";

/**
 * What one context has been told. Hooks of parallel tool calls run at once, so it is a file that only grows: of two
 * that claim the same key, the one whose line came first has it.
 */
export interface ContextMemory {
  has(key: string): boolean;
  /** True if nobody had it before. */
  claim(key: string): boolean;
  /** Releases the keys that pass the test, so that they can be claimed again. */
  release(test: (key: string) => boolean): void;
  /** Counts one more tool call, and gives the count. */
  countCall(): number;
  clear(): void;
}

export function memoryOf(place: Place, { session, subagent = "" }: HookEvent): ContextMemory {
  const file = contextFile(place, `${session}.${subagent}`);
  const flat = (key: string): string => key.replace(/[\t\n]/g, " ");
  const lines = (): string[] => (readIfPresent(file) ?? "").split("\n").slice(0, -1);
  function append(line: string): void {
    if (!existsSync(file)) mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `${line}\n`);
  }
  /** Each line has a key and its holder. A key alone releases that key, and an empty line counts a tool call. */
  function holders(): Map<string, string> {
    const held = new Map<string, string>();
    for (const [key = "", holder] of lines().flatMap((line) => (line ? [line.split("\t")] : []))) {
      if (!holder) held.delete(key);
      else if (!held.has(key)) held.set(key, holder);
    }
    return held;
  }
  const has = (key: string): boolean => holders().has(flat(key));
  return {
    has,
    claim(key) {
      if (has(key)) return false;
      append(`${flat(key)}\t${process.pid}`);
      return holders().get(flat(key)) === String(process.pid);
    },
    release: (test) => [...holders().keys()].filter(test).forEach(append),
    countCall() {
      append("");
      return lines().filter((line) => !line).length;
    },
    clear: () => rmSync(file, { force: true }),
  };
}
