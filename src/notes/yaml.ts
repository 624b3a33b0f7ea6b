import matter from "gray-matter";
import { type Document, isSeq, parseDocument, type ParsedNode } from "yaml";
import { frontmatterSpan, type Span } from "./source.ts";

/** A note's frontmatter as a syntax tree, whose ranges count from `start`. */
export interface Yaml extends Span {
  readonly source: string;
  readonly document: Document.Parsed | undefined;
}

// The failsafe schema keeps every scalar as text: a commit id is no number.
const OPTIONS = { schema: "failsafe", resolveKnownTags: false, prettyErrors: false } as const;

const refuse = (): never => {
  throw new Error("Frontmatter is never run.");
};

/** Parses YAML that lies between the dashes. Without a document, it holds only comments. */
export function parseYaml(source: string): Document.Parsed | undefined {
  const engines = {
    yaml: (block: string) => ({ document: parseDocument(`${block.slice(1)}\n`, OPTIONS) }),
    javascript: refuse,
  };
  // The library knows only LF, and would also close at `----`.
  const block = `---\n${source.replace(/\r(?!\n)/g, "\n")}---\n`;
  const { data } = matter(block, { engines, delimiters: ["---", "---\n"] });
  return (data as Partial<Yaml>).document;
}

export function yamlOf(text: string): Yaml | undefined {
  const span = frontmatterSpan(text);
  if (!span) return undefined;
  const source = text.slice(span.start, span.end);
  return { ...span, source, document: parseYaml(source) };
}

export const nodeText = (node: ParsedNode, source: string): string =>
  source.slice(node.range[0], node.range[1]);

/** `[[A]]` without quotes, which YAML takes for a list in a list. */
export const isUnquotedLink = (node: ParsedNode, source: string): boolean =>
  isSeq(node) && /^\[\[(?!\s*["'])[^[\]\r\n]*[^[\]\s] *\]\]$/.test(nodeText(node, source));
