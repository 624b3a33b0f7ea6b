import type { Nodes, Parents } from "mdast";
import type { Parser } from "./body.ts";
import { excessIn } from "./limits.ts";
import { idOf } from "./note.ts";
import { withoutComments } from "./sections.ts";
import { lineFinder, mask } from "./source.ts";

// What Markdown says, apart from its markup, its layout and its links' targets.

/** A paragraph, a list item's text, a heading, a table's row or a code block. */
export interface Block {
  /** On one line. A code block is the one character CODE. */
  readonly text: string;
  readonly line: number;
  readonly code?: string;
}

export const CODE = "\uE000";
/** These enclose the words of a link that only repeats its target's name, and so changes with a rename. */
export const [LINK_START, LINK_END] = ["\uE001", "\uE002"];

const WIKILINK = /!?\[\[([^[\]|\n]*)(?:\|([^[\]\n]*))?\]\]/g;
const FORMATTING_TAG = /<\/?(?:a|b|i|u|p|em|strong|code|kbd|mark|span|div|br|hr|details|summary)\b[^<>]*>/gi;
const STRIKING_TAG = /<\/?(?:s|del|strike)>/gi;
const SPACE_IN_CJK = / (?=[\u3000-\u9FFF\uFF00-\uFFEF])|(?<=[\u3000-\u9FFF\uFF00-\uFFEF]) /g;

function linkText(target: string, label?: string): string {
  const names = [target, ...target.split("#").map(idOf)].map((name) => name.toLowerCase());
  const isOwn = label && !names.includes(label.toLowerCase());
  return isOwn ? label : LINK_START + (label || target) + LINK_END;
}

const childrenOf = (node: Parents): string => node.children.map(inlineText).join("");

function inlineText(node: Nodes): string {
  switch (node.type) {
    case "text":
      return node.value.replace(/(?<![\w=])==(?=[^\s=])(.*?[^\s=])==(?![\w=])/g, "$1");
    case "html":
      return node.value
        .replace(STRIKING_TAG, "~~")
        .replace(FORMATTING_TAG, (tag) => (/^<br/i.test(tag) ? " " : ""));
    case "inlineCode":
      return node.value;
    case "break":
      return " ";
    // Striking words through takes them back, so it is more than markup.
    case "delete":
      return `~~${childrenOf(node)}~~`;
    case "link":
      return linkText(node.url.replaceAll("%20", " ").replace(/^mailto:/, ""), childrenOf(node));
    case "image":
      return linkText(node.url, node.alt ?? undefined);
    case "imageReference":
      return node.alt ?? "";
    case "tableRow":
      return node.children.map(inlineText).join(" | ");
    default:
      return "children" in node ? childrenOf(node) : "";
  }
}

const tidied = (text: string): string =>
  text
    .normalize()
    .replace(WIKILINK, (_, target: string, label?: string) => linkText(target.replace(/\\$/, ""), label))
    .replace(/\s+/g, " ")
    .trim()
    // A task's box and a block's id.
    .replace(/^\[.\] |(?:^| )\^[a-z\d-]+$/gi, "")
    .replace(SPACE_IN_CJK, "");

/** The blocks that a reader sees, in order. `markdown` has no frontmatter, and its lines count from 1. */
export function blocksOf(markdown: string, parse: Parser): Block[] {
  // A comment that is never closed stays, since readers do not agree on what it hides.
  const shown = withoutComments(markdown, (comment) =>
    /(-->|%%)$/.test(comment) ? comment.replace(/[^\n]+/g, "") : comment,
  );
  const lineAt = lineFinder(shown);
  const { tooDeep, emphasis } = excessIn(shown);
  const blocks: Block[] = [];
  /** Whether an HTML block has opened a tag such as `<del>`, which strikes the blocks after it through. */
  let isStruck = false;
  function visit(node: Nodes): void {
    const line = lineAt(node.position?.start.offset ?? 0);
    if (node.type === "code") blocks.push({ text: CODE, line, code: node.value.replace(/\s+$/gm, "") });
    else if (/^(paragraph|heading|tableRow|html)$/.test(node.type)) {
      const text = tidied(inlineText(node));
      if (text) blocks.push({ text: isStruck ? `~~${text}~~` : text, line });
      const tag = node.type === "html" && node.value.match(STRIKING_TAG)?.at(-1);
      if (tag) isStruck = !tag.startsWith("</");
    } else if ("children" in node) node.children.forEach(visit);
  }
  visit(parse(mask(shown, [...tooDeep, ...emphasis])));
  return blocks;
}
