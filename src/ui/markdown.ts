import type { Nodes, Parent } from "mdast";
import { excessIn } from "../notes/limits.ts";
import { destinationAt, WIKILINK, wikilinkAt } from "../notes/link-syntax.ts";
import { isMarkdown } from "../notes/note.ts";
import { remarkParser } from "../notes/remark.ts";
import { type Child, el } from "./dom.ts";

/** Draws a link to a note, from its target and the text that the writer gave it, if any. */
export type DrawLink = (target: string, label?: Child) => Child;

const AROUND_WIKILINKS = new RegExp(`(${WIKILINK.source})`);

const TAGS = {
  paragraph: "p",
  heading: "h4",
  blockquote: "blockquote",
  emphasis: "em",
  strong: "strong",
  delete: "del",
  table: "table",
  tableRow: "tr",
  tableCell: "td",
  break: "br",
  thematicBreak: "hr",
} as const;

function withWikilinks(text: string, drawLink: DrawLink): Child[] {
  return text.split(AROUND_WIKILINKS).map((part, at) => {
    const target = at % 2 === 1 && wikilinkAt(part, 0)?.link.link;
    return target ? drawLink(target, /\|(.+)\]\]$/.exec(part)?.[1]) : part;
  });
}

/**
 * A note's text as elements. Only what is listed here becomes markup: HTML stays text, an image is never
 * fetched, and a link leads only to the web or to a note.
 */
export function markdown(text: string, drawLink: DrawLink): HTMLElement {
  const asWritten = ({ position }: Nodes): Child =>
    el("span", "nw-source", text.slice(position?.start.offset, position?.end.offset));
  const inside = (node: Nodes): Child[] => ((node as Partial<Parent>).children ?? []).map(draw);
  function draw(node: Nodes): Child {
    switch (node.type) {
      case "text":
        return withWikilinks(node.value, drawLink);
      case "inlineCode":
        return el("code", "", node.value);
      case "code":
        return el("pre", "", el("code", "", node.value));
      case "list":
        return el(node.ordered ? "ol" : "ul", { start: node.start ?? undefined }, inside(node));
      case "listItem":
        return el("li", { "data-done": node.checked?.toString() }, inside(node));
      case "link": {
        if (/^https?:\/\//i.test(node.url)) {
          return el("a", { href: node.url, target: "_blank", rel: "noopener noreferrer" }, inside(node));
        }
        const file = destinationAt(node.url, node.url, 0, false)?.link.link.replace(/#.*/, "");
        return file && isMarkdown(file) ? drawLink(file, inside(node)) : asWritten(node);
      }
      case "image":
        return el("span", "nw-muted", `[image: ${node.alt || node.url}]`);
      case "html":
        return el("span", "nw-source", node.value);
      default:
        return node.type in TAGS
          ? el(TAGS[node.type as keyof typeof TAGS], "", inside(node))
          : asWritten(node);
    }
  }
  const runaway = Object.values(excessIn(text)).some((spans) => spans.length > 0);
  return el("div", "nw-prose", runaway ? el("pre", "", text) : inside(remarkParser(text)));
}
