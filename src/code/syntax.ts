import type { Parser, SyntaxNode } from "@lezer/common";
import { partsOf } from "../scripture/citations.ts";
import type { Grammar } from "./languages.ts";
import { blanked, type Source, wordPattern } from "./source.ts";

// All that needs a real parser. Lezer's grammars are plain JavaScript, so they also run inside Obsidian.

const PARSERS: Readonly<Record<Grammar, () => Promise<{ parser: Parser }>>> = {
  cpp: () => import("@lezer/cpp"),
  go: () => import("@lezer/go"),
  java: () => import("@lezer/java"),
  javascript: () => import("@lezer/javascript"),
  python: () => import("@lezer/python"),
  rust: () => import("@lezer/rust"),
};

/** Parses a text in a file's language. */
export async function parse({ path }: Source, grammar: Grammar, text: string): Promise<SyntaxNode> {
  if (grammar !== "javascript") return (await PARSERS[grammar]()).parser.parse(text).topNode;
  // In TypeScript `<T>x` is a cast, and elsewhere it starts an element.
  const dialect = /\.[cm]?ts$/.test(path) ? "ts" : "ts jsx";
  return (await import("@lezer/javascript")).parser.configure({ dialect }).parse(text).topNode;
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const DEFINITION =
  /^(?!Import|Use|Extern|Package|Attribute|Parameter|Optional|TypeParameter)\w*(?:Definition|Declaration|Item|Decl|Spec|Specifier)$|^(?:Enumerator|EnumVariant|EnumConstant|EnumBody|PreprocDirective|AssignStatement|AssignmentExpression|Property|PropertyType)$/;
const FUNCTION =
  /^(?:Function|Method|Constructor)(?:Definition|Declaration|Item|Decl)$|^(?:ArrowFunction|FunctionExpression)$/;
/** These hold a definition together with its attributes, decorators or `export`. */
const WRAPPER = /^(?:AttributeItem|DecoratedStatement|ExportDeclaration|TemplateDeclaration)$/;
const DEFINED_NAME = /^(?:\w*Definition|DefName|BoundIdentifier|Field(?:Identifier|Name)|DestructorName)$/;
const TYPE_DEFINITION =
  /^(?:(?:Struct|Union|Enum|Class)Specifier|(?:Struct|Union|Enum|Trait|Type)Item|TypeDefinition|AliasDeclaration)$/;

/** The nodes that hold the names which a definition gives. */
function namesIn(node: SyntaxNode, owner = node): SyntaxNode[] {
  const children = childrenOf(node);
  if (/^(?:Scoped\w+|MemberExpression)$/.test(node.name)) return children.slice(-1);
  if (node.name.endsWith("Specifier") && !children.at(-1)?.name.endsWith("List")) return [];
  const isPlain = ({ name }: SyntaxNode): boolean => /^(?:Identifier|VariableName)$/.test(name);
  return children.flatMap((child, at) => {
    const isFirst = !children
      .slice(0, at)
      .some((other) => isPlain(other) || /Definition|Op$|^Equals|^Bound|^Def|Member/.test(other.name));
    if (
      child.name.endsWith("Declarator") ||
      (isFirst && /^(?:Scoped(?:Field)?Identifier|MemberExpression)$/.test(child.name))
    )
      return namesIn(child, owner);
    if (child.firstChild) return [];
    const isType = child.name === "TypeIdentifier" && TYPE_DEFINITION.test(owner.name);
    return DEFINED_NAME.test(child.name) || isType || (isPlain(child) && isFirst) || owner.name === "EnumBody"
      ? child
      : [];
  });
}

/** The nodes that define a symbol, such as `heat_up` or `Oven::heat_up`, with its overloads and prototypes. */
function nodesDefining(top: SyntaxNode, code: string, symbol: string): SyntaxNode[] {
  const [name, ...owners] = partsOf(symbol).reverse();
  const textOf = ({ from, to }: SyntaxNode): string => code.slice(from, to);
  const found: SyntaxNode[] = [];
  function visit(node: SyntaxNode, headers: string): void {
    const isDefinition = DEFINITION.test(node.name) && node.firstChild !== null;
    const own = isDefinition
      ? namesIn(node).find((one) => textOf(one).replace(/^[#~]/, "") === name)
      : undefined;
    if (own && owners.every((owner) => wordPattern([owner]).test(headers + code.slice(node.from, own.from))))
      found.push(node.parent && WRAPPER.test(node.parent.name) ? node.parent : node);
    if (FUNCTION.test(node.name)) return;
    const header =
      isDefinition && owners.length > 0 ? (/^[^{]{0,300}?(?:\{|:\s*\n)/.exec(textOf(node))?.[0] ?? "") : "";
    for (const child of childrenOf(node)) visit(child, headers + header);
  }
  visit(top, "");
  return found;
}

/** Finds the code that defines a symbol. It is empty if there is none, or if macros led the parser astray there. */
export async function definitionsOf(source: Source, grammar: Grammar): Promise<(symbol: string) => string> {
  const [top, code] = [await parse(source, grammar, source.text), source.code()];
  const isWhole = ({ from, to }: SyntaxNode): boolean => {
    const marks = code.slice(from, to).replace(source.language.commentOrString, "");
    return marks.split("{").length === marks.split("}").length;
  };
  // A definition keeps the indentation of its first line, which its other lines are compared with.
  const textOf = ({ from, to }: SyntaxNode): string =>
    blanked(code.slice(code.lastIndexOf("\n", from) + 1, from)) + code.slice(from, to);
  return (symbol) => {
    const nodes = nodesDefining(top, code, symbol);
    return nodes.every(isWhole) ? nodes.map(textOf).join("\n") : "";
  };
}

/** Nodes that mean nothing by themselves when they hold a single thing. */
const GROUPING = /^(?:Parenthesized\w+|ParamList|Block|ExpressionStatement|UnionType)$/;

/** In Python the brackets around a statement's whole list of values are optional: `for (a, b) in c`. */
const isBareTuple = ({ name, parent, prevSibling, nextSibling }: SyntaxNode): boolean =>
  name === "TupleExpression" &&
  /Statement$|Comprehension|^(?:Subscript|YieldExpression)$/.test(parent?.name ?? "") &&
  ![prevSibling?.name, nextSibling?.name].includes(",");

/** How a node's parts nest, without their text. With equal words, two nodes of one shape mean the same. */
export function shapeOf(node: SyntaxNode): string {
  const parts = childrenOf(node)
    .filter(({ name, from, to }) => to > from && !/^(?:[(){},;|]|\w*Comment)$/.test(name))
    // The parser stumbles on some single tokens, such as the `>>` that closes two lists of types in Java.
    .filter((child) => !child.type.isError || childrenOf(child).some(({ firstChild }) => firstChild))
    .filter(({ name }) => node.name !== "UnionType" || name !== "LogicOp")
    .map(shapeOf);
  if (parts.length === 1 ? GROUPING.test(node.name) : parts.length > 1 && isBareTuple(node))
    return parts.join();
  if (node.name === "NewExpression" && parts.at(-1) === "ArgList") parts.pop();
  if (parts.length > 0) return `${node.name}(${parts.join()})`;
  return /Op$|^ArgList$/.test(node.name) ? node.name : "";
}
