import { Document, isMap, isScalar, parseDocument, visit } from "yaml";
import { Failure } from "../../errors.ts";
import { lineEndOf, splice } from "../../notes/source.ts";
import { CONFIG_FILE, FORMAT_VERSION } from "../config/config.ts";
import { DEFAULT_SCHEMA } from "../default-schema.ts";
import { count } from "../phrases.ts";
import { fold } from "../schema.ts";
import type { InferredType } from "./types.ts";

const OPENING = `# yaml-language-server: $schema=nw-kb.schema.json
# Inferred from the notes by \`nw-kb schema --infer\`. Correct what it guessed wrong.
version: ${FORMAT_VERSION}
`;

/** The types that a valid nw-kb.yaml says anything of. */
export function describedTypes(text: string): string[] {
  const types = parseDocument(text).get("types");
  return isMap(types) ? types.items.map(({ key }) => fold(String(isScalar(key) ? key.value : key))) : [];
}

/** Drops empty settings, and writes a list of one item as that item. An empty condition stays, since it cancels a built-in one. */
function pruned(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.length > 1 ? value : value[0];
  if (typeof value !== "object" || value === null || key === "required-when") return value;
  const entries = Object.entries(value).map(([name, inner]) => [
    name,
    pruned(inner, key === "properties" ? "" : name),
  ]);
  const said = entries.filter(([, inner]) => inner !== undefined);
  return said.length > 0 ? Object.fromEntries(said) : undefined;
}

function yamlOf(value: object, flowFrom: number): string {
  const document = new Document(value);
  visit(document, {
    Seq: (_, node) => void (node.flow = true),
    Map: (_, node, path) =>
      void (node.flow = path.filter(isMap).length >= flowFrom || node.items.length === 0),
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** The types that nw-kb.yaml must describe. Built-in types that are used unchanged need no entry. */
export const worthSaying = (types: readonly InferredType[]): InferredType[] =>
  types.filter(({ name, changes }) => pruned(changes) !== undefined || !Object.hasOwn(DEFAULT_SCHEMA, name));

/** nw-kb.yaml with these types and ignored folders added. No byte that it had is changed. */
export function configText(
  existing: string | undefined,
  types: readonly InferredType[],
  ignore: readonly string[],
): string {
  const text = existing?.trim() ? existing : OPENING;
  const { contents } = parseDocument(text);
  const pairOf = (name: string) =>
    isMap(contents) ? contents.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
  const pair = pairOf("types");
  const block = isMap(pair?.value) && !pair.value.flow ? pair.value : undefined;
  const isEmpty = isScalar(pair?.value) && pair.value.source === "";
  if ((isMap(contents) && contents.flow) || (pair && !block && !isEmpty)) {
    throw new Failure(
      `${CONFIG_FILE} has its types on one line, so none can be added. Write \`types:\` with one type a line below it.`,
    );
  }
  const indent = block ? (/ *$/.exec(text.slice(0, block.range[0]))?.[0] ?? "  ") : "  ";
  const described = types
    .map(
      ({ name, notes, changes }) =>
        `# ${count(notes, "note")}\n${yamlOf({ [name]: pruned(changes) ?? {} }, 3)}`,
    )
    .join("")
    .replace(/^(?=.)/gm, indent);
  const lastEnd = (block ?? pair?.key)?.range[1] ?? 0;
  const at = text.indexOf("\n", lastEnd - 1) + 1 || text.length;
  const ending = [
    ignore.length > 0 && !pairOf("ignore") ? `\n${yamlOf({ ignore }, 1)}` : "",
    !pair && described ? `\ntypes:\n${described}` : "",
  ];
  const added = (start: number, lines: string) => {
    const onNewLine = !lines || text[start - 1] === "\n" ? lines : `\n${lines}`;
    return { start, end: start, text: onNewLine.replaceAll("\n", lineEndOf(text)) };
  };
  return splice(text, [added(at, pair ? described : ""), added(text.length, ending.join(""))]);
}
