/** What `init` adds to CLAUDE.md and AGENTS.md, with the line ends around it. */
export const CONTRACT_BLOCK = /(\r?\n)?<!-- nw-kb: begin\b[^]*?<!-- nw-kb: end -->(\r?\n)?/;
