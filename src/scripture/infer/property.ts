import { groupBy } from "../../notes/group.ts";
import { linkTarget } from "../../notes/resolve.ts";
import { ANY_NOTE, type PropertyChanges } from "../config/config-file.ts";
import { isoDate, readDuration } from "../dates.ts";
import { fold, isSingle, type PropertySchema } from "../schema.ts";
import { isTypo } from "../phrases.ts";
import { valueMeant } from "./other-names.ts";
import { byFrequency, type PropertyUsage } from "./usage.ts";

/** Nothing is inferred from fewer notes than this. */
export const ENOUGH = 5;
const MOST_VALUES = 12;
const STATE = /^(?:status|state|severity|priority|verdict|outcome)$/;
/** These properties never become enums, since new values keep coming. */
const OPEN_ENDED =
  /author|owner|agent|reviewer|assignee|model|name|summary|description|version|commit|branch|(?:^|[-_])by$/;

/** The values in use, less the rare misspelling of a common one, which `check` should report. */
function spelledRight({ texts }: PropertyUsage): string[] {
  const values = byFrequency(texts);
  const isMisspelt = ([value, count]: [string, number]): boolean =>
    !/\d/.test(value) &&
    values.some(
      ([other, more]) => other.length > 3 && more >= count * 10 && isTypo(fold(value), fold(other)),
    );
  return values.filter((one) => !isMisspelt(one)).map(([value]) => value);
}

/** How many values may break a pattern and count as mistakes in their notes. */
const oddOf = (total: number): number => Math.min(2, total / 20);

const nearlyAll = (texts: readonly string[], test: (text: string) => boolean): boolean =>
  texts.filter((text) => !test(text)).length <= oddOf(texts.length);

const isDate = (text: string): boolean => isoDate(text) !== undefined;

const mostlyMaps = ({ maps, notes }: PropertyUsage): boolean => maps > 0 && maps * 2 >= notes;

export function isRelation(usage: PropertyUsage): boolean {
  const { targets, dangling, texts } = usage;
  const isSure = targets.some(Boolean) || texts.some((text) => linkTarget(text) !== undefined);
  return !mostlyMaps(usage) && isSure && targets.length >= dangling && targets.length * 4 >= texts.length;
}

function isEnum(usage: PropertyUsage): boolean {
  const { key, texts, maps, hasList } = usage;
  const values = byFrequency(texts).length > MOST_VALUES * 2 ? undefined : spelledRight(usage);
  if (!values || maps > 0 || values.length > MOST_VALUES || OPEN_ENDED.test(key)) return false;
  if (!values.every((value) => /^\p{L}[\p{L}\p{N}_-]{0,24}(?: [\p{L}]+)?$/u.test(value))) return false;
  if (values.some((value) => /^(?=.*\d)[\da-f]{7,}$/.test(value))) return false;
  if (STATE.test(key)) return texts.length >= ENOUGH;
  return !hasList && values.length > 1 && texts.length >= values.length * ENOUGH;
}

const targetsOf = ({ targets }: PropertyUsage): string[] =>
  targets.includes("") ? [ANY_NOTE] : byFrequency(targets).map(([type]) => type);

/** A property that the built-in schema does not have. */
export function newProperty(usage: PropertyUsage, required: boolean): PropertyChanges {
  const { texts, hasList, maps, hasProse } = usage;
  const need = required || undefined;
  if (isRelation(usage)) return { to: targetsOf(usage), prose: hasProse || undefined, required: need };
  if (isEnum(usage)) {
    return {
      values: spelledRight(usage),
      required: need,
      default: need ? undefined : false,
      single: hasList ? false : undefined,
    };
  }
  if (!hasList && maps === 0 && texts.length > 0 && nearlyAll(texts, isDate))
    return { kind: "date", required: need };
  return { kind: hasList && maps === 0 ? "list" : "text", required: need };
}

function enumChanges(base: PropertySchema, usage: PropertyUsage): PropertyChanges {
  const meanings = groupBy(spelledRight(usage), (value) => valueMeant(base, value));
  // The first name is the one to write, so it must not be one with a remark.
  const otherNames = [...meanings].flatMap(([meant, own]) =>
    meant && own.some((value) => fold(value) !== fold(meant))
      ? [[meant, own[0]?.includes("(") ? [meant, ...own.filter((one) => one !== meant)] : own] as const]
      : [],
  );
  return {
    values: meanings.get(undefined),
    "values-aka": otherNames.length > 0 ? Object.fromEntries(otherNames) : undefined,
  };
}

/** What must change in a built-in property for it to describe its use. */
export function changedProperty(base: PropertySchema, usage: PropertyUsage): PropertyChanges {
  const { texts, maps, notes, hasList, hasProse } = usage;
  // A stray map must not turn the property into text, which nw-kb could then not use in any note.
  const hasMap = ["relation", "globs"].includes(base.kind)
    ? mostlyMaps(usage)
    : maps > (base.kind === "text" ? 0 : oddOf(notes));
  const single = isSingle(base) && (hasList || hasMap) ? false : undefined;
  if (hasMap) return { kind: base.kind === "text" ? undefined : "text", single };
  if (texts.length === 0) return {};
  switch (base.kind) {
    case "relation": {
      if (usage.targets.length === 0 && hasProse) return { prose: true, single };
      const to = targetsOf(usage).filter((type) => !base.to?.includes(type));
      return { to: to.length > 0 ? to : undefined, prose: hasProse || undefined, single };
    }
    case "enum":
      if (byFrequency(texts).length <= MOST_VALUES * 2 && !isRelation(usage))
        return { ...enumChanges(base, usage), single };
      return isRelation(usage) ? newProperty(usage, false) : { kind: "text" };
    case "date":
      return nearlyAll(texts, isDate) ? { single } : { kind: "text" };
    case "duration":
      return nearlyAll(texts, (text) => readDuration(text) !== undefined) ? { single } : { kind: "text" };
    default:
      return { single };
  }
}
