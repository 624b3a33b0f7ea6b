import type { PropertySchema, Schema } from "./schema.ts";

const text: PropertySchema = { kind: "text" };
const list: PropertySchema = { kind: "list" };
const date: PropertySchema = { kind: "date" };
const oneOf = <Value extends string>(...values: Value[]) => ({ kind: "enum" as const, values });
const many = (...to: string[]): PropertySchema => ({ kind: "relation", to });
const one = (...to: string[]): PropertySchema => ({ ...many(...to), single: true });
const required = (property: PropertySchema): PropertySchema => ({ ...property, required: true });
const acyclic = (property: PropertySchema): PropertySchema => ({ ...property, acyclic: true });
const requiredWhen = (status: string, property: PropertySchema): PropertySchema => ({
  ...property,
  "required-when": { status: [status] },
});

const BUILT_IN = {
  charter: {
    description: "What the architect signs: vision, architecture, roadmap, workflow",
    folder: "",
    prefix: "",
    properties: { status: oneOf("draft", "signed") },
    sections: [],
  },
  arc: {
    description: "A goal on the roadmap, closed by its exit criteria",
    folder: "arcs",
    prefix: "arc-",
    properties: {
      status: oneOf("planned", "active", "done", "dropped"),
      phase: text,
      priority: text,
      order: text,
      owner: text,
      after: acyclic(many("arc")),
      ledgers: many("ledger"),
      "amended-by": many("decision"),
      "exit-criteria": list,
    },
    sections: ["Goal"],
  },
  chunk: {
    description: "A piece of work that one agent can finish",
    folder: "chunks",
    prefix: "chunk-",
    properties: {
      arc: one("arc"),
      status: oneOf("todo", "doing", "done", "dropped"),
      priority: text,
      order: text,
      after: acyclic(many("chunk")),
      ledgers: many("ledger"),
      owner: text,
      model: text,
      effort: text,
    },
    sections: [],
  },
  criterion: {
    description: "What must be true for an arc to close, and the command that proves it",
    folder: "criteria",
    prefix: "exit-",
    properties: {
      arc: required(one("arc")),
      status: oneOf("open", "met", "failed", "waived"),
      run: { ...text, single: true },
      timeout: { kind: "duration" },
      covers: { kind: "globs" },
      checks: { kind: "globs" },
      report: { ...text, single: true },
      guard: { ...oneOf("true", "false"), default: false },
      control: { ...oneOf("on", "off"), default: false },
      proof: { ...text, single: true },
      "proof-verdict": { ...oneOf("proven", "held", "unchecked", "hollow", "untested"), default: false },
      "proof-provisional": text,
      "proof-doubts": list,
      "proof-tests": text,
      "proof-changes": list,
      "proof-checks": text,
      verified: date,
      evidence: text,
      "amended-by": many("decision"),
      "waived-by": one("decision"),
    },
    sections: [],
  },
  decision: {
    description: "What was decided, and why",
    folder: "decisions",
    prefix: "dec-",
    properties: {
      status: oneOf("proposed", "accepted", "rejected", "superseded"),
      date,
      "decided-by": text,
      affects: many("ledger", "arc"),
      supersedes: acyclic(many("decision")),
    },
    sections: ["Context", "Options", "Decision"],
  },
  ledger: {
    description: "What is known about one part of the code",
    folder: "ledgers",
    prefix: "ledger-",
    properties: {
      code: required({ kind: "globs" }),
      "depends-on": many("ledger"),
      audit: oneOf("optional", "required"),
      owner: text,
    },
    sections: ["Purpose", "Invariants"],
  },
  audit: {
    description: "One round of review of a ledger's code",
    folder: "audits",
    prefix: "audit-",
    properties: {
      scope: required(many("ledger")),
      verdict: oneOf("dirty", "clean"),
      date,
      agent: text,
      reviewer: text,
      "model-start": text,
      "model-end": text,
      previous: acyclic(many("audit")),
      proof: { ...text, single: true },
    },
    sections: ["Verified sound"],
    "append-only": true,
  },
  finding: {
    description: "A fault that someone found",
    folder: "findings",
    prefix: "find-",
    properties: {
      ledger: required(many("ledger")),
      severity: required(oneOf("P0", "P1", "P2", "P3")),
      status: oneOf("open", "fixed", "deferred", "withdrawn"),
      audit: one("audit"),
      "deferred-to": requiredWhen("deferred", one("chunk")),
      reason: requiredWhen("withdrawn", text),
      regression: text,
    },
    sections: [],
    "append-only": true,
  },
  journal: {
    description: "One agent's timed entries for one day",
    folder: "journal",
    prefix: "",
    properties: { date, agent: text },
    sections: [],
    "append-only": true,
  },
  handoff: {
    description: "What an agent's next context needs to know",
    folder: "handoffs",
    prefix: "handoff-",
    properties: { agent: text, head: text, updated: date },
    sections: ["Now", "Next", "Keep alive"],
  },
  question: {
    description: "Something only the architect can settle",
    folder: "questions",
    prefix: "ask-",
    properties: {
      status: oneOf("open", "answered"),
      "asked-by": text,
      options: list,
      blocks: many("chunk", "arc", "finding", "criterion"),
      answer: text,
      answered: date,
    },
    sections: [],
  },
  lesson: {
    description: "What went wrong once and must not again",
    folder: "lessons",
    prefix: "lesson-",
    properties: { status: oneOf("active", "retired"), affects: many("ledger"), "enforced-by": text },
    sections: [],
  },
  prediction: {
    description: "A bet that can be checked on a date",
    folder: "predictions",
    prefix: "bet-",
    properties: { due: required(date), outcome: oneOf("pending", "right", "wrong") },
    sections: [],
  },
} satisfies Schema;

export const DEFAULT_SCHEMA: Schema = BUILT_IN;

/** To the compiler, this stands for every name that a project adds in nw-kb.yaml. With `string`, any typo would pass. */
type ProjectsOwn = "(a name of the project's own)";

export type NoteType = keyof typeof BUILT_IN | ProjectsOwn;

type StatusIn<Type> = Type extends { properties: { status: { values: (infer Value)[] } } } ? Value : never;

/** "" where a note has none. */
export type NoteStatus = StatusIn<(typeof BUILT_IN)[keyof typeof BUILT_IN]> | ProjectsOwn | "";

/** A type that is spelled out in the source must be built in. One that comes from a user or a schema may be any. */
export type TypeName<Name extends string> = Name & (string extends Name ? unknown : NoteType);
