// An act of the architect's on a note that lies on another machine travels as the properties that it sets. Until the
// note's own worktree has them, they are laid over the note wherever it is read.
import { rmSync } from "node:fs";
import { tryOr } from "../../errors.ts";
import { setProperties } from "../../notes/edit-properties.ts";
import { readProperties } from "../../notes/frontmatter.ts";
import { CONFIRMATION, RELAYED_BY, takesActs } from "../../scripture/authority.ts";
import type { Config } from "../../scripture/config/config.ts";
import { fingerprint } from "../../scripture/confirmation.ts";
import { valueOf } from "../../scripture/properties.ts";
import { canonical } from "../../scripture/schema.ts";
import type { TypedNote } from "../../scripture/scripture.ts";
import { namesIn, readIfPresent, readJson, writeAtomically } from "../../system/disk.ts";
import { besideCrew, type CrewPlace } from "../crew-place.ts";
import { propertiesOnly } from "../lines/versions.ts";
import { readCopy } from "./copy.ts";
import type { CrewDocument, SentAct } from "./document.ts";

/** All that an act may set. Whatever else one asks for, it is not applied. */
const OF_AN_ACT = ["status", "answer", "answered", "decided-by", CONFIRMATION, RELAYED_BY];
const OF_SEEN_DOUBTS = ["proof", "proof-doubts"];

const outbox = (place: CrewPlace, name = ""): string => besideCrew(place, "remote", "acts", name);
const writtenMark = (place: CrewPlace, id = ""): string => besideCrew(place, "remote", "written", id);

export const unsentActs = (place: CrewPlace): SentAct[] =>
  namesIn(outbox(place)).flatMap((name) =>
    name.endsWith(".json") ? ((readJson(outbox(place, name)) as SentAct | undefined) ?? []) : [],
  );

/** The document with this machine's unsent acts, and with what it has written of the others. */
export function withOwnActs(place: CrewPlace, machine: string, document: CrewDocument): CrewDocument {
  const unsent = unsentActs(place).filter(({ id }) => !document.acts.some((act) => act.id === id));
  const acts = [...document.acts, ...unsent.map((act) => ({ ...act, machine }))];
  return { ...document, acts: acts.map((act) => ({ ...act, heard: act.heard ?? writtenFor(place, act) })) };
}

/** Oldest first, sent or not. */
export function actsOf(place: CrewPlace): SentAct[] {
  const copy = readCopy(place);
  return copy ? withOwnActs(place, copy.machine, copy.document).acts : place.remote ? unsentActs(place) : [];
}

export function forgetSent(place: CrewPlace, { acts }: CrewDocument): void {
  const ids = new Set(acts.map(({ id }) => id));
  for (const id of ids) rmSync(outbox(place, `${id}.json`), { force: true });
  for (const id of namesIn(writtenMark(place)))
    if (!ids.has(id)) rmSync(writtenMark(place, id), { force: true });
}

/** The agent of this machine in whose worktree an act was written. */
export const writtenFor = (place: CrewPlace, { id }: SentAct): string | undefined =>
  readIfPresent(writtenMark(place, id));

export const markWritten = (place: CrewPlace, { id }: SentAct, agent: string): void =>
  writeAtomically(writtenMark(place, id), agent);

const recordIn = (note: TypedNote): string =>
  valueOf(note, note.type === "criterion" ? "proof" : CONFIRMATION) ?? "";
const markOf = (text: string): string => fingerprint(text.replaceAll("\r\n", "\n"));

/** The act that makes `text` of `old`. Undefined if no act may. `path` is from the vault's root. */
export function actBetween(
  place: CrewPlace,
  config: Config,
  path: string,
  old: string,
  text: string,
): SentAct | undefined {
  const [before = {}, after = {}] = [old, text].map((one) => readProperties(one).frontmatter);
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  const note = propertiesOnly(config, path, old);
  if (!note) return undefined;
  const plain = (value: unknown) =>
    Array.isArray(value) ? value.map(String) : typeof value === "string" ? value : null;
  const act: SentAct = {
    id: `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 9)}`,
    age: 0,
    path: place.prefix + path,
    on: markOf(old),
    replaces: recordIn(note),
    values: Object.fromEntries(changed.map((key) => [key, plain(after[key])])),
  };
  return withAct(config, old, act) === undefined ? undefined : act;
}

/** Keeps an act for the next exchange. */
export const queueAct = (place: CrewPlace, act: SentAct): void =>
  writeAtomically(outbox(place, `${act.id}.json`), JSON.stringify(act), { flush: true });

/** The text with an act's properties. Undefined if it is no act for this note, or the note holds a later one. */
export function withAct(config: Config, text: string, act: SentAct): string | undefined {
  const note = propertiesOnly(config, act.path, text);
  const allowed = note?.type === "criterion" ? OF_SEEN_DOUBTS : note && takesActs(note) ? OF_AN_ACT : [];
  const entries = Object.entries(act.values);
  if (!note || !entries.every(([key]) => allowed.includes(canonical(note.schema.properties, key) ?? key)))
    return undefined;
  const values = Object.fromEntries(entries.map(([key, value]) => [key, value ?? undefined]));
  const edited = tryOr(undefined, () => setProperties(text, values));
  const isDue = recordIn(note) === act.replaces || (recordIn(note) === "" && note.type !== "criterion");
  return isDue || edited === text ? edited : undefined;
}

/** A note as the architect left it. Once its agent has an act, a later version speaks for itself. */
export const withActs = (config: Config, text: string, acts: readonly SentAct[]): string =>
  acts.reduce(
    (so, act) => (act.heard && markOf(so) !== act.on ? so : (withAct(config, so, act) ?? so)),
    text,
  );
