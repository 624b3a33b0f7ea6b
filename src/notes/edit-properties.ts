import { isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLSeq } from "yaml";
import { Failure } from "../errors.ts";
import { readProperties } from "./frontmatter.ts";
import { bodyStart, bomLength, conflictsIn, lineEndOf, splice, type TextEdit } from "./source.ts";
import type { Value } from "./note.ts";
import { isUnquotedLink, nodeText, yamlOf } from "./yaml.ts";
import { yamlText } from "./plain-yaml.ts";

type PropertyValue = string | readonly string[];
type Property = Pair<ParsedNode, ParsedNode | null>;

const lineStart = (source: string, at: number): number =>
  at === 0 ? 0 : Math.max(source.lastIndexOf("\n", at - 1), source.lastIndexOf("\r", at - 1)) + 1;

/** Past the end of the line that holds the character before `at`. */
const pastLine = (source: string, at: number): number =>
  at - 1 + (/^[^\r\n]*(?:\r\n?|\n)?/.exec(source.slice(at - 1))?.[0].length ?? 0);

/** Where a value's own text ends: a block's range takes in line ends and comments too. */
function endOf(node: ParsedNode, source: string): number {
  const last = isSeq(node) && !node.flow ? node.items.at(-1) : undefined;
  const pair = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  const inner = last ?? pair?.value ?? pair?.key;
  return inner
    ? endOf(inner, source)
    : source.slice(0, node.range[1]).replace(/[\r\n][ \t\r\n]*$/, "").length;
}

const blockList = (items: readonly string[], indent: string, eol: string): string =>
  items.map((item) => `${indent}- ${yamlText(item)}${eol}`).join("");

/** An item that stays keeps its lines, with the comments above and beside it. */
function editBlockList(
  list: YAMLSeq.Parsed,
  old: readonly Value[],
  items: readonly string[],
  source: string,
): TextEdit {
  const start = lineStart(source, list.range[0]);
  const indent = source.slice(start, list.range[0]);
  let end = start;
  const written = list.items.map((item, index) => {
    const from = end;
    end = pastLine(source, endOf(item, source));
    return { value: isUnquotedLink(item, source) ? undefined : old[index], lines: source.slice(from, end) };
  });
  const lines = items.map((item) => {
    const kept = written.findIndex(({ value }) => value === item);
    return kept < 0 ? blockList([item], indent, lineEndOf(source)) : written.splice(kept, 1)[0]?.lines;
  });
  return { start, end, text: lines.join("") };
}

function editValue(
  { key, value }: Property,
  old: Value | undefined,
  next: PropertyValue,
  source: string,
): TextEdit {
  const colon = source.indexOf(":", key.range[1]) + 1;
  const end = value ? Math.max(colon, endOf(value, source)) : colon;
  const list = value && isSeq(value) && !isUnquotedLink(value, source) ? value : undefined;
  const [, gap = "", remark = ""] = /^([ \t]*)(#.*)?/.exec(source.slice(colon, end)) ?? [];
  const written = (text: string): TextEdit => {
    const value = text && (remark ? " " : gap || " ") + text;
    return { start: colon, end, text: value + (remark && ` ${remark}`) + (source[end] === "#" ? " " : "") };
  };
  if (typeof next === "string") return written(next && yamlText(next));
  if (list && !list.flow && next.length > 0) return editBlockList(list, old as Value[], next, source);
  const asTyped = (item: string) => {
    const node = list?.flow ? list.items[(old as Value[]).indexOf(item)] : undefined;
    return isScalar(node) && item ? nodeText(node, source) : yamlText(item, true);
  };
  return written(`[${next.map(asTyped).join(", ")}]`);
}

function newProperty(key: string, value: PropertyValue, indent: string, eol: string): string {
  const name = `${indent}${yamlText(key)}:`;
  if (typeof value === "string") return `${name}${value && " "}${value && yamlText(value)}${eol}`;
  return value.length === 0 ? `${name} []${eol}` : name + eol + blockList(value, `${indent}  `, eol);
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function setProperty(text: string, name: string, next: PropertyValue | undefined): string {
  const eol = lineEndOf(text);
  const yaml = yamlOf(text);
  if (!yaml) {
    const start = bomLength(text);
    if (next === undefined) return text;
    return splice(text, [
      { start, end: start, text: `---${eol}${newProperty(name, next, "", eol)}---${eol}` },
    ]);
  }
  const { source, document } = yaml;
  const { frontmatter, links } = readProperties(text);
  const all = isMap(document?.contents) ? document.contents.items : [];
  const keyOf = ({ key }: Property) => (isScalar(key) ? String(key.value) : "");
  const isNamed = (key: string) => key.toLowerCase() === name.toLowerCase();
  const named = all.filter((property) => isNamed(keyOf(property)));

  const edits = named.flatMap((property): TextEdit[] => {
    const [key, { range }] = [keyOf(property), property.key];
    if (next === undefined) {
      const end = pastLine(source, endOf(property.value ?? property.key, source));
      return [{ start: lineStart(source, range[0]), end, text: "" }];
    }
    const unquoted = links.some((link) => link.unquoted && link.property === key);
    return same(frontmatter[key], next) && !unquoted
      ? []
      : [editValue(property, frontmatter[key], next, source)];
  });
  if (named.length === 0 && next !== undefined) {
    const indent = /^ */.exec(source.slice(lineStart(source, all[0]?.key.range[0] ?? 0)))?.[0] ?? "";
    const added = newProperty(name, next, all.length > 0 ? indent : "", eol);
    edits.push({ start: source.length, end: source.length, text: added });
  }
  const edited = splice(text, [{ ...yaml, text: splice(source, edits) }]);

  // With anchors, `? key` or `{key: value}`, editing by lines can go wrong, so the result is checked.
  const after = readProperties(edited);
  const others = (values: object) => Object.entries(values).filter(([key]) => !isNamed(key));
  const now = Object.entries(after.frontmatter).find(([key]) => isNamed(key))?.[1];
  if (after.faults.length > 0 || !same(now, next) || !same(others(frontmatter), others(after.frontmatter))) {
    throw new Failure(
      `Cannot change ${name} without disturbing other properties. Write one "key: value" a line.`,
    );
  }
  return edited;
}

/**
 * Sets properties, or removes those given as undefined, and leaves every other byte alone. A key is matched in
 * any case, and keeps its spelling.
 */
export function setProperties(text: string, changes: Record<string, PropertyValue | undefined>): string {
  const [fault] = readProperties(text).faults;
  if (fault) throw new Failure(`Line ${fault.line}: ${fault.message}`);
  if (conflictsIn(text.slice(0, bodyStart(text))).length > 0) {
    throw new Failure("The frontmatter holds a merge conflict. Settle it first.");
  }
  return Object.entries(changes).reduce((edited, [name, next]) => setProperty(edited, name, next), text);
}
