import { DEFAULT_SCHEMA } from "../default-schema.ts";
import { fold, type PropertySchema } from "../schema.ts";

const words = (table: Record<string, string>): Map<string, string[]> =>
  new Map(Object.entries(table).map(([name, others]) => [name, others.split(" ")]));

/** What projects call the built-in types, besides their plurals and first letters. */
const TYPES = words({
  arc: "epic milestone phase",
  chunk: "chk task",
  criterion: "crt criteria exit exit-criterion",
  decision: "adr dcn decision-record",
  ledger: "ldg lgr",
  audit: "adt",
  finding: "fnd",
  journal: "jnl jrn devlog",
  handoff: "hnd handover",
  question: "qst",
  lesson: "lsn postmortem",
  prediction: "bet",
});

/** Properties that identify a built-in type, whatever a project calls that type. */
export const SIGNS: Readonly<Record<string, string>> = {
  ledger: "code",
  arc: "exit-criteria",
  finding: "severity",
  audit: "verdict",
};

const PROPERTIES = words({
  status: "state",
  code: "files paths sources",
  "depends-on": "depends deps requires",
  after: "depends-on depends blocked-by follows requires",
  supersedes: "replaces",
  previous: "prior prior-round previous-round",
  severity: "sev priority",
  "decided-by": "deciders decider",
  "exit-criteria": "exit criteria",
});

const VALUES = words({
  planned: "todo future backlog not-started pending queued proposed",
  todo: "planned backlog not-started pending open queued",
  active: "in-progress doing wip started current ongoing open",
  doing: "in-progress active wip started",
  done: "complete completed closed finished shipped landed",
  dropped: "abandoned cancelled canceled",
  proposed: "draft pending",
  accepted: "approved adopted active standing decided ratified final",
  rejected: "declined withdrawn",
  superseded: "deprecated replaced obsolete",
  open: "new todo pending unresolved",
  met: "done passed complete",
  fixed: "resolved closed done",
  deferred: "postponed",
  withdrawn: "invalid wontfix duplicate retracted",
  answered: "resolved closed",
  clean: "pass passed",
  dirty: "fail failed",
  P0: "critical blocker",
  P1: "high major",
  P2: "medium",
  P3: "low minor nit",
});

const dashed = (name: string): string => fold(name).replace(/[\s_]+/g, "-");

export function typeMeant(name: string): string | undefined {
  const own = dashed(name);
  const meant = Object.keys(DEFAULT_SCHEMA).filter(
    (type) =>
      [type, `${type}s`, ...(TYPES.get(type) ?? [])].includes(own) ||
      (own.length >= 3 && type.startsWith(own)),
  );
  return meant.length === 1 ? meant[0] : undefined;
}

export const isOtherName = (key: string, own: string): boolean =>
  [key, ...(PROPERTIES.get(key) ?? [])].includes(dashed(own));

/** Relations that mean no more than "is about", so that any relation to the same type is one of them. */
export const isPlainRelation = (key: string): boolean => /^(?:arc|ledgers?|scope|affects|audit)$/.test(key);

export const valueMeant = ({ values = [] }: PropertySchema, own: string): string | undefined =>
  values.find((value) =>
    [fold(value), ...(VALUES.get(value) ?? [])].includes(dashed(own.replace(/\s+\(.*\)$/, ""))),
  );
