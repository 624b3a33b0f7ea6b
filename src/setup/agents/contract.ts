// The managed block in CLAUDE.md and AGENTS.md.

import { CONTRACT_BLOCK } from "../../scripture/contract-block.ts";

const blockOf = (body: string): string =>
  `<!-- nw-kb: begin. Edit freely: init never rewrites this block. -->\n${body.trim()}\n<!-- nw-kb: end -->\n`;

export function withBlock(text: string, body: string): string {
  if (CONTRACT_BLOCK.test(text)) return text;
  const added = (text && "\n") + blockOf(body);
  return text + (text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

/** Takes the block out if it is one of these. One that was edited holds the user's words, and stays. */
export const withoutBlock = (text: string, bodies: readonly string[]): string =>
  text.replace(CONTRACT_BLOCK, (block) =>
    bodies.some((body) => blockOf(body).trim() === block.replaceAll("\r\n", "\n").trim()) ? "" : block,
  );
