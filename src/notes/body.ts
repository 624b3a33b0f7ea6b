import type { Definition, Image, Link, Nodes, Parents, Root } from "mdast";
import { HEADING_ID } from "./anchors.ts";
import { excessIn } from "./limits.ts";
import { destinationAt, isLocal, type LinkSpan } from "./link-syntax.ts";
import { conflictsIn, mask, MASK, type Span } from "./source.ts";
import type { Facts, Heading, Task } from "./note.ts";
import { matchesIn } from "./pattern.ts";
import { scan } from "./scan.ts";

/** CommonMark with GitHub's extensions, and without math: Obsidian's rules for dollars are its own. */
export type Parser = (markdown: string) => Root;

export interface BodyFacts extends Pick<Facts, "headings" | "blocks" | "tasks" | "tags" | "htmlAnchors"> {
  readonly links: readonly LinkSpan[];
  /** The lines on which merge conflicts start. */
  readonly conflicts: readonly number[];
  /** The lines, outside code, that nest past the limit. */
  readonly tooDeep: readonly number[];
}

const startOf = (node: Nodes): number => node.position?.start.offset ?? 0;
const endOf = (node: Nodes): number => node.position?.end.offset ?? 0;
const spanOf = (node: Nodes): Span => ({ start: startOf(node), end: endOf(node) });
const oneLine = (text: string): string => text.replace(/[\r\n][\s>]*/g, " ").trim();

/** Patterns for a link and for a reference's definition. They capture what opens the destination, then the destination. */
const DESTINATION = /(\]\(\s*)(<(?:\\.|[^<>\\])*>|(?:\\.|[^\s\\])*?)(?:\s+["'(][^]*)?\s*\)$/;
const DEFINITION = /(\]:\s*)(<(?:\\.|[^<>\\])*>|\S+)/;
const TASK = /^\s*(?:[-*+]|\d+[.)])\s+\[(.)\](?=\s|$)/u;
const HTML_ANCHOR = /\s(?:id|name)=["']?([^\s"'>]+)/g;
const BLOCK_ID = /\^(?<=(?:^|\s|\]\])\^)([a-z\d-]+)$/i;

function destinationOf(node: Link | Image | Definition, markdown: string): LinkSpan | undefined {
  if (!isLocal(node.url)) return undefined;
  const label = node.type === "link" ? node.children.at(-1) : undefined;
  const from = label ? endOf(label) : startOf(node);
  const found = (node.type === "definition" ? DEFINITION : DESTINATION).exec(
    markdown.slice(from, endOf(node)),
  );
  if (!found) return undefined;
  const { 1: opening = "", 2: typed = "" } = found;
  return destinationAt(node.url, typed, from + found.index + opening.length, node.type === "image");
}

/** What a block id at the end of `node` names: the block before a lone id, a list item, or a whole quote. */
function blockOf(node: Nodes, parents: readonly Parents[], alone: boolean): Nodes {
  const parent = parents.at(-1);
  if (parent?.type === "listItem") return parent;
  const siblings: readonly Nodes[] = parent?.children ?? [];
  if (alone) return siblings[siblings.indexOf(node) - 1] ?? node;
  return parent?.type === "blockquote" && siblings.at(-1) === node ? parent : node;
}

type LineAt = (offset: number) => number;

/** Collects facts from the syntax tree. Headings and tasks keep their offsets, so that those in comments can be dropped. */
function outlineOf(root: Root, markdown: string, lineAt: LineAt) {
  const fenced: Span[] = [];
  const htmlAnchors: string[] = [];
  const hidden: Span[] = [];
  const tables: Span[] = [];
  const links: (Link | Image | Definition)[] = [];
  const referenced = new Set<string>();
  const headings: [start: number, heading: Heading][] = [];
  const tasks: [start: number, task: Task][] = [];
  const blocks = new Map<string, readonly [number, number]>();
  const parents: Parents[] = [];

  function noteBlockId(node: Nodes): void {
    const source = markdown.slice(startOf(node), endOf(node)).trimEnd();
    const id = source.includes("^") ? BLOCK_ID.exec(source)?.[1]?.toLowerCase() : undefined;
    if (id === undefined || blocks.has(id)) return;
    const block = blockOf(node, parents, source.length === id.length + 1);
    const last = startOf(block) + markdown.slice(startOf(block), endOf(block)).trimEnd().length - 1;
    blocks.set(id, [lineAt(startOf(block)), lineAt(last)]);
  }

  function visit(node: Nodes): void {
    switch (node.type) {
      case "text":
        return;
      case "code":
        fenced.push(spanOf(node));
        hidden.push(spanOf(node));
        return;
      case "html":
        for (const { 1: id = "" } of matchesIn(node.value, HTML_ANCHOR)) htmlAnchors.push(id);
        hidden.push(spanOf(node));
        return;
      case "inlineCode":
        hidden.push(spanOf(node));
        return;
      case "link":
      case "image":
      case "definition":
        links.push(node);
        break;
      case "linkReference":
      case "imageReference":
        referenced.add(node.identifier);
        break;
      case "heading": {
        const [first, last] = [node.children[0], node.children.at(-1)];
        const heading = first && last ? oneLine(markdown.slice(startOf(first), endOf(last))) : "";
        headings.push([startOf(node), { heading, level: node.depth, line: lineAt(startOf(node)) }]);
        const id = HEADING_ID.exec(heading)?.[1];
        if (id) htmlAnchors.push(id);
        noteBlockId(node);
        break;
      }
      case "listItem": {
        const source = markdown.slice(startOf(node), endOf(node.children[0] ?? node));
        const [box, task] = TASK.exec(source) ?? [];
        if (box && task)
          tasks.push([
            startOf(node),
            { task, text: oneLine(source.slice(box.length)), line: lineAt(startOf(node)) },
          ]);
        break;
      }
      case "table":
        tables.push(spanOf(node));
        noteBlockId(node);
        break;
      case "paragraph":
        noteBlockId(node);
    }
    if (!("children" in node)) return;
    parents.push(node);
    for (const child of node.children) visit(child);
    parents.pop();
  }
  visit(root);
  return { fenced, hidden, tables, links, referenced, headings, tasks, blocks, htmlAnchors };
}

/** The `%%` comments that start a line. Links and tags count in one, but headings and tasks do not. */
const commentBlocks = (text: string): Span[] =>
  matchesIn(text, /%%[^]*?%%/g)
    .filter(({ index }) => /(?:^|[\r\n])[ \t>]*$/.test(text.slice(Math.max(0, index - 40), index)))
    .map(({ 0: comment, index }) => ({ start: index, end: index + comment.length }));

/** Reads Markdown that has no frontmatter. Offsets count from its start; `lineAt` turns them into lines. */
export function readBody(markdown: string, parse: Parser, lineAt: LineAt): BodyFacts {
  const { tooDeep, emphasis } = excessIn(markdown);
  const root = parse(mask(markdown, [...tooDeep, ...emphasis]));
  const { fenced, hidden, tables, links, referenced, headings, tasks, blocks, htmlAnchors } = outlineOf(
    root,
    markdown,
    lineAt,
  );

  const { wikilinks, tags, rest } = scan(markdown, mask(markdown, hidden));
  const markdownLinks = links
    .filter((node) =>
      node.type === "definition" ? referenced.has(node.identifier) : rest[startOf(node)] !== MASK,
    )
    .flatMap((node) => destinationOf(node, markdown) ?? []);
  const outsideTables = mask(markdown, tables);
  const placed = (link: LinkSpan) => (outsideTables[link.start] === MASK ? { ...link, inTable: true } : link);
  const shown = mask(rest, commentBlocks(rest));
  const visible = <Item>(items: [number, Item][]): Item[] =>
    items.filter(([start]) => shown[start - 1] !== MASK || shown[start] !== MASK).map(([, item]) => item);
  return {
    links: [...wikilinks.map(placed), ...markdownLinks].sort((a, b) => a.start - b.start),
    headings: visible(headings),
    blocks: Object.fromEntries(blocks),
    tasks: visible(tasks),
    tags,
    htmlAnchors,
    conflicts: conflictsIn(mask(markdown, fenced)).map(lineAt),
    tooDeep: [
      ...new Set(tooDeep.filter(({ start }) => rest[start] !== MASK).map(({ start }) => lineAt(start))),
    ],
  };
}
