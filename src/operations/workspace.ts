import { Failure } from "../errors.ts";
import type { Parser } from "../notes/read.ts";
import type { Change } from "../rules/rule.ts";
import type { BareScripture, CodelessScripture, Scripture, TypedScripture } from "../scripture/scripture.ts";
import type { CodeFacts } from "../scripture/citations.ts";
import type { Drifts } from "../scripture/ledgers.ts";

/** Leaving out what a caller does not need makes reading faster. */
export interface LoadOptions {
  /** Only the notes that have a `type`. */
  readonly typedOnly?: boolean;
  /** Leaves out the repository's files, which saves a call to git. */
  readonly noCode?: boolean;
}

/** What was left out is missing from the type too, so that a part cannot be given to code that needs the whole. */
interface ReadScripture {
  (): Promise<Scripture>;
  (options: { typedOnly: true; noCode?: false }): Promise<TypedScripture>;
  (options: { typedOnly?: false; noCode: true }): Promise<CodelessScripture>;
  (options: LoadOptions): Promise<BareScripture>;
}

/** The files, the clock and git, as operations use them. The CLI, MCP and the plugin each pass one in. */
export interface Workspace {
  readonly agent: string;
  /** It is the architect who writes, so an answer, a signature or an acceptance goes on record. */
  readonly byArchitect?: boolean;
  readonly now: () => Date;
  readonly parser: Parser;
  /** The working tree, with this workspace's own writes. */
  readonly scripture: ReadScripture;
  /** The working tree against HEAD. */
  readonly pending: () => Promise<Change>;
  /**
   * Replaces a file of the vault with what `edit` makes of its present text (undefined: there is no such file),
   * atomically, and with no other writer in between. Writes nothing if the text stays the same.
   */
  readonly update: (path: string, edit: (text: string | undefined) => string) => Promise<void>;
  /** Renames a file within the vault. Refuses to overwrite. */
  readonly move: (from: string, to: string) => Promise<void>;
  /** The stale ledgers, as of HEAD. Like `code`, it is missing where git cannot be asked. */
  readonly drifts?: () => Promise<Drifts>;
  readonly code?: () => Promise<CodeFacts | undefined>;
  /** HEAD's commit id. */
  readonly head: () => Promise<string | undefined>;
  /** Paths from the repository's root that are uncommitted, or were committed here since a journal's last entry. */
  readonly changedSince: (time?: number, journal?: string) => Promise<string[]>;
  /** Whether another worktree has a file at this path of its vault, which would conflict in a merge. */
  readonly existsElsewhere: (path: string) => boolean;
}

/** For an `update` of a file that was just read, which must not bring it back if it has gone since. */
export function stillThere(path: string, text: string | undefined): string {
  if (text === undefined) throw new Failure(`${path} was moved or deleted meanwhile. Run the command again.`);
  return text;
}
