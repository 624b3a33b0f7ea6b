import type { Heading, Nodes, Root } from "mdast";
import { readBody } from "../notes/body.ts";
import type { LinkSpan } from "../notes/link-syntax.ts";
import { type Facts, statedTitle } from "../notes/note.ts";
import { type Parser, readFacts } from "../notes/read.ts";
import { bodyStart, lineFinder, mask, type Span } from "../notes/source.ts";

/** A heading and all that lies under it. */
export interface DocumentSection extends Span {
  readonly level: number;
  /** The heading's words, and where they stand. */
  readonly title: string;
  readonly words: Span;
  /** Where the heading ends. */
  readonly below: number;
}

export interface Mention extends Span {
  readonly path: string;
  readonly inTable: boolean;
}

/** A source, read. Every span is of `text`. */
export interface Document {
  /** Its path from the repository's root. */
  readonly source: string;
  /** With plain line ends, no byte-order mark, and a plain space after a heading's or a bullet's mark. */
  readonly text: string;
  /** The text with code blocks and comments masked, for reading line by line. */
  readonly prose: string;
  readonly facts: Facts;
  readonly body: Span;
  readonly sections: readonly DocumentSection[];
  /** Those of the body, with those of its HTML. */
  readonly links: readonly (LinkSpan & { readonly html?: true })[];
  /** Names of documents that are no links, such as `docs/design.md`, with or without the backticks. */
  readonly mentions: readonly Mention[];
  /** Its first paragraph of prose. */
  readonly opening?: Span;
  /** Link and footnote definitions, each with the places that use it. */
  readonly definitions: readonly (Span & { readonly uses: readonly number[] })[];
  readonly lineAt: (offset: number) => number;
}

/** The address in an `href`, `src` or `srcset`, unless it has a scheme or a host. */
const HTML_LINK = /(?<=<[a-z]+\b[^<>]{0,500}\s(href|src|srcset)=["'])(?![a-z][a-z\d+.-]*:|\/\/)[^"'\s]+/gi;

function* nodesOf(node: Nodes): Iterable<Nodes> {
  yield node;
  if ("children" in node) for (const child of node.children) yield* nodesOf(child);
}

/** Where a node, or a run of nodes, stands in the document's text. */
type SpanOf = (first?: Nodes, last?: Nodes) => Span;

function sectionsOf(text: string, tree: Root, spanOf: SpanOf): DocumentSection[] {
  const headings = tree.children.filter((node) => node.type === "heading").filter((one) => one.children[0]);
  const wordsOf = ({ children }: Heading): Span => spanOf(children[0], children.at(-1));
  // The parser starts an underlined heading at any link definition just above it.
  const startOf = (node: Heading): number => text.lastIndexOf("\n", wordsOf(node).start) + 1;
  return headings.map((node, at): DocumentSection => {
    let after = at + 1;
    while ((headings[after]?.depth ?? 0) > node.depth) after++;
    const [words, next] = [wordsOf(node), headings[after]];
    const title = text.slice(words.start, words.end).replace(/\s+/g, " ");
    const end = next ? startOf(next) : text.length;
    return { start: startOf(node), end, level: node.depth, title, words, below: spanOf(node).end };
  });
}

function htmlLinks(text: string, nodes: readonly Nodes[], spanOf: SpanOf): Document["links"] {
  const tags = nodes.filter((node) => node.type === "html" && !isComment(node)).map((node) => spanOf(node));
  return tags.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(HTML_LINK)].map(({ 0: url, 1: attribute = "", index }) => {
      const embed = attribute.toLowerCase() === "href" ? undefined : true;
      const link = { link: url.replaceAll("%20", " "), markdown: true, embed } as const;
      return { link, start: start + index, end: start + index + url.length, html: true as const };
    }),
  );
}

const DOCUMENT_NAME = /(?<![\w./:@#-])[\w./-]+\.(?:md|markdown|mdx|rst|adoc)(?![\w/#-]|\.\w)/g;

function mentionsIn(text: string, node: Nodes, spanOf: SpanOf, inTable = false): Mention[] {
  if (/^(?:link|heading)/.test(node.type)) return [];
  if ("children" in node)
    return node.children.flatMap((child) =>
      mentionsIn(text, child, spanOf, inTable || node.type === "table"),
    );
  const { start, end } = spanOf(node);
  if (node.type !== "text" && node.type !== "inlineCode") return [];
  return [...text.slice(start, end).matchAll(DOCUMENT_NAME)].flatMap(({ 0: path, index }) => {
    const at = start + index;
    if (node.type === "text") return { path, inTable, start: at, end: at + path.length };
    // A command that names a document stays code.
    return node.value.replace(/ §[\w.]+$/, "") === path ? { path, inTable, start, end } : [];
  });
}

/** A field such as `**Status:** draft` or `Authors: Kim` is no prose, unless it sums up. Nor is a row of badges. */
const isProse = (paragraph: string): boolean =>
  /^\W*(?:summary|abstract|goal|purpose)\b/i.test(paragraph) ||
  !/^(?:\*\*[^*]{1,30}(?::\*\*|\*\*:)|[\p{L}()]+(?: \p{L}+)?: |\[?!\[)/u.test(paragraph);

function definitionsOf(nodes: readonly Nodes[], spanOf: SpanOf): Document["definitions"] {
  const references = nodes
    .filter((node) => "identifier" in node)
    .filter(({ type }) => /Reference/.test(type));
  return nodes
    .filter((node) => node.type === "definition" || node.type === "footnoteDefinition")
    .map((node) => ({
      ...spanOf(node),
      uses: references
        .filter(({ identifier }) => identifier === node.identifier)
        .filter(({ type }) => (type === "footnoteReference") === (node.type === "footnoteDefinition"))
        .map((use) => spanOf(use).start),
    }));
}

export function readDocument(source: string, saved: string, parser: Parser): Document {
  const text = saved
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^(#{1,6}| *[-*+])\u00A0/gm, "$1 ");
  const start = bodyStart(text);
  const lineAt = lineFinder(text);
  let parsed: Root | undefined;
  const facts = readFacts(".md", text, (markdown) => (parsed = parser(markdown)));
  const tree = parsed ?? { type: "root", children: [] };
  const spanOf: SpanOf = (first, last = first) => ({
    start: start + (first?.position?.start.offset ?? 0),
    end: start + (last?.position?.end.offset ?? 0),
  });
  const nodes = [...nodesOf(tree)];

  const written = parsed ? readBody(text.slice(start), () => tree, lineAt).links : [];
  const isInLink = ({ start: at }: Span): boolean => {
    const before = text.slice(Math.max(0, at - 200), at);
    return before.lastIndexOf("[[") > before.lastIndexOf("]]") || /[[\\!]$/.test(before);
  };
  const hidden = nodes.filter(
    (node) => (node.type === "code" && /^[`~]{3}/.test(text.slice(spanOf(node).start))) || isComment(node),
  );
  return {
    source,
    text,
    prose: mask(text.replaceAll("\u00A0", " "), [
      { start: 0, end: Math.max(0, start - 1) },
      ...hidden.map((node) => spanOf(node)),
    ]),
    facts,
    body: { start, end: text.length },
    sections: sectionsOf(text, tree, spanOf),
    links: [
      ...written.map((one) => ({ ...one, start: one.start + start, end: one.end + start })),
      ...htmlLinks(text, nodes, spanOf),
    ],
    mentions: mentionsIn(text, tree, spanOf).filter((mention) => !isInLink(mention)),
    opening: tree.children
      .filter(({ type }) => type === "paragraph")
      .map((node) => spanOf(node))
      .find((span) => isProse(text.slice(span.start, span.end))),
    definitions: definitionsOf(nodes, spanOf),
    lineAt,
  };
}

const isComment = (node: Nodes): boolean => node.type === "html" && node.value.startsWith("<!--");

export const holds = (outer: Span, offset: number): boolean => offset >= outer.start && offset < outer.end;

/** The sections that start inside a span, other than the span itself. */
export const sectionsIn = ({ sections }: Document, span: Span): DocumentSection[] =>
  sections.filter((section) => section !== span && holds(span, section.start));

/** Those of the spans, which are in order, that lie in no other. */
export function outermost<One extends Span>(spans: readonly One[]): One[] {
  let end = 0;
  return spans.filter((span) => {
    if (span.start < end) return false;
    end = span.end;
    return end > 0;
  });
}

export interface DocumentLine extends Span {
  readonly text: string;
}

/** The lines of a span, as `prose` has them: a code block is part of one line. */
export function linesOf({ prose }: Document, { start, end }: Span): DocumentLine[] {
  return prose
    .slice(start, end)
    .split("\n")
    .map((text) => {
      const line = { text, start, end: start + text.length };
      start = line.end + 1;
      return line;
    });
}

/** Bold, strike-through, italics and a few inline tags; or a code span, which is matched so that it can be kept. */
const EMPHASIS = /(`+)[^`]+\1|\*\*|~~|(?<!\w)[*_]+(?=\S)|(?<=\S)[*_]+(?!\w)|<\/?(?:a|b|br|span)\b[^<>]*>/g;
/** A wikilink or a Markdown link, each with a group for the words that it shows. */
const LINK = /!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|!?\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g;

/** Markdown as the words of a title: on one line, without links or emphasis. */
export const plain = (markdown: string): string =>
  markdown
    .replace(EMPHASIS, (all, code) => (code ? all : ""))
    .replace(LINK, "$1$2")
    .replace(/\s+/g, " ")
    .trim();

/** The file's name without its extension. */
export const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, "");

/** The title that a document states, or else its file's name. */
export const titleIn = ({ facts, source }: Document): string => plain(statedTitle(facts) ?? stemOf(source));
