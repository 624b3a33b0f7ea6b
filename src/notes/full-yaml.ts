import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLError } from "yaml";
import { LIMITS } from "./limits.ts";
import { isNull, type Value } from "./note.ts";
import type { Scalar, YamlReading } from "./plain-yaml.ts";
import { LINE_END } from "./source.ts";
import { isUnquotedLink, nodeText, parseYaml } from "./yaml.ts";

const QUOTE = 'Put the value in quotes, as in key: "text".';

/** Invisible characters that get pasted from terminals, web pages and word processors. YAML takes them for letters. */
const PASTED = [
  [
    /(?<![^\r\n])(?:[\w-]+:| *-)?[\u00A0\u3000]/g,
    "This line has a no-break or wide space. Type a plain one.",
  ],
  [/(?<![^\r\n])[\w-]*[\u200B-\u200F\u2060\uFEFF]/g, "This key has an invisible character. Type it again."],
  [/[^\P{Cc}\t\r\n].*/gu, "This line has a terminal's colour code or a control character. Delete it."],
] as const;

function advice({ code }: YAMLError, line: string): string {
  if (code === "DUPLICATE_KEY") return "Keep one of the two, or make them one list.";
  if (code === "TAB_AS_INDENT") return "Indent with spaces.";
  if (code === "BAD_DQ_ESCAPE") return "Use single quotes, or double each backslash.";
  if (code === "RESOURCE_EXHAUSTION") return `Nest at most ${LIMITS.yamlDepth} deep.`;
  if (/\]\].*\[\[/.test(line)) return 'Write several links as a list: key: ["[[A]]", "[[B]]"].';
  if (/:\s+\[(?!\[)/.test(line)) return 'Put each item in quotes, as in key: ["one", "two"].';
  if (/^\s*-\s|:\s+\S/.test(line) && code !== "BAD_INDENT") return QUOTE;
  return 'Write each property as "key: value", and line up the items of a list.';
}

function explain(error: YAMLError, source: string): string {
  const [at] = error.pos;
  const line =
    (source.slice(0, at).split(LINE_END).at(-1) ?? "") + (source.slice(at).split(LINE_END, 1)[0] ?? "");
  return `${error.message.slice(0, 200).replace(/\.$/, "")}. ${advice(error, line.slice(0, 1000))}`;
}

function readDocument(source: string, offset: number): YamlReading {
  const document = parseYaml(source);
  const troubles: { at: number; cause: YAMLError | string }[] = (document?.errors ?? []).map((cause) => ({
    at: cause.pos[0],
    cause,
  }));
  for (const [mark, cause] of PASTED) {
    for (const { index } of source.matchAll(mark)) troubles.unshift({ at: index, cause });
  }
  const anchors = new Map<string, Value>();
  const scalars: Scalar[] = [];
  let expanded = 0;

  function valueOf(node: ParsedNode | null, property: string, depth: number, inFlow = false): Value {
    if (!node) return "";
    const trouble = (cause: string): Value => {
      troubles.push({ at: node.range[0], cause });
      return "";
    };
    if (depth > LIMITS.yamlDepth) return trouble(`It nests more than ${LIMITS.yamlDepth} deep. Flatten it.`);
    if (isAlias(node)) {
      const value = anchors.get(node.source);
      if (value === undefined) return trouble(`A value that starts with * is taken for an alias. ${QUOTE}`);
      if (expanded <= LIMITS.aliasLength) expanded += JSON.stringify(value).length;
      if (expanded <= LIMITS.aliasLength) return value;
      return trouble(`Its aliases expand to over ${LIMITS.aliasLength} characters. Write the values out.`);
    }
    if (node.tag?.startsWith("!")) return trouble(`A value that starts with ! is taken for a tag. ${QUOTE}`);
    const value = contentOf(node, property, depth, inFlow);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  function contentOf(node: ParsedNode, property: string, depth: number, inFlow: boolean): Value {
    const unquoted = isUnquotedLink(node, source);
    if (isSeq(node) && !unquoted)
      return node.items.map((item) => valueOf(item, property, depth + 1, node.flow));
    // `{{date}}` is a template's placeholder, though YAML sees a map whose key is a map.
    if (isMap(node) && !source.startsWith("{{", node.range[0])) {
      return Object.fromEntries(
        node.items.map(({ key, value }) => [keyOf(key), valueOf(value, property, depth + 1, node.flow)]),
      );
    }
    let value = isScalar(node) ? String(node.value) : nodeText(node, source);
    if (isScalar(node) && node.type === "PLAIN" && isNull(value)) value = "";
    if (value)
      scalars.push({
        property,
        value,
        unquoted,
        inFlow,
        start: offset + node.range[0],
        end: offset + node.range[1],
      });
    return value;
  }

  const keyOf = (key: ParsedNode): string => (isScalar(key) ? String(key.value) : nodeText(key, source));

  const contents = document?.contents;
  const entries = (isMap(contents) ? contents.items : []).flatMap((pair) => {
    const [name, known, start] = [keyOf(pair.key), scalars.length, pair.key.range[0]];
    const value = valueOf(pair.value, name, 1);
    const last = (pair.value ?? pair.key).range[1];
    // What follows on the line was meant as part of the value, as in `key: [[A]], [[B]]`.
    const end = last + source.slice(last - 1).search(/[\r\n]|$/);
    if (!troubles.some(({ at }) => at >= start && at < end)) return [{ name, value, start: offset + start }];
    scalars.length = known;
    return [];
  });
  if (contents && !isMap(contents) && troubles.length === 0) {
    troubles.push({ at: contents.range[0], cause: 'It holds no properties. Write each as "key: value".' });
  }
  const [first] = troubles.sort((a, b) => a.at - b.at);
  if (!first) return { entries, scalars };
  const message = typeof first.cause === "string" ? first.cause : explain(first.cause, source);
  return {
    entries,
    scalars,
    trouble: { at: offset + Math.max(0, Math.min(first.at, source.length - 1)), message },
  };
}

/** A line that starts with a key, and the lines under it. */
const PROPERTY = /(?<![^\r\n])[\p{L}_][^]*?(?=(?<![^\r\n])[\p{L}_]|$)/gu;

/** Reads any YAML. A property with an error in it is left out, and the others are kept. */
export function readFullYaml(source: string, offset: number): YamlReading {
  const whole = readDocument(source, offset);
  if (!whole.trouble) return whole;
  // A slip such as `title: Fix: this` or an open quote swallows the lines after it, so each is read alone.
  const [entries, scalars] = [[...whole.entries], [...whole.scalars]];
  const names = new Set(entries.map(({ name }) => name));
  for (const { 0: text, index } of source.matchAll(PROPERTY)) {
    if (names.has(text.split(":", 1)[0] ?? "")) continue;
    const alone = readDocument(text, offset + index);
    for (const { name } of alone.entries) names.add(name);
    entries.push(...alone.entries);
    scalars.push(...alone.scalars);
  }
  return { ...whole, entries, scalars };
}
