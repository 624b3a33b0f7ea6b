import { join } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { Failure, messageOf } from "../errors.ts";
import { lineFinder } from "../notes/source.ts";
import { readIfPresent } from "../system/disk.ts";

// Edits to a JSON file that leave every other byte alone, so that taking out what was put in restores it.

type Path = readonly (string | number)[];

const endOf = ({ offset, length }: Node): number => offset + length;

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  if (errors[0]) throw new Failure(`line ${lineFinder(text)(errors[0].offset)} is not valid JSON`);
  if (tree?.type !== "object") throw new Failure("it holds no JSON object");
  return tree;
}

/** The text of a JSON file, checked. A missing file counts as an empty object. */
export function readJsonText(root: string, path: string): string {
  const text = readIfPresent(join(root, path))?.trim() || "{}";
  try {
    treeOf(text);
  } catch (error) {
    throw new Failure(`${path}: ${messageOf(error)}.`);
  }
  return text;
}

export function valueAt(text: string, path: Path): unknown {
  const node = findNodeAtLocation(treeOf(text), [...path]);
  return node && getNodeValue(node);
}

/** The same text for the same value, whatever the order of its keys. */
export const sortedJson = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );

/** The file's line end, its step of indentation, and the indentation of a node's line. */
const layoutAt = (text: string, node: Node) => ({
  eol: text.includes("\r\n") ? "\r\n" : "\n",
  step: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ",
  outer: /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", node.offset) + 1))?.[0] ?? "",
});

export function replaceAt(text: string, path: Path, value: unknown): string {
  const node = findNodeAtLocation(treeOf(text), [...path]);
  if (!node) return text;
  const { eol, step, outer } = layoutAt(text, node);
  const laidOut = JSON.stringify(value, null, step).replaceAll("\n", eol + outer);
  return text.slice(0, node.offset) + laidOut + text.slice(endOf(node));
}

/** Adds a member at the end of an object or a list, laid out as the file is. */
function append(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const { eol, step, outer } = layoutAt(text, parent);
  const member = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = member.replaceAll("\n", eol + outer + step);
  const last = parent.children?.at(-1);
  const at = last ? endOf(last) : parent.offset + 1;
  // A comment at the end of a line stays on that line.
  const remark = /^[ \t]*\/\/.*/.exec(text.slice(at))?.[0] ?? "";
  const closing = last || text.slice(at, endOf(parent)).includes("\n") ? "" : eol + outer;
  return text.slice(0, at) + (last ? "," : "") + remark + added + closing + text.slice(at + remark.length);
}

/** Sets a key that is missing, or with -1 adds to a list, making the objects on the way. */
export function addAt(text: string, path: Path, value: unknown): string {
  const [above, key] = [path.slice(0, -1), path.at(-1)];
  const name = typeof key === "string" ? key : undefined;
  const parent = findNodeAtLocation(treeOf(text), above);
  if (!parent) return addAt(text, above, name === undefined ? [value] : { [name]: value });
  if (parent.type === (name === undefined ? "array" : "object")) return append(text, parent, name, value);
  throw new Failure(`"${above.join(".")}" is not ${name === undefined ? "a list" : "an object"}`);
}

/** The text with spaces in place of its comments. The parser's own `stripComments` would shift the offsets. */
const withoutComments = (text: string): string =>
  text.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, (all, string) =>
    string ? all : " ".repeat(all.length),
  );

/** Takes a member out, and with it each object or list that this leaves empty. Comments are the user's, and stay. */
export function removeAt(text: string, path: Path): string {
  const value = findNodeAtLocation(treeOf(text), [...path]);
  const member = value?.parent?.type === "property" ? value.parent : value;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;
  const [start, end, code] = [member.offset, endOf(member), withoutComments(text)];
  const isEmptied = /^[\s,]*$/.test(
    text.slice(parent.offset + 1, start) + text.slice(end, endOf(parent) - 1),
  );
  if (isEmptied && path.length > 1) return removeAt(text, path.slice(0, -1));
  if (isEmptied) return text.slice(0, parent.offset + 1) + text.slice(endOf(parent) - 1);
  // Its comma is the one before it, unless it comes first.
  const comma =
    member === parent.children[0] ? end + code.slice(end).search(/\S/) : code.lastIndexOf(",", start);
  const part = (from: number, to = text.length): string =>
    code[comma] === "," && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const [before, after] = [part(0, start), part(end)];
  const followsComment = text.slice(code.slice(0, start).trimEnd().length, start).trim() !== "";
  const needsLineEnd = followsComment && !/^[ \t]*\r?\n/.test(after);
  return (needsLineEnd ? before : before.trimEnd()) + after;
}
