import { DEFAULT_SCHEMA } from "../default-schema.ts";
import type { Schema } from "../schema.ts";

export const CONFIG_FILE = "nw-kb.yaml";
export const FORMAT_VERSION = 1;

export const RULE_NAMES = [
  "link-broken",
  "anchor-broken",
  "link-ambiguous",
  "id-duplicate",
  "frontmatter-invalid",
  "merge-marker",
  "property-invalid",
  "section-missing",
  "relation-invalid",
  "relation-cycle",
  "criterion-unproven",
  "arc-unfinished",
  "arc-premature",
  "goalpost-moved",
  "record-rewritten",
  "secret",
  "act-unconfirmed",
  "ledger-stale",
  "code-missing",
  "citation-broken",
  "citation-outdated",
] as const;
export type RuleName = (typeof RULE_NAMES)[number];

/** From the strictest to the most lenient. */
export const LEVELS = ["error", "warn", "off"] as const;
export type Level = (typeof LEVELS)[number];

/** What nw-kb.yaml says, with defaults filled in. Plain data, so it can be cached as JSON. */
export interface Config {
  readonly schema: Schema;
  /** Levels that differ from the rules' own. */
  readonly levels: Readonly<Partial<Record<RuleName, Level>>>;
  /** Globs of notes that are link targets only: not typed, checked or searched. */
  readonly ignore: readonly string[];
  readonly proofs: {
    /** Globs of the files that judge, for criteria with none of their own. Empty: each ecosystem's conventions. */
    readonly checks: readonly string[];
    /** Globs of ignored files that the proving copy needs. */
    readonly carry: readonly string[];
    /** A command that prepares the proving copy before each run. */
    readonly setup?: string;
  };
  /** `sections`: the headings of a ledger that `why` shows, besides its invariants and warnings. */
  readonly why: { readonly sections: readonly string[] };
  /** `branch` is missing where nw-kb is to find the main branch by itself. */
  readonly land: { readonly branch?: string; readonly method: "rebase" | "merge" };
  readonly digest: {
    readonly budget: number;
    /** Searches that the digest includes, by heading. */
    readonly queries: Readonly<Record<string, string>>;
  };
}

export const DEFAULT_CONFIG: Config = {
  schema: DEFAULT_SCHEMA,
  levels: {},
  ignore: [],
  proofs: { checks: [], carry: [] },
  why: { sections: [] },
  land: { method: "rebase" },
  digest: { budget: 6000, queries: {} },
};

/** For a folder with no nw-kb.yaml, whose `type` properties mean something else. */
export const PLAIN_CONFIG: Config = { ...DEFAULT_CONFIG, schema: {} };
