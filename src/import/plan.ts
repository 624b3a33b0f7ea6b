// Reads a plan that someone has edited, and the vault's memory of earlier imports, which has the same form.
import { parseDocument, stringify } from "yaml";
import * as z from "zod";
import { Failure, tryOr } from "../errors.ts";
import { originOf, sourceOf } from "../notes/note.ts";
import { globMatcher } from "../scripture/globs.ts";
import { some } from "../scripture/phrases.ts";
import type { Scripture } from "../scripture/scripture.ts";
import { nearestNames } from "../scripture/suggest.ts";
import { CHARTERS } from "./charters.ts";
import { type Choices, isGlob, parseChoice, PLAIN_WORDS, SHAPE_WORDS } from "./choices.ts";
import { chartersOf, planLines } from "./plan-text.ts";
import type { Proposal } from "./propose.ts";

/** In the vault, so that it travels with git. */
export const MEMORY_FILE = "nw-kb.imported";

const texts = z
  .union([z.string(), z.array(z.string())])
  .default([])
  .transform((value) => [value].flat().filter(Boolean));
const map = z.preprocess((value) => value || {}, z.record(z.string(), z.string()));
const PLAN = z.strictObject({
  paths: texts,
  exclude: texts,
  current: texts,
  charters: map,
  sources: map,
  imported: texts,
});

export type Plan = z.infer<typeof PLAN>;

const badPlan = (...parts: (string | undefined)[]): Failure =>
  new Failure(`${parts.filter(Boolean).join(": ")}. Nothing was imported.`);

export function readPlan(text: string, file: string): Plan {
  const document = parseDocument(text, { schema: "failsafe" });
  const [error] = document.errors;
  if (error) throw badPlan(file, error.message.split("\n")[0]?.replace(/:$/, ""));
  const data = tryOr<unknown>(undefined, () => document.toJS());
  if (data === undefined) throw badPlan(file, "put quotes round a glob that starts with *");
  const result = PLAN.safeParse(data ?? {});
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw badPlan(file, issue?.path.join(": "), issue?.message);
}

/** The choices, and every origin that has had a note, so that a deleted one stays deleted. */
export function memoryText({ exclude, charters, sources }: Choices, imported: Iterable<string>): string {
  const parts = { exclude, charters, sources, imported: [...new Set(imported)].sort() };
  const given = Object.entries(parts).filter(([, value]) => Object.keys(value).length > 0);
  const head =
    "# What `nw-kb import` remembers. To have a deleted note made again, remove its line under `imported`.\n";
  return head + stringify(Object.fromEntries(given), { lineWidth: 0 });
}

function checkChoice(text: string, { config: { schema } }: Scripture): string | undefined {
  const { word, rest } = parseChoice(text);
  const words = [...new Set([...PLAIN_WORDS, ...SHAPE_WORDS, ...Object.keys(schema)])];
  if (!words.includes(word))
    return `"${word}" is nothing that it can become. Expected one of ${words.join(", ")}`;
  if (word === "merge") return rest ? undefined : "`merge` needs the key of another line";
  const statuses = schema[word]?.properties.status?.values ?? [];
  if (!rest || word === "ledger" || statuses.includes(rest)) return undefined;
  return statuses.length > 0
    ? `"${rest}" is no status of ${word}. Expected one of ${statuses.join(", ")}`
    : `nothing may follow \`${word}\``;
}

/** What the plan's lines say that differs from the proposal. Naming the current arc is a change of its line. */
export function editsIn(
  plan: Plan,
  file: string,
  proposal: Proposal,
  scripture: Scripture,
): Omit<Choices, "exclude"> {
  const proposed = new Map(planLines(proposal).map(({ draft, choice }) => [draft.origin, choice]));
  const known = new Set(scripture.notes.map(originOf));
  const isExcluded = globMatcher(plan.exclude);
  const requireKey = (key: string): void => {
    // A folder's ledger is proposed only while no other owns its code.
    if (proposed.has(key) || known.has(key) || isGlob(key) || key.endsWith("/") || isExcluded(sourceOf(key)))
      return;
    // A source that the plan splits in another way has pieces that were not proposed.
    const whole = sourceOf(key);
    if (whole !== key && (plan.sources[whole] ?? proposed.get(whole)) !== proposed.get(whole)) return;
    const near = nearestNames(key, [...proposed.keys()]);
    const hint = near.length > 0 ? `. Did you mean ${some(near)}` : "";
    throw badPlan(file, key, `the sources have no such document or piece${hint}`);
  };
  const sources: Record<string, string> = {};
  for (const [key, text] of Object.entries(plan.sources)) {
    requireKey(key);
    if (text.trim() === proposed.get(key)) continue;
    const mistake = checkChoice(text, scripture);
    if (mistake) throw badPlan(file, key, mistake);
    if (parseChoice(text).word === "merge") requireKey(parseChoice(text).rest);
    sources[key] = text.trim();
  }
  plan.current.forEach(requireKey);
  for (const [origin, choice] of plan.current.length > 0 ? proposed : []) {
    if (plan.current.includes(origin)) sources[origin] = "arc active";
    else if ((sources[origin] ?? choice) === "arc active" && !known.has(origin))
      sources[origin] = "arc planned";
  }
  const filled = chartersOf(proposal);
  const charters = Object.entries(plan.charters).filter(([name, source]) => source !== filled[name]);
  for (const [name, source] of charters) {
    if (!CHARTERS.includes(name)) throw badPlan(file, name, `expected one of ${CHARTERS.join(", ")}`);
    if (source) requireKey(source);
  }
  return { sources, charters: Object.fromEntries(charters) };
}
